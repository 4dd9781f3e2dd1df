/* Which edges count for dominators. */
#include "heap/stages.h"

/* Marks what the program can reach from its global objects. */
static bool mark_program(const struct tt_heap *heap, uint64_t *marks)
{
    const uint32_t *first_edge = heap->nodes.first_edge;
    uint32_t *queue = tt_allocate(heap->node_count, sizeof *queue);
    size_t count = 0;
    if (!queue)
        return false;
    for (uint32_t edge = 0; edge < first_edge[TT_HEAP_ROOT + 1]; edge++) {
        uint32_t to = heap->edges.to[edge];
        bool is_global = heap->edges.type[edge] == TT_EDGE_SHORTCUT ||
                         (heap->edges.type[edge] == TT_EDGE_ELEMENT &&
                          tt_heap_node_is(heap, to, TT_NODE_SYNTHETIC, "(Document DOM trees)"));
        if (is_global && !tt_bits_has(marks, to)) {
            tt_bits_add(marks, to);
            queue[count++] = to;
        }
    }
    for (size_t next = 0; next < count; next++) {
        tt_heap_prefetch_edges(heap, queue + next, count - next);
        for (uint32_t edge = first_edge[queue[next]], end = first_edge[queue[next] + 1]; edge < end;
             edge++) {
            uint32_t to = heap->edges.to[edge];
            if (!tt_bits_has(marks, to) && heap->edges.type[edge] != TT_EDGE_WEAK) {
                tt_bits_add(marks, to);
                queue[count++] = to;
            }
        }
    }
    free(queue);
    return true;
}

TT_INLINE bool retains(const struct tt_heap *heap, const struct tt_weak_entries *entries,
                       const uint64_t *of_program, uint32_t node, uint32_t edge)
{
    uint32_t to = heap->edges.to[edge], entry = tt_weak_entry_of(heap, entries, edge);
    if (heap->edges.type[edge] == TT_EDGE_WEAK || to == node)
        return false;
    if (entry && entries->table_ids.items[entry] == heap->nodes.id[node])
        return false; /* the key holds the value, and the table does not */
    /* The engine's own references, such as a debugger's, take nothing from the program's objects.
     */
    return node == TT_HEAP_ROOT ||
           (heap->edges.type[edge] != TT_EDGE_SHORTCUT &&
            (tt_bits_has(of_program, node) || !tt_bits_has(of_program, to)));
}

uint64_t *tt_heap_find_retaining_edges(const struct tt_heap *heap,
                                       const struct tt_weak_entries *entries)
{
    uint64_t *of_program = tt_bits_new(heap->node_count);
    uint64_t *retaining =
        of_program && mark_program(heap, of_program) ? tt_bits_new(heap->edge_count) : NULL;
    for (uint32_t node = 0, edge = 0; retaining && node < heap->node_count; node++)
        for (uint32_t end = heap->nodes.first_edge[node + 1]; edge < end; edge++)
            if (retains(heap, entries, of_program, node, edge))
                tt_bits_add(retaining, edge);
    free(of_program);
    return retaining;
}
