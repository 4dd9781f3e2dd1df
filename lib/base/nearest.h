/* Finds the known words most like one that was not found, for "did you mean". */
#ifndef TT_BASE_NEAREST_H
#define TT_BASE_NEAREST_H

#include "base/str.h"

enum { TT_NEAREST_MOST = 3 };

/* Set `typed` and zero the rest. */
struct tt_nearest {
    struct tt_str typed;
    size_t count;
    struct tt_str words[TT_NEAREST_MOST]; /* borrowed, best first */
    size_t costs[TT_NEAREST_MOST];
};

/* Keeps `word` if it is, or holds, something a few typing mistakes from `typed`. */
void tt_nearest_consider(struct tt_nearest *nearest, struct tt_str word);

struct tt_nearest_hint {
    char text[900];
};

/* "did you mean 'a', 'b' or 'c'?", or "" if nothing was near. */
struct tt_nearest_hint tt_nearest_hint(const struct tt_nearest *nearest);

#endif
