/* Formats that are recognised but not read. */
#ifndef TT_READ_FOREIGN_H
#define TT_READ_FOREIGN_H

#include "base/str.h"

/* If a file that starts with `head` is in one, static text that names it and says how to convert
 * it. Otherwise NULL. */
const char *tt_foreign_refusal(struct tt_str head);

#endif
