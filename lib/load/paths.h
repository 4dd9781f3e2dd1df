/* The files that a command line names, with each directory replaced by the files in it. */
#ifndef TT_LOAD_PATHS_H
#define TT_LOAD_PATHS_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

struct tt_path {
    const char *text;
    const char *directory; /* that it was found in, or NULL if it was named itself */
};

/* A zeroed list is empty. */
struct tt_paths {
    TT_VECTOR(struct tt_path) list;
    struct tt_arena text;
};

/* Adds `path`, which is borrowed, or a directory's regular files by name, less its dot files. */
bool tt_paths_add(struct tt_paths *paths, const char *path, struct tt_error *err);

/* Whether `path` is one of the files, under any name. */
bool tt_paths_include(const struct tt_paths *paths, const char *path);

bool tt_fail_no_traces(struct tt_error *err, const char *directory);

void tt_paths_release(struct tt_paths *paths);

#endif
