/* An object's elements and properties are nodes of their own, which its shallow size includes. */
#include "heap/stages.h"

enum { NO_OWNER = 0 };
#define SEVERAL_OWNERS TT_HEAP_NONE

struct ownership {
    const struct tt_heap *heap;
    uint64_t *ownable;
    uint32_t
        *owners; /* of the ownable nodes: 1 more than the owner's number, or one of the above */
    tt_ids changed;
};

static bool is_ownable(const struct tt_heap *heap, uint32_t node)
{
    return heap->nodes.type[node] == TT_NODE_HIDDEN || heap->nodes.type[node] == TT_NODE_ARRAY ||
           (tt_heap_node_is(heap, node, TT_NODE_NATIVE, "system / ExternalStringData") &&
            heap->nodes.detachedness[node] != TT_DOM_DETACHED);
}

/* A node's owner changes at most twice: from none to one, and from one to several. */
TT_INLINE bool claim_targets(struct ownership *ownership, uint32_t node, uint32_t owner)
{
    const struct tt_heap *heap = ownership->heap;
    for (uint32_t edge = heap->nodes.first_edge[node], end = heap->nodes.first_edge[node + 1];
         edge < end; edge++) {
        uint32_t to = heap->edges.to[edge];
        if (!tt_bits_has(ownership->ownable, to) || heap->edges.type[edge] == TT_EDGE_WEAK)
            continue;
        uint32_t *known = &ownership->owners[to];
        if (*known == owner || *known == SEVERAL_OWNERS)
            continue;
        *known = *known == NO_OWNER ? owner : SEVERAL_OWNERS;
        if (!TT_PUSH(&ownership->changed, to))
            return false;
    }
    return true;
}

static bool find_owners(struct ownership *ownership)
{
    const struct tt_heap *heap = ownership->heap;
    for (uint32_t node = 0; node < heap->node_count; node++)
        if (is_ownable(heap, node))
            tt_bits_add(ownership->ownable, node);
    bool ok = true;
    for (uint32_t node = 0; ok && node < heap->node_count; node++) {
        if (!tt_bits_has(ownership->ownable, node))
            ok = claim_targets(ownership, node, node + 1);
        while (ok && ownership->changed.count) {
            uint32_t owned = ownership->changed.items[--ownership->changed.count];
            ok = claim_targets(ownership, owned, ownership->owners[owned]);
        }
    }
    return ok;
}

bool tt_heap_move_sizes_to_owners(struct tt_heap *heap)
{
    struct ownership ownership = {heap, tt_bits_new(heap->node_count),
                                  tt_allocate(heap->node_count, sizeof(uint32_t))};
    bool ok = ownership.ownable && ownership.owners && find_owners(&ownership);
    for (uint32_t node = 0; ok && node < heap->node_count; node++) {
        if (ownership.owners[node] == NO_OWNER || ownership.owners[node] == SEVERAL_OWNERS)
            continue;
        uint32_t owner = ownership.owners[node] - 1;
        if (owner == TT_HEAP_ROOT || heap->nodes.type[owner] == TT_NODE_SYNTHETIC)
            continue;
        heap->nodes.self_size[owner] += heap->nodes.self_size[node];
        heap->nodes.self_size[node] = 0;
    }
    free(ownership.ownable);
    free(ownership.owners);
    free(ownership.changed.items);
    return ok;
}
