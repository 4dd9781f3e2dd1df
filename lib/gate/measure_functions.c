/* Functions and their callers. This cannot use tt_rank(), because frames that differ only in their
 * line are one entity here, and its total must count once where they nest. */
#include "analyze/frame_tree.h"
#include "gate/caller_name.h"
#include "gate/measurer.h"

/* Smaller parts of a run explain no regression, and would make up most of a baseline file. */
enum { CALLER_PARTS = 1000 };

/* Of entities. Only an anonymous function has both: it is a part of those of its script. */
struct function_indexes {
    uint32_t whole, part;
};

struct ranker {
    const struct tt_measurer *measurer;
    const struct tt_tree *calls;
    struct function_indexes *indexes; /* by label */
    tt_ids outermost;                 /* by entity: its first node on the stack, or 0 */
    struct tt_tree edges;             /* entities, and under each the names of its callers */
    bool has_totals;                  /* so this is the second walk, which finds the callers */
};

static struct function_indexes add_function(const struct tt_measurer *measurer, uint32_t label)
{
    struct tt_entity function = tt_entity_of_label(measurer, TT_ENTITY_FUNCTION, label);
    struct function_indexes indexes = {tt_measurer_add(measurer, function)};
    if (tt_narrow_to_anonymous(measurer, label, &function.key))
        indexes.part = tt_measurer_add(measurer, function);
    return indexes;
}

static bool is_too_small(const struct ranker *ranker, int64_t total)
{
    return total <= ranker->calls->nodes.items[0].self / CALLER_PARTS;
}

/* A recursive function's time comes through whatever made the outermost call. */
static void add_node(struct ranker *ranker, uint32_t node, uint32_t index)
{
    const struct tt_node *nodes = ranker->calls->nodes.items;
    uint32_t outermost = ranker->outermost.items[index], caller = nodes[outermost].parent;
    int64_t self = nodes[node].self, total = node == outermost ? nodes[node].total : 0;
    int64_t *values = tt_measurer_values(ranker->measurer, index);
    if (!ranker->has_totals) {
        values[TT_MEASURE_SELF] = tt_add(values[TT_MEASURE_SELF], self);
        values[TT_MEASURE_TOTAL] = tt_add(values[TT_MEASURE_TOTAL], total);
        return;
    }
    if (!caller || is_too_small(ranker, values[TT_MEASURE_TOTAL]))
        return;
    const struct tt_entity *entities = ranker->measurer->summary->entities.items;
    uint32_t edge =
        tt_tree_child(&ranker->edges, tt_tree_child(&ranker->edges, 0, index),
                      entities[ranker->indexes[nodes[caller].frame].whole - 1].key.name);
    tt_node_add(&ranker->edges.nodes.items[edge], self, total, 0);
    /* The bare name keeps the sum, for a comparison with a baseline file that has no other. */
    uint32_t longer_name = tt_name_anonymous_caller(
        ranker->measurer->summary, ranker->measurer->selection->trace, ranker->calls, caller);
    if (longer_name) {
        edge = tt_tree_child(&ranker->edges, ranker->edges.nodes.items[edge].parent, longer_name);
        tt_node_add(&ranker->edges.nodes.items[edge], self, total, 0);
    }
}

static bool visit_entity(struct ranker *ranker, const struct tt_tree_walk *walk, uint32_t index)
{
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

static bool visit_node(struct ranker *ranker, const struct tt_tree_walk *walk)
{
    uint32_t label = ranker->calls->nodes.items[walk->node].frame;
    struct function_indexes *indexes = &ranker->indexes[label];
    if (!indexes->whole)
        *indexes = add_function(ranker->measurer, label);
    return visit_entity(ranker, walk, indexes->whole) &&
           (!indexes->part || visit_entity(ranker, walk, indexes->part));
}

static bool visit_nodes(struct ranker *ranker)
{
    struct tt_tree_walk walk;
    bool ok =
        tt_tree_walk_init(&walk, ranker->calls, ranker->measurer->selection->trace, TT_ORDER_ANY);
    while (ok && tt_tree_step(&walk))
        ok = visit_node(ranker, &walk);
    tt_tree_walk_release(&walk);
    return ok && !ranker->edges.out_of_memory;
}

static bool add_callers(const struct ranker *ranker)
{
    struct tt_summary *summary = ranker->measurer->summary;
    const struct tt_node *edges = ranker->edges.nodes.items;
    for (size_t id = 1; id < ranker->edges.nodes.count; id++) {
        if (!edges[id].parent || is_too_small(ranker, edges[id].total))
            continue;
        struct tt_entity_key key = tt_caller_key(
            summary->entities.items[edges[edges[id].parent].frame - 1].key, edges[id].frame);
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
    struct ranker ranker = {measurer, calls,
                            tt_allocate(trace->frames.count, sizeof *ranker.indexes)};
    bool ok = ranker.indexes && tt_tree_init(&ranker.edges) && visit_nodes(&ranker);
    ranker.has_totals = true;
    ok = ok && (measurer->is_capped || (visit_nodes(&ranker) && add_callers(&ranker)));
    tt_tree_release(&ranker.edges);
    free(ranker.outermost.items);
    free(ranker.indexes);
    return ok;
}
