/* Chromium marks only the top of each detached tree of the DOM. */
#include "heap/stages.h"

/* Gives `state` to the unmarked native nodes that those with it reach through native nodes. */
static bool spread(struct tt_heap *heap, enum tt_detachedness state)
{
    const uint8_t *types = heap->nodes.type;
    uint8_t *states = heap->nodes.detachedness;
    tt_ids pending = {0};
    bool ok = true;
    for (uint32_t node = 0; ok && node < heap->node_count; node++)
        if (states[node] == state && types[node] == TT_NODE_NATIVE)
            ok = TT_PUSH(&pending, node);
    while (ok && pending.count) {
        const uint32_t *edges = &heap->nodes.first_edge[pending.items[--pending.count]];
        for (uint32_t edge = edges[0]; ok && edge < edges[1]; edge++) {
            uint32_t to = heap->edges.to[edge];
            if (heap->edges.type[edge] == TT_EDGE_WEAK ||
                heap->edges.type[edge] == TT_EDGE_HIDDEN || types[to] != TT_NODE_NATIVE ||
                states[to] != TT_DOM_UNKNOWN)
                continue;
            states[to] = (uint8_t)state;
            ok = TT_PUSH(&pending, to);
        }
    }
    free(pending.items);
    return ok;
}

bool tt_heap_spread_detachedness(struct tt_heap *heap)
{
    return spread(heap, TT_DOM_ATTACHED) && spread(heap, TT_DOM_DETACHED);
}
