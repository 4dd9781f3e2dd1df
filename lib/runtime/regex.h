/* Judging a JavaScript regular expression by its shape. */
#ifndef TT_RUNTIME_REGEX_H
#define TT_RUNTIME_REGEX_H

#include "base/str.h"

/* Whether it has a repeated group that holds a repetition or an alternative, or more than one
 * repeated dot. Such a pattern can take more than linear time; not all of them do. */
bool tt_regex_may_backtrack(struct tt_str pattern);

#endif
