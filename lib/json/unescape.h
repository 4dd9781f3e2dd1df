/* The inside of JSON strings, for the parser. */
#ifndef TT_JSON_UNESCAPE_H
#define TT_JSON_UNESCAPE_H

#include "base/str.h"

/* Writes what `escaped` stands for, which is never longer, to `to`. False if an escape is invalid.
 */
bool tt_json_unescape(struct tt_str escaped, char *to, size_t *length);

/* For a string whose quotes and backslashes were never escaped: the quote in `rest` that most
 * likely ends it, going by what follows. NULL if none does. */
const char *tt_json_guess_string_end(struct tt_str rest, bool in_array);

#endif
