#include "gate/run_stacks.h"

#include "gate/measurer.h"

static struct tt_entity_key key_of_node(const struct tt_measurer *measurer,
                                        const struct tt_node *node)
{
    const struct tt_selection *selection = measurer->selection;
    enum tt_grouping by = selection->filters->by;
    if (!node->parent && by != TT_BY_THREAD)
        return (struct tt_entity_key){
            .kind = by == TT_BY_ROUTE ? TT_ENTITY_ROUTE : TT_ENTITY_TRACE,
            .name =
                tt_summary_intern(measurer->summary, tt_frame_name(selection->trace, node->frame))};
    struct tt_entity_key key = tt_entity_of_label(measurer, TT_ENTITY_FUNCTION, node->frame).key;
    tt_narrow_to_anonymous(measurer, node->frame, &key);
    return key;
}

/* 0 when memory runs out. */
static uint32_t add_label(struct tt_run_stacks *stacks, const struct tt_selection *selection,
                          const struct tt_node *node)
{
    struct tt_measurer measurer = {selection, &stacks->labels};
    const struct tt_entity *entity =
        tt_summary_entity(&stacks->labels, key_of_node(&measurer, node));
    if (!entity || !TT_EXTEND(&stacks->kinds, stacks->labels.entities.count + 1))
        return 0;
    uint32_t label = (uint32_t)(entity - stacks->labels.entities.items) + 1;
    /* Runs seldom disagree, but if they do, their order must not decide. */
    stacks->kinds.items[label] =
        TT_MAX(stacks->kinds.items[label], selection->trace->frames.items[node->frame].kind);
    return label;
}

static bool add_calls(struct tt_run_stacks *stacks, struct tt_side_stacks *side,
                      const struct tt_selection *selection, const struct tt_tree *calls)
{
    struct tt_tree *sums = &side->tree;
    uint32_t *labels = tt_allocate(selection->trace->frames.count, sizeof *labels);
    uint32_t *places = tt_allocate(calls->nodes.count, sizeof *places);
    bool ok = labels && places && (sums->nodes.count || tt_tree_init(sums));
    for (size_t id = 0; ok && id < calls->nodes.count; id++) {
        const struct tt_node *node = &calls->nodes.items[id];
        if (id) {
            /* A root may have the frame of a group above it, but it has another label. */
            uint32_t label = node->parent ? labels[node->frame] : 0;
            label = label ? label : add_label(stacks, selection, node);
            if (node->parent)
                labels[node->frame] = label;
            places[id] = tt_tree_child(sums, places[node->parent], label);
            ok = label != 0;
        }
        tt_node_add(&sums->nodes.items[places[id]], node->self, node->total, 0);
    }
    side->runs++;
    free(labels);
    free(places);
    return ok && !sums->out_of_memory && !stacks->labels.out_of_memory;
}

bool tt_run_stacks_add(struct tt_run_stacks *stacks, struct tt_trace *trace, bool is_base,
                       struct tt_warnings *warnings, struct tt_error *err)
{
    const struct tt_tree_shape shape = {.thread_roots = stacks->filters->by != TT_BY_THREAD,
                                        .merges_threads = stacks->filters->by != TT_BY_THREAD,
                                        .keeps_kinds = true,
                                        .expands_routes = true,
                                        .fold_recursion = stacks->fold_recursion};
    const struct tt_warnings of_trace = trace->warnings;
    struct tt_selection selection;
    struct tt_tree calls = {0};
    bool ok = tt_selection_init(&selection, trace, stacks->filters, err) &&
              tt_call_tree(&selection, shape, &calls);
    if (ok) {
        pthread_mutex_lock(&stacks->lock);
        ok = add_calls(stacks, is_base ? &stacks->base : &stacks->new, &selection, &calls) ||
             tt_fail_memory(err);
        pthread_mutex_unlock(&stacks->lock);
    }
    tt_tree_release(&calls);
    tt_selection_release(&selection);
    *warnings = trace->warnings;
    trace->warnings = of_trace;
    return ok;
}

void tt_run_stacks_release(struct tt_run_stacks *stacks)
{
    pthread_mutex_destroy(&stacks->lock);
    tt_summary_release(&stacks->labels);
    free(stacks->kinds.items);
    tt_tree_release(&stacks->base.tree);
    tt_tree_release(&stacks->new.tree);
}
