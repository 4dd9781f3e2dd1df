/* A heap as its program sees it. The program's objects are those that can be reached without
 * passing through compiled code or a shape. DevTools' shortest paths do pass through them, and
 * then show an accident of optimization in place of the variable that holds an object. */
#ifndef TT_ANALYZE_HEAP_PROGRAM_PATHS_H
#define TT_ANALYZE_HEAP_PROGRAM_PATHS_H

#include "analyze/heap/kinds.h"

/* The arrays are by node, but for `order`. */
struct tt_program_heap {
    const struct tt_heap *heap;
    uint8_t *kind; /* enum tt_object_kind */
    bool *is_programs;
    int64_t *retained_size;   /* of the program's objects alone */
    uint32_t *retained_count; /* of those for which tt_is_program_value() holds */

    /* A shortest path from the root to each node that has one. */
    uint32_t *parent, *edge; /* TT_HEAP_NONE for the rest; the root is its own parent */
    uint32_t *order;         /* each node after its parent, and the program's objects first */
    uint32_t program_count, reached_count;
};

/* `heap` is borrowed. False when memory runs out. Release `program` even then. */
bool tt_program_heap_init(struct tt_program_heap *program, const struct tt_heap *heap);
void tt_program_heap_release(struct tt_program_heap *program);

/* Whether it is an object that the program's code could refer to. */
static inline bool tt_is_program_value(const struct tt_program_heap *program, uint32_t node)
{
    return program->is_programs[node] && program->kind[node] >= TT_OBJECT_GENERIC &&
           program->heap->nodes.type[node] != TT_NODE_SYNTHETIC;
}

bool tt_is_weak_map_edge(const struct tt_heap *heap, uint32_t edge);

#endif
