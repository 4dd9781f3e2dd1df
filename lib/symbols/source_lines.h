/* What can be told of source code from its lines alone, in any language with braces. */
#ifndef TT_SYMBOLS_SOURCE_LINES_H
#define TT_SYMBOLS_SOURCE_LINES_H

#include "symbols/source_text.h"

/* In columns, where a tab takes four. */
size_t tt_indentation(struct tt_str line);

/* The line on which the function that starts on `first` ends, judging by the indentation. */
uint32_t tt_last_line_of_function(struct tt_source_text text, uint32_t first);

/* Whether `text` starts with the lone parameter of an arrow function, as "x => x" does. */
bool tt_starts_with_arrow(struct tt_str text);

/* Whether it starts as the field of a class does, with a name that is given a value or stands
 * alone. */
bool tt_starts_with_field(struct tt_str text);

/* What a caller writes for a function that a profile calls "get size" or "Cart.add". */
struct tt_str tt_called_name(struct tt_str name);

enum tt_mention { TT_NOT_MENTIONED, TT_MENTIONED, TT_CALLED };

/* How a line uses the word `name`. A line that is a comment uses none. */
enum tt_mention tt_mentions(struct tt_str line, struct tt_str name);

#endif
