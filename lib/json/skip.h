/* Finds the end of an object or an array without parsing it. Arguments are half of a trace's bytes,
 * and most commands want none of them. */
#ifndef TT_JSON_SKIP_H
#define TT_JSON_SKIP_H

#include <stdbool.h>
#include <stddef.h>

struct tt_json_skipper {
    size_t depth;
    bool in_string, after_backslash, after_string;
    bool broken; /* a string is followed by what cannot follow one, so a quote was not escaped */
};

/* Goes on until the depth is 0, the text is found broken, or `end`. Returns where it stopped. */
const char *tt_json_skip_on(struct tt_json_skipper *skipper, const char *at, const char *end);

/* The same, a byte at a time, on any processor. */
const char *tt_json_skip_bytes(struct tt_json_skipper *skipper, const char *at, const char *end);

#endif
