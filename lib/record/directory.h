/* The directory of a recording, and the scratch one beside it. */
#ifndef TT_RECORD_DIRECTORY_H
#define TT_RECORD_DIRECTORY_H

#include "record/recorder.h"

/* Sets the recorder's `directory` and `scratch`, and returns the former as the user would write it.
 * NULL after filling the error. `was_made` says whether it did not exist before. */
const char *tt_make_directories(struct tt_recorder *recorder, bool *was_made);

/* Makes a directory and those above it, unless it is there and empty. Only its owner can open it.
 */
bool tt_make_empty_directory(const char *path, bool *was_made, struct tt_error *err);

/* Makes a private directory under $TMPDIR. `path` has room for PATH_MAX bytes. */
bool tt_make_scratch_directory(char *path, struct tt_error *err);

/* Removes all that is in a directory, and with `itself` the directory too. Links are not followed.
 */
void tt_remove_directory(const char *path, bool itself);

#endif
