#include "read/call_graph.h"

#include <inttypes.h>

static struct tt_graph_node *find_node(const struct tt_call_graph *graph, uint32_t id)
{
    uint32_t index = tt_id_map_get(&graph->indexes, id);
    return index ? &graph->nodes.items[index - 1] : NULL;
}

void tt_call_graph_add(struct tt_call_graph *graph, struct tt_trace *trace, uint32_t id,
                       struct tt_graph_node node)
{
    if (id != UINT32_MAX && !tt_id_map_get(&graph->indexes, id))
        tt_trace_allocated(trace,
                           TT_PUSH(&graph->nodes, node) &&
                               tt_id_map_put(&graph->indexes, id, (uint32_t)graph->nodes.count));
}

uint32_t tt_call_graph_unknown(struct tt_call_graph *graph, struct tt_builder *builder,
                               const char *fault, uint32_t id)
{
    struct tt_trace *trace = builder->trace;
    tt_warn(&trace->warnings, TT_WARN_BROKEN_PROFILE, 1, "%s: node %" PRIu32 " %s", builder->path,
            id, fault);
    if (!graph->unknown) {
        uint32_t name = tt_trace_intern(trace, tt_str_of("(unknown)"));
        uint32_t frame = tt_trace_frame(trace, (struct tt_frame){name, .type = TT_FRAME_FUNCTION});
        graph->unknown = TT_TRACE_ADD(trace, stacks, (struct tt_stack){0, frame});
    }
    return graph->unknown;
}

static void follow_edges(struct tt_call_graph *graph, struct tt_builder *builder)
{
    for (size_t i = 0; i < graph->edges.count; i++) {
        struct tt_graph_edge edge = graph->edges.items[i];
        struct tt_graph_node *child = find_node(graph, edge.child_id);
        if (!child) {
            tt_call_graph_unknown(graph, builder, "is a child but not defined", edge.child_id);
        } else if (child->is_root || (child->has_parent && child->parent_id != edge.parent_id)) {
            tt_call_graph_unknown(graph, builder, "has a parent too many", edge.child_id);
        } else {
            child->parent_id = edge.parent_id;
            child->has_parent = true;
        }
    }
}

/* Lists `node` and its unresolved ancestors in `path`, and returns the stack above them. */
static uint32_t climb(struct tt_call_graph *graph, struct tt_builder *builder,
                      struct tt_graph_node *node, tt_ids *path)
{
    while (
        tt_trace_allocated(builder->trace, TT_PUSH(path, (uint32_t)(node - graph->nodes.items)))) {
        node->on_path = true;
        if (!node->has_parent)
            break;
        uint32_t id = node->parent_id;
        node = find_node(graph, id);
        if (!node)
            return tt_call_graph_unknown(graph, builder, "is a parent but not defined", id);
        if (node->is_root)
            break;
        if (node->stack)
            return node->stack;
        if (node->on_path)
            return tt_call_graph_unknown(graph, builder, "is its own ancestor", id);
    }
    return 0;
}

static uint32_t stack_at(const struct tt_call_graph *graph, uint32_t index)
{
    return index ? graph->nodes.items[index - 1].stack : 0;
}

/* Samples then find their stack in one step, through a table small enough to stay in the cache. */
static void point_ids_at_stacks(struct tt_call_graph *graph)
{
    struct tt_id_map *ids = &graph->indexes;
    for (size_t i = 0; i < ids->dense.count; i++)
        ids->dense.items[i] = stack_at(graph, ids->dense.items[i]);
    for (size_t i = 0; i < ids->sparse.entries.count; i++)
        ids->sparse.entries.items[i].value = stack_at(graph, ids->sparse.entries.items[i].value);
    struct tt_call_graph resolved = {.stacks = *ids, .unknown = graph->unknown};
    *ids = (struct tt_id_map){0};
    tt_call_graph_release(graph);
    *graph = resolved;
}

void tt_call_graph_resolve(struct tt_call_graph *graph, struct tt_builder *builder)
{
    struct tt_trace *trace = builder->trace;
    follow_edges(graph, builder);
    tt_ids path = {0};
    for (size_t i = 0; i < graph->nodes.count && !trace->out_of_memory; i++) {
        if (graph->nodes.items[i].stack)
            continue;
        uint32_t stack = climb(graph, builder, &graph->nodes.items[i], &path);
        for (; path.count; path.count--) {
            struct tt_graph_node *node = &graph->nodes.items[TT_LAST(&path)];
            stack = node->stack =
                TT_TRACE_ADD(trace, stacks, (struct tt_stack){stack, node->frame});
        }
    }
    free(path.items);
    point_ids_at_stacks(graph);
}

void tt_call_graph_release(struct tt_call_graph *graph)
{
    free(graph->nodes.items);
    free(graph->edges.items);
    tt_id_map_release(&graph->indexes);
    tt_id_map_release(&graph->stacks);
    *graph = (struct tt_call_graph){0};
}
