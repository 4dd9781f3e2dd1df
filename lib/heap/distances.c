/* Distances, by a breadth-first search from the program's roots and then from the engine's. */
#include "base/number.h"
#include "heap/stages.h"

struct search {
    struct tt_heap *heap;
    const struct tt_weak_entries *entries;
    uint64_t *half_reached; /* the entries of which the key or the table has been reached */
    uint32_t *queue;
    size_t count;
};

static void reach(struct search *search, uint32_t node, int32_t distance)
{
    search->heap->nodes.distance[node] = distance;
    search->queue[search->count++] = node;
}

/* Maps share their descriptors, so the links in every third slot may be another map's. */
static bool is_descriptor_link(const struct tt_heap *heap, uint32_t edge)
{
    int64_t slot = heap->edges.name[edge];
    if (tt_heap_edge_is_named(heap, edge) &&
        !tt_parse_integer(tt_heap_string(heap, heap->edges.name[edge]), &slot))
        return false;
    return slot >= 2 && slot % 3 == 1;
}

static bool may_follow(struct search *search, uint32_t node, uint32_t edge)
{
    const struct tt_heap *heap = search->heap;
    if (tt_heap_node_is(heap, node, TT_NODE_HIDDEN, "system / NativeContext") &&
        tt_heap_edge_is_named(heap, edge) &&
        tt_str_is(tt_heap_string(heap, heap->edges.name[edge]), "sloppy_function_map"))
        return false;
    if (tt_heap_node_is(heap, node, TT_NODE_ARRAY, "(map descriptors)"))
        return !is_descriptor_link(heap, edge);
    /* A WeakMap's value lives only if both the key and the table do. */
    uint32_t entry = tt_weak_entry_of(heap, search->entries, edge);
    if (!entry || tt_bits_has(search->half_reached, entry))
        return true;
    tt_bits_add(search->half_reached, entry);
    return false;
}

static void search_queue(struct search *search)
{
    const struct tt_heap *heap = search->heap;
    const int32_t *distances = heap->nodes.distance;
    for (size_t next = 0; next < search->count; next++) {
        uint32_t node = search->queue[next];
        tt_heap_prefetch_edges(heap, search->queue + next, search->count - next);
        for (uint32_t edge = heap->nodes.first_edge[node]; edge < heap->nodes.first_edge[node + 1];
             edge++) {
            uint32_t to = heap->edges.to[edge];
            if (heap->edges.type[edge] != TT_EDGE_WEAK && distances[to] == TT_DISTANCE_UNREACHED &&
                may_follow(search, node, edge))
                reach(search, to, distances[node] + 1);
        }
    }
    search->count = 0;
}

static void search_heap(struct search *search)
{
    struct tt_heap *heap = search->heap;
    for (uint32_t node = 0; node < heap->node_count; node++)
        heap->nodes.distance[node] = TT_DISTANCE_UNREACHED;
    for (uint32_t edge = 0; edge < heap->nodes.first_edge[TT_HEAP_ROOT + 1]; edge++) {
        uint32_t to = heap->edges.to[edge];
        if (tt_heap_is_user_root(heap, to) && heap->nodes.distance[to] == TT_DISTANCE_UNREACHED)
            reach(search, to, 1);
    }
    search_queue(search);
    reach(search, TT_HEAP_ROOT, heap->has_user_roots ? TT_DISTANCE_SYSTEM : 0);
    search_queue(search);
}

bool tt_heap_find_distances(struct tt_heap *heap, const struct tt_weak_entries *entries)
{
    struct search search = {heap, entries, tt_bits_new(entries->table_ids.count),
                            tt_allocate(heap->node_count, sizeof *search.queue)};
    heap->nodes.distance = tt_allocate(heap->node_count, sizeof *heap->nodes.distance);
    bool ok = search.half_reached && search.queue && heap->nodes.distance;
    if (ok)
        search_heap(&search);
    free(search.half_reached);
    free(search.queue);
    return ok;
}
