/* Formats that are recognised but not read. */
#ifndef TT_READ_UNSUPPORTED_H
#define TT_READ_UNSUPPORTED_H

#include "base/str.h"

/* If a file that starts with `head` is in one, static text that names it and says how to convert
 * it. Otherwise NULL. */
const char *tt_unsupported_reason(struct tt_str head);

#endif
