/* The steps from a file to a finished heap, in their order. Each follows the rules of DevTools,
 * which man/trace-tool-formats.7 states. Those after parsing fail only when memory runs out. */
#ifndef TT_HEAP_STAGES_H
#define TT_HEAP_STAGES_H

#include "base/bits.h"
#include "base/map.h"
#include "heap/heap.h"

/* Fills a zeroed heap with what the file states, and checks that every index is in range. */
bool tt_heap_parse(struct tt_heap *heap, struct tt_input *in);

/* Whether a node that the root points to belongs to the program, and not to the engine. */
static inline bool tt_heap_is_user_root(const struct tt_heap *heap, uint32_t node)
{
    return heap->nodes.type[node] != TT_NODE_SYNTHETIC ||
           tt_str_is(tt_heap_node_name(heap, node), "(Document DOM trees)");
}

static inline bool tt_heap_node_is(const struct tt_heap *heap, uint32_t node,
                                   enum tt_node_type type, const char *name)
{
    return heap->nodes.type[node] == type && tt_str_is(tt_heap_node_name(heap, node), name);
}

/* For a search that will follow the edges of `count` nodes in turn, and is at the first. */
TT_INLINE void tt_heap_prefetch_edges(const struct tt_heap *heap, const uint32_t *nodes,
                                      size_t count)
{
    if (count <= TT_HEAP_FAR_AHEAD)
        return;
    uint32_t edge = heap->nodes.first_edge[nodes[TT_HEAP_AHEAD]];
    __builtin_prefetch(&heap->nodes.first_edge[nodes[TT_HEAP_FAR_AHEAD]]);
    if (edge < heap->edge_count) {
        __builtin_prefetch(&heap->edges.to[edge]);
        __builtin_prefetch(&heap->edges.type[edge]);
    }
}

bool tt_heap_spread_detachedness(struct tt_heap *heap);

/* Gives the size of each internal array to the object that it belongs to, if there is just one. */
bool tt_heap_move_sizes_to_owners(struct tt_heap *heap);

/* V8 writes an entry of a WeakMap as two edges to the value: from the key, and from the table. */
struct tt_weak_entries {
    uint64_t *names;          /* the set of strings that name such an edge */
    struct tt_id_map by_name; /* entries count from 1 */
    tt_integers table_ids;    /* by entry */
};

/* Release `entries` even if this fails. */
bool tt_weak_entries_find(const struct tt_heap *heap, struct tt_weak_entries *entries);
void tt_weak_entries_release(struct tt_weak_entries *entries);

/* The entry that `edge` is one half of, or 0. */
static inline uint32_t tt_weak_entry_of(const struct tt_heap *heap,
                                        const struct tt_weak_entries *entries, uint32_t edge)
{
    uint32_t name = heap->edges.name[edge];
    return heap->edges.type[edge] == TT_EDGE_INTERNAL && tt_bits_has(entries->names, name)
               ? tt_id_map_get(&entries->by_name, name)
               : 0;
}

/* The set of the edges that keep their target alive, which the caller frees. */
uint64_t *tt_heap_find_retaining_edges(const struct tt_heap *heap,
                                       const struct tt_weak_entries *entries);

/* Sets `dominator`, `dominator_order` and `retained_size`, going by the edges in `retaining`. */
bool tt_heap_find_dominators(struct tt_heap *heap, const uint64_t *retaining);

bool tt_heap_find_distances(struct tt_heap *heap, const struct tt_weak_entries *entries);

/* Sets `class_id` and `classes`. See tt_heap_options for `shapes_from`. */
bool tt_heap_classify(struct tt_heap *heap, const struct tt_heap *shapes_from);

#endif
