#include "base/priority_queue.h"

static bool is_less(struct tt_queue_item a, struct tt_queue_item b)
{
    return a.key != b.key ? a.key < b.key : a.value < b.value;
}

bool tt_priority_queue_push(tt_priority_queue *heap, int64_t key, size_t value)
{
    struct tt_queue_item item = {key, value};
    if (!TT_PUSH(heap, item))
        return false;
    size_t at = heap->count - 1;
    for (; at && is_less(item, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
    return true;
}

size_t tt_priority_queue_pop(tt_priority_queue *heap)
{
    struct tt_queue_item *items = heap->items, last = items[--heap->count];
    size_t least = items[0].value, at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && is_less(items[child + 1], items[child]);
        if (!is_less(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return least;
}
