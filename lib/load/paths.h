/* The files that a command line names, with each directory replaced by the files in it. */
#ifndef TT_LOAD_PATHS_H
#define TT_LOAD_PATHS_H

#include "base/map.h"
#include "io/input.h"
#include "load/recording.h"

struct tt_path {
    const char *text;
    const char *directory; /* that it was found in, or NULL if it was named itself */
    /* Both are NULL unless a manifest lists the file. */
    const struct tt_recording *recording;
    const struct tt_recording_file *listed;
};

/* A zeroed list is empty. */
struct tt_paths {
    TT_VECTOR(struct tt_path) list;
    TT_VECTOR(const struct tt_recording *) recordings;
    struct tt_arena text;
};

/* Adds `path`, which is borrowed. For a recording that is the files it lists. For another directory
 * it is its regular files and its recordings, by name and without those that start with a dot. */
bool tt_paths_add(struct tt_paths *paths, const char *path, struct tt_error *err);

/* Whether `path` is one of the files, under any name. */
bool tt_paths_include(const struct tt_paths *paths, const char *path);

/* A directory can hold both heap profiles and files that measure time, but one view cannot. This
 * says which sort a file is, and the next which sort is read for `metric`, which may be NULL. */
bool tt_path_is_heap_profile(const struct tt_path *path);
bool tt_metric_is_of_heap(const char *metric);

bool tt_fail_no_traces(struct tt_error *err, const char *directory);

/* Gives a key that all paths to one file share. False if `path` is no regular file. */
bool tt_identify_file(const char *path, struct tt_key *key);

/* What `test` says of the start of a file. A pipe cannot be looked at and then read, so it gives
 * `if_pipe`. A file that fails here gives false, and fails again when it is read. */
bool tt_peek_at_file(const char *path, const struct tt_limits *limits,
                     bool (*test)(struct tt_input *in), bool if_pipe);

void tt_paths_release(struct tt_paths *paths);

#endif
