/* The ranking, and each row's callers. tt_rank() will not do: frames that differ only in their line
 * are one subject here, and its total must count once where they nest. */
#include "gate/measurer.h"

/* Smaller parts of a run explain no regression, and would make up most of a baseline file. */
enum { CALLER_PARTS = 1000 };

struct ranker {
    const struct tt_measurer *measurer;
    const struct tt_tree *calls;
    uint32_t *indexes;    /* of subjects, by label */
    tt_ids outermost;     /* by place: its first node on the stack, or 0 */
    struct tt_tree edges; /* places, and under each the names of its callers */
};

static uint32_t index_of(struct ranker *ranker, uint32_t node)
{
    uint32_t label = ranker->calls->nodes.items[node].frame;
    if (!ranker->indexes[label])
        ranker->indexes[label] = tt_measurer_index(ranker->measurer, TT_ENTITY_FUNCTION, label);
    return ranker->indexes[label];
}

/* A recursive function's time comes through whatever made the outermost call. */
static void add_node(struct ranker *ranker, uint32_t node, uint32_t index)
{
    const struct tt_node *nodes = ranker->calls->nodes.items;
    uint32_t outermost = ranker->outermost.items[index], above = nodes[outermost].parent;
    int64_t self = nodes[node].self, total = node == outermost ? nodes[node].total : 0;
    int64_t *values = tt_measurer_values(ranker->measurer, index);
    values[TT_MEASURE_SELF] = tt_add(values[TT_MEASURE_SELF], self);
    values[TT_MEASURE_TOTAL] = tt_add(values[TT_MEASURE_TOTAL], total);
    if (!above)
        return;
    const struct tt_entity *entities = ranker->measurer->summary->entities.items;
    uint32_t edge = tt_tree_child(&ranker->edges, tt_tree_child(&ranker->edges, 0, index),
                                  entities[ranker->indexes[nodes[above].frame] - 1].key.name);
    tt_node_add(&ranker->edges.nodes.items[edge], self, total, 0);
}

static bool visit(struct ranker *ranker, const struct tt_tree_walk *walk)
{
    uint32_t index = index_of(ranker, walk->node);
    if (!index || !TT_EXTEND(&ranker->outermost, (size_t)index + 1))
        return false;
    uint32_t *outermost = &ranker->outermost.items[index];
    if (walk->entering) {
        *outermost = *outermost ? *outermost : walk->node;
        add_node(ranker, walk->node, index);
    } else if (*outermost == walk->node) {
        *outermost = 0;
    }
    return true;
}

static bool keep_callers(const struct ranker *ranker)
{
    struct tt_summary *summary = ranker->measurer->summary;
    const struct tt_node *edges = ranker->edges.nodes.items;
    int64_t least = ranker->calls->nodes.items[0].self / CALLER_PARTS;
    for (size_t id = 1; id < ranker->edges.nodes.count; id++) {
        if (!edges[id].parent || edges[id].total <= least)
            continue;
        struct tt_entity_key key = summary->entities.items[edges[edges[id].parent].frame - 1].key;
        key.kind = TT_ENTITY_CALLER;
        key.caller = edges[id].frame;
        struct tt_run_values *values =
            tt_summary_values(summary, tt_summary_entity(summary, key), 0);
        if (!values)
            return false;
        values->of[TT_MEASURE_SELF] = edges[id].self;
        values->of[TT_MEASURE_TOTAL] = edges[id].total;
    }
    return true;
}

bool tt_measure_functions(const struct tt_measurer *measurer, const struct tt_tree *calls)
{
    const struct tt_trace *trace = measurer->selection->trace;
    struct ranker ranker = {measurer, calls, tt_allocate(trace->frames.count, sizeof(uint32_t))};
    struct tt_tree_walk walk;
    bool ok = tt_tree_walk_init(&walk, calls, trace, TT_ORDER_ANY) && ranker.indexes &&
              tt_tree_init(&ranker.edges);
    while (ok && tt_tree_step(&walk))
        ok = visit(&ranker, &walk);
    ok = ok && !ranker.edges.out_of_memory && keep_callers(&ranker);
    tt_tree_walk_release(&walk);
    tt_tree_release(&ranker.edges);
    free(ranker.outermost.items);
    free(ranker.indexes);
    return ok;
}
