/* A queue that gives the least key first, and of equal keys the least value. A zeroed queue is
 * empty, and free(heap.items) releases one. */
#ifndef TT_BASE_PRIORITY_QUEUE_H
#define TT_BASE_PRIORITY_QUEUE_H

#include "base/vector.h"

struct tt_queue_item {
    int64_t key;
    size_t value;
};

typedef TT_VECTOR(struct tt_queue_item) tt_priority_queue; /* items[0] is the least */

/* False when memory runs out. */
bool tt_priority_queue_push(tt_priority_queue *heap, int64_t key, size_t value);

/* Removes the least item of a queue that has one, and returns its value. */
size_t tt_priority_queue_pop(tt_priority_queue *heap);

#endif
