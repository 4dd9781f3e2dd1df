/* Plain objects have no constructor to name them by, so DevTools names them by their properties,
 * as in "{id, price}". A shape is a list of properties that many of them have. */
#ifndef TT_HEAP_SHAPES_H
#define TT_HEAP_SHAPES_H

#include "heap/heap.h"

static inline bool tt_heap_is_plain_object(const struct tt_heap *heap, uint32_t node)
{
    return heap->nodes.type[node] == TT_NODE_OBJECT &&
           tt_str_is(tt_heap_node_name(heap, node), "Object");
}

/* Sets `names[node]` of each plain object to its name in the heap's `class_names`. It goes by
 * `shapes`, or if that is NULL by the heap's own, which it finds. False when memory runs out. */
bool tt_heap_name_plain_objects(struct tt_heap *heap, const struct tt_heap_shapes *shapes,
                                uint32_t *names);

void tt_heap_shapes_free(struct tt_heap_shapes *shapes);

#endif
