/* Where a program's project is, judging by the paths of its scripts. */
#ifndef TT_RUNTIME_PROJECT_ROOT_H
#define TT_RUNTIME_PROJECT_ROOT_H

#include "model/trace.h"

#define TT_DEPENDENCY_FOLDER "/node_modules/"

static inline bool tt_path_is_inside(struct tt_str path, struct tt_str directory)
{
    return path.len > directory.len && path.ptr[directory.len] == '/' &&
           tt_str_equal((struct tt_str){path.ptr, directory.len}, directory);
}

/* Gives the URL of a script, or nothing to skip it. */
typedef struct tt_str tt_script_url_fn(const void *context, size_t index);

/* The start of one of `count` URLs, without its scheme and its last slash, or nothing. */
struct tt_str tt_infer_project_root(tt_script_url_fn *url_of, const void *context, size_t count);

/* Infers the `project_root` of a trace that has its symbols, unless the one that was recorded holds
 * its scripts. */
void tt_find_project_root(struct tt_trace *trace);

#endif
