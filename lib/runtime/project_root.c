#include "runtime/project_root.h"

static struct tt_str local_path(struct tt_str url)
{
    url = tt_str_after(url, tt_str_starts_with(url, "file://") ? strlen("file://") : 0);
    return tt_str_starts_with(url, "/") ? url : tt_str_of("");
}

static bool holds(struct tt_str directory, struct tt_str other)
{
    return tt_path_is_inside(other, directory) || tt_str_equal(other, directory);
}

/* The innermost of `directory` and its parents that holds `path`. */
static struct tt_str widen(struct tt_str directory, struct tt_str path)
{
    while (directory.len && !tt_path_is_inside(path, directory))
        directory.len--;
    return directory;
}

/* The directory that holds all of the user's own scripts. They may all be in src/, so a parent of
 * it that has the dependencies is better. */
struct tt_str tt_infer_project_root(tt_script_url_fn *url_of, const void *context, size_t count)
{
    struct tt_str common = {0}, installed = {0};
    for (size_t i = 0; i < count; i++) {
        struct tt_str path = local_path(url_of(context, i));
        if (path.len && !tt_str_find(path, TT_DEPENDENCY_FOLDER))
            common = widen(common.ptr ? common : path, path);
    }
    for (size_t i = 0; common.len && i < count; i++) {
        struct tt_str path = local_path(url_of(context, i));
        const char *folder = tt_str_find(path, TT_DEPENDENCY_FOLDER);
        struct tt_str owner = {path.ptr, folder ? (size_t)(folder - path.ptr) : 0};
        if (owner.len > installed.len && holds(owner, common))
            installed = owner;
    }
    return installed.len ? installed : common;
}

/* The URL of machine code is a binary, which may be anywhere. */
static struct tt_str script_of_frame(const void *context, size_t index)
{
    const struct tt_trace *trace = context;
    const struct tt_frame *frame = &trace->frames.items[index];
    return tt_trace_text(trace, frame->kind == TT_KIND_NATIVE ? 0 : frame->url);
}

void tt_find_project_root(struct tt_trace *trace)
{
    struct tt_str inferred = tt_infer_project_root(script_of_frame, trace, trace->frames.count);
    if (inferred.len &&
        !(trace->project_root && holds(tt_trace_text(trace, trace->project_root), inferred)))
        trace->project_root = tt_trace_intern(trace, inferred);
}
