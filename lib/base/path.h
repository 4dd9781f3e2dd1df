/* File paths. */
#ifndef TT_BASE_PATH_H
#define TT_BASE_PATH_H

#include "base/arena.h"

/* The path of `name` in `directory`, held by `arena`. NULL when memory runs out. */
char *tt_join_path(struct tt_arena *arena, const char *directory, const char *name);

/* What follows the last slash, or all of `path`. */
const char *tt_base_name(const char *path);

/* The same without the slashes at its end, as a shell completes the name of a directory. */
struct tt_str tt_last_component(const char *path);

#endif
