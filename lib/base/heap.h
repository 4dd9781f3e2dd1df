/* A queue that gives the least key first, and of equal keys the least value. A zeroed heap is
 * empty, and free(heap.items) releases one. */
#ifndef TT_BASE_HEAP_H
#define TT_BASE_HEAP_H

#include "base/vector.h"

struct tt_heap_item {
    int64_t key;
    size_t value;
};

typedef TT_VECTOR(struct tt_heap_item) tt_heap; /* items[0] is the least */

/* False when memory runs out. */
bool tt_heap_push(tt_heap *heap, int64_t key, size_t value);

/* Takes the least item of a heap that has one, and returns its value. */
size_t tt_heap_pop(tt_heap *heap);

#endif
