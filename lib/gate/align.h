/* Pairs the items of two lists without changing their order, as diff(1) does with lines. */
#ifndef TT_GATE_ALIGN_H
#define TT_GATE_ALIGN_H

#include <stdbool.h>
#include <stddef.h>

struct tt_alignment {
    size_t old_count, new_count;
    /* How much speaks for a pair. One that scores 0 is not made. */
    double (*score)(const void *context, size_t old, size_t new);
    void (*pair)(void *context, size_t old, size_t new);
    void *context;
};

/* Makes the pairs whose scores have the largest sum. It takes time and a byte for each possible
 * pair. False when memory runs out. */
bool tt_align(struct tt_alignment alignment);

#endif
