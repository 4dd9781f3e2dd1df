/* Which files make up each run, for `diff` and `check`. */
#ifndef TT_LOAD_RUN_FILES_H
#define TT_LOAD_RUN_FILES_H

#include "base/limits.h"
#include "load/paths.h"

struct tt_run_files {
    const char *name;
    const char *directory; /* that it was found in, or NULL if it was named itself */
    struct tt_paths paths; /* has the manifest, if the run is a recording */
};

/* A zeroed list is empty, and has the default limits. */
struct tt_run_list {
    struct tt_limits limits; /* for the files that have to be looked into */
    TT_VECTOR(struct tt_run_files) runs;
    struct tt_map files; /* those of all runs, by tt_identify_file() */
    struct tt_arena text;
};

/* A file is a run, and so is a recording. In another directory so is each subdirectory and each
 * file, but the files of one Node process make one, and so do the CPU profiles of Node processes
 * that overlap in time. `path` is borrowed. To add a file twice is a usage error, since copies of a
 * run would pass for runs without noise. */
bool tt_run_list_add(struct tt_run_list *list, const char *path, struct tt_error *err);

/* Makes each CPU profile that is a run of its own part of the Perfetto trace that it belongs with,
 * if the list has one. Node's profiles are left alone. */
bool tt_run_list_join_profiles(struct tt_run_list *list, struct tt_error *err);

/* Where a directory has both heap profiles and other runs, keeps the sort that has `metric`, which
 * may be NULL. */
void tt_run_list_choose(struct tt_run_list *list, const char *metric);

void tt_run_list_release(struct tt_run_list *list);

#endif
