#include "export/weighted_stacks.h"

#include "select/walk.h"

static bool is_thread(const struct tt_export_profile *profile, const struct tt_node *node)
{
    return profile->has_threads && !node->parent;
}

static bool add_node(struct tt_export_profile *profile, const struct tt_tree_walk *walk)
{
    const struct tt_node *node = &profile->tree.nodes.items[walk->node];
    if (is_thread(profile, node))
        return true;
    uint32_t *index = &profile->indexes.items[node->frame];
    if (!*index && TT_PUSH(&profile->frames, node->frame))
        *index = (uint32_t)profile->frames.count;
    bool is_leaf = node->self || node->count;
    profile->leaf_depths += is_leaf ? (int64_t)walk->depth + 1 : 0;
    return *index && TT_RESERVE(&profile->stack, walk->depth + 1) &&
           (!is_leaf || TT_PUSH(&profile->leaves, walk->node));
}

static bool list_nodes(struct tt_export_profile *profile)
{
    struct tt_tree_walk walk;
    bool ok = tt_tree_walk_init(&walk, &profile->tree, profile->trace, TT_ORDER_NAME) &&
              TT_EXTEND(&profile->indexes, profile->trace->frames.count);
    while (ok && tt_tree_step(&walk))
        ok = !walk.entering || add_node(profile, &walk);
    tt_tree_walk_release(&walk);
    return ok;
}

/* These formats spell out every stack. */
static bool check_depth(const struct tt_export_profile *profile)
{
    const struct tt_trace *trace = profile->trace;
    return !tt_stacks_are_too_deep(&trace->limits, profile->leaf_depths,
                                   (int64_t)profile->leaves.count) ||
           tt_trace_fail_limit(trace, TT_LIMIT_DEPTH, profile->selection->err);
}

static bool count_event(void *context, uint32_t track, const struct tt_event *event)
{
    struct tt_export_profile *profile = context;
    const struct tt_trace *trace = profile->trace;
    int64_t *lost = profile->losses.of;
    bool is_async = trace->tracks.items[track].type == TT_TRACK_ASYNC;
    if (event->type == TT_SLICE)
        lost[is_async ? TT_LOSS_ASYNC_SLICES : TT_LOSS_SLICE_TIMES]++;
    lost[TT_LOSS_INSTANTS] += event->type == TT_INSTANT;
    lost[TT_LOSS_COUNTER_VALUES] += event->type == TT_COUNTER;
    for (uint32_t flow = trace->details.items[event->detail].flows; flow;
         flow = trace->flows.items[flow].next)
        lost[TT_LOSS_FLOWS]++;
    return true;
}

static int64_t count_samples(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    int64_t count = 0;
    for (uint32_t track = 1; selection->timeline.samples && track < trace->tracks.count; track++) {
        const tt_samples *samples =
            selection->tracks[track] ? tt_track_samples(trace, track) : NULL;
        if (!samples)
            continue;
        for (const struct tt_sample *at = samples->items; at <= &TT_LAST(samples); at++)
            count += tt_window_holds(&selection->window, at->ts);
    }
    return count;
}

static bool count_losses(struct tt_export_profile *profile)
{
    int64_t *lost = profile->losses.of;
    bool ok = tt_each_event(profile->selection, count_event, profile);
    int64_t samples = count_samples(profile->selection);
    lost[TT_LOSS_SAMPLE_TIMES] = profile->trace->weights.are_untimed ? 0 : samples;
    if (profile->tree.has_async) {
        lost[TT_LOSS_SLICE_TIMES] += lost[TT_LOSS_ASYNC_SLICES];
        lost[TT_LOSS_ASYNC_SLICES] = 0;
    }
    return ok;
}

bool tt_export_profile_init(struct tt_export_profile *profile, const struct tt_selection *selection)
{
    *profile =
        (struct tt_export_profile){selection, selection->trace, tt_selection_unit(selection)};
    profile->decimal_places = strcmp(profile->unit, TT_UNIT_MICROSAMPLES) == 0 ? 6 : 0;
    /* Under any other grouping, a thread's node could not be told from a file's, say. */
    enum tt_grouping by = selection->filters->by;
    struct tt_tree_shape shape = {.thread_roots = by == TT_BY_FUNCTION || by == TT_BY_LINE,
                                  .expands_routes = true};
    if (!tt_call_tree(selection, shape, &profile->tree))
        return false;
    profile->has_threads =
        shape.thread_roots && profile->tree.nodes.count > 1 &&
        profile->trace->frames.items[profile->tree.nodes.items[1].frame].type == TT_FRAME_GROUP;
    return list_nodes(profile) && check_depth(profile) && count_losses(profile);
}

const struct tt_node *tt_export_profile_read_stack(struct tt_export_profile *profile, uint32_t leaf)
{
    const struct tt_node *nodes = profile->tree.nodes.items;
    profile->stack.count = 0;
    for (uint32_t id = leaf; id; id = nodes[id].parent) {
        if (is_thread(profile, &nodes[id]))
            profile->thread = nodes[id].frame;
        else
            profile->stack.items[profile->stack.count++] = nodes[id].frame;
    }
    return &nodes[leaf];
}

void tt_export_profile_release(struct tt_export_profile *profile)
{
    tt_tree_release(&profile->tree);
    free(profile->leaves.items);
    free(profile->frames.items);
    free(profile->indexes.items);
    free(profile->stack.items);
}
