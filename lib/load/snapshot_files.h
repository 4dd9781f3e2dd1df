/* The heap snapshots among the files of a command line. */
#ifndef TT_LOAD_SNAPSHOT_FILES_H
#define TT_LOAD_SNAPSHOT_FILES_H

#include "base/limits.h"
#include "load/paths.h"

/* By its manifest, or else by its first bytes. A pipe is not looked into, and so is none. */
bool tt_path_is_snapshot(const struct tt_path *path, const struct tt_limits *limits);

/* The snapshots of one heap, oldest first. The texts are borrowed. */
struct tt_snapshot_files {
    const struct tt_path *first;
    tt_texts paths;
};

typedef TT_VECTOR(struct tt_snapshot_files) tt_snapshot_lists;

/* A single recording has a list for each of its processes and Workers. Any other files are one
 * list, in which those of a directory are in the order of the numbers in their names. False after
 * filling `err`. Release `lists` even then. */
bool tt_list_snapshots(const struct tt_paths *paths, const struct tt_limits *limits,
                       tt_snapshot_lists *lists, struct tt_error *err);
void tt_snapshot_lists_release(tt_snapshot_lists *lists);

#endif
