#include "gate/caller_name.h"

#include "gate/script_path.h"

enum tt_caller_naming tt_caller_naming(const struct tt_summary *summary, uint32_t name)
{
    struct tt_str text = tt_summary_text(summary, name);
    if (tt_str_is(text, TT_ANONYMOUS))
        return TT_CALLER_BARE;
    return tt_str_starts_with(text, TT_ANONYMOUS " ") ? TT_CALLER_DESCRIBED : TT_CALLER_NAMED;
}

/* A callback is often called through a few frames of a library. 0 if there is none. */
static uint32_t named_frame_above(const struct tt_trace *trace, const struct tt_tree *calls,
                                  uint32_t node, uint32_t url)
{
    enum { MAX_FRAMES = 8 };
    for (int step = 0; step < MAX_FRAMES && (node = calls->nodes.items[node].parent); step++) {
        uint32_t frame = calls->nodes.items[node].frame;
        if (trace->frames.items[frame].url == url &&
            !tt_str_is(tt_frame_name(trace, frame), TT_ANONYMOUS))
            return frame;
    }
    return 0;
}

uint32_t tt_name_anonymous_caller(struct tt_summary *summary, const struct tt_trace *trace,
                                  const struct tt_tree *calls, uint32_t node)
{
    uint32_t frame = calls->nodes.items[node].frame, url = trace->frames.items[frame].url;
    if (!url || !tt_str_is(tt_frame_name(trace, frame), TT_ANONYMOUS))
        return 0;
    struct tt_output name = {.descriptor = TT_TO_MEMORY}, path = name;
    uint32_t named = named_frame_above(trace, calls, node, url);
    if (!named)
        tt_write_script_path(&path, tt_trace_text(trace, url));
    struct tt_str script = tt_script_name(tt_output_text(&path));
    tt_write_text(&name, named ? TT_ANONYMOUS " under " : TT_ANONYMOUS " in ");
    tt_write(&name, named ? tt_frame_name(trace, named) : script.len ? script : tt_str_of("/"));
    summary->out_of_memory |= name.failure || path.failure;
    uint32_t id = tt_summary_intern(summary, tt_output_text(&name));
    tt_output_release(&name);
    tt_output_release(&path);
    return id;
}
