/* Long arrays of whole numbers, parsed many at a time. */
#ifndef TT_JSON_NUMBERS_H
#define TT_JSON_NUMBERS_H

#include "json/parser.h"

/* Parses the next items of the array that was entered, and returns how many. That is fewer than
 * `most` only after stepping out of the array, or after a fault, which an item is unless it is a
 * whole number that is not negative. */
size_t tt_json_parse_naturals(struct tt_json *json, int64_t *values, size_t most);

#endif
