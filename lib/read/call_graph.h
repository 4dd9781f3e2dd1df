/* Turns nodes that name their parents by id, in any order, into the trace's stacks. Profiles are
 * stored that way, and nothing stops a file from holding a dangling id or a cycle. */
#ifndef TT_READ_CALL_GRAPH_H
#define TT_READ_CALL_GRAPH_H

#include "base/map.h"
#include "model/builder.h"

struct tt_graph_node {
    uint32_t frame;
    uint32_t stack; /* once resolved */
    uint32_t parent_id;
    bool has_parent;
    bool is_root; /* stands for the empty stack, so it is no part of its children's */
    bool on_path;
};

struct tt_graph_edge {
    uint32_t parent_id, child_id;
};

/* A zeroed graph is empty. */
struct tt_call_graph {
    TT_VECTOR(struct tt_graph_node) nodes;
    TT_VECTOR(struct tt_graph_edge) edges; /* for files that list children instead of parents */
    struct tt_id_map indexes;              /* of nodes by id, counted from 1 */
    struct tt_id_map stacks; /* by id: all that is left of the above once it is resolved */
    uint32_t unknown;        /* the stack "(unknown)", once it is needed */
};

void tt_call_graph_add(struct tt_call_graph *graph, struct tt_trace *trace, uint32_t id,
                       struct tt_graph_node node);

/* Makes a stack for each node. One whose ancestors cannot be told goes under "(unknown)". */
void tt_call_graph_resolve(struct tt_call_graph *graph, struct tt_builder *builder);

/* Counts a fault, and gives the stack "(unknown)". */
uint32_t tt_call_graph_unknown(struct tt_call_graph *graph, struct tt_builder *builder,
                               const char *fault, uint32_t id);

/* The stack of a resolved node, or 0 if there is none with that id. */
static inline uint32_t tt_call_graph_find(const struct tt_call_graph *graph, uint32_t id)
{
    return tt_id_map_get(&graph->stacks, id);
}

static inline uint32_t tt_call_graph_sampled(struct tt_call_graph *graph,
                                             struct tt_builder *builder, uint32_t id)
{
    uint32_t stack = tt_call_graph_find(graph, id);
    return stack ? stack : tt_call_graph_unknown(graph, builder, "is sampled but not defined", id);
}

/* Ids are kept in 32 bits, which V8's fit. Any other becomes one that is never defined. */
static inline uint32_t tt_call_graph_id(int64_t id)
{
    return id >= 0 && id < UINT32_MAX ? (uint32_t)id : UINT32_MAX;
}

void tt_call_graph_release(struct tt_call_graph *graph);

#endif
