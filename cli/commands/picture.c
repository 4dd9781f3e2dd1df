#include "commands/picture.h"

#include "base/path.h"

static bool check_range(struct tt_error *err, const char *option, size_t pixels, size_t least,
                        size_t most)
{
    return (pixels >= least && pixels <= most) ||
           tt_fail(err, TT_ERROR_USAGE, "%s must be from %zu to %zu pixels", option, least, most);
}

bool cli_check_look(struct cli_session *session, const struct tt_look *look)
{
    return check_range(&session->err, "--width", look->width_px, 100, 100000) &&
           check_range(&session->err, "--height, the height of one frame,", look->row_px, 2, 200);
}

/* The directory is left out, since it may be private and pictures get shared. */
static const char *input_name(const struct cli_session *session)
{
    struct tt_trace *trace = session->trace;
    if (!trace->files.count)
        return "";
    const char *path = tt_trace_text(trace, trace->files.items[0].path).ptr;
    const char *name = tt_base_name(path);
    struct tt_str directory = tt_last_component(session->operands.items[0]);
    if ((trace->files.count > 1 || session->paths.recordings.count) &&
        session->operands.count == 1 && directory.len && directory.ptr[0] != '.')
        return tt_trace_text(trace, tt_trace_intern(trace, directory)).ptr;
    if (trace->files.count == 1)
        return name;
    uint32_t title = tt_trace_intern_format(trace, "%s and %zu more", name, trace->files.count - 1);
    return tt_trace_text(trace, title).ptr;
}

struct tt_look cli_titled_look(struct cli_session *session, struct tt_look look,
                               const char *summary)
{
    if (!look.title)
        look.title = input_name(session);
    if (!look.subtitle)
        look.subtitle = summary;
    return look;
}
