/* The directory of a recording, and the scratch one beside it. */
#ifndef TT_RECORD_DIRECTORY_H
#define TT_RECORD_DIRECTORY_H

#include "record/recorder.h"

/* Sets the recorder's `directory` and `scratch`, and returns the former as the user would write it.
 * NULL after filling the error. `was_made` says whether it did not exist before. */
const char *tt_make_directories(struct tt_recorder *recorder, bool *was_made);

/* Removes all that is in a directory, and with `itself` the directory too. Links are not followed.
 */
void tt_remove_directory(const char *path, bool itself);

#endif
