#include "analyze/call_tree.h"

#include "analyze/label.h"
#include "analyze/self_time.h"
#include "analyze/thread_kinds.h"
#include "select/scope.h"
#include "select/walk.h"

/* The node of a stack. It holds only under the root with one label. */
struct stack_node {
    uint32_t node, root_label;
};

struct tree_builder {
    const struct tt_selection *selection;
    struct tt_tree_shape shape;
    struct tt_tree *tree;
    struct tt_labeller labeller;
    struct tt_thread_kinds kinds;
    TT_VECTOR(bool) seen; /* by label, to spare a search for one that cannot be an ancestor */
    tt_integers hidden;   /* by node, under --by line: its self time that is from hidden callees */
    uint32_t root_label, root; /* of the current track */

    /* By stack, and made when a profile without slices first needs them. */
    struct tt_stack_sum *sums;
    struct tt_stack_state *states;
    struct stack_node *nodes;
    tt_ids sampled, pending;
};

const char *tt_selection_unit(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    if (trace->weights.in_millionths)
        return TT_UNIT_MICROSAMPLES;
    if (selection->filters->metric == TT_METRIC_SAMPLES)
        return TT_UNIT_SAMPLES;
    return trace->weights.unit ? tt_trace_text(trace, trace->weights.unit).ptr : "ns";
}

static uint32_t find_ancestor(struct tree_builder *builder, uint32_t node, uint32_t label)
{
    if (!TT_EXTEND(&builder->seen, (size_t)label + 1)) {
        builder->tree->out_of_memory = true;
        return 0;
    }
    bool may_recur = builder->seen.items[label];
    builder->seen.items[label] = true;
    const struct tt_node *nodes = builder->tree->nodes.items;
    while (may_recur && node && nodes[node].frame != label)
        node = nodes[node].parent;
    return may_recur ? node : 0;
}

/* `caller` is 0 for an outermost call. A call within one file, say, stays in that file's node. */
TT_INLINE uint32_t node_of_call(struct tree_builder *builder, uint32_t caller, uint32_t frame)
{
    uint32_t parent = caller ? caller : builder->root;
    if (builder->labeller.by == TT_BY_ROUTE && !builder->shape.expands_routes)
        return parent;
    uint32_t label = tt_label(&builder->labeller, frame, builder->root_label);
    bool is_group = builder->labeller.by > TT_BY_LINE && builder->labeller.by != TT_BY_ROUTE;
    if (is_group && builder->tree->nodes.items[parent].frame == label)
        return parent;
    uint32_t ancestor = builder->shape.fold_recursion ? find_ancestor(builder, parent, label) : 0;
    return ancestor ? ancestor : tt_tree_child(builder->tree, parent, label);
}

/* Chooses the node under which the outermost calls of a track go. */
static void choose_root(struct tree_builder *builder, uint32_t track, uint32_t route)
{
    struct tt_trace *trace = builder->selection->trace;
    enum tt_grouping by = builder->labeller.by;
    if (by == TT_BY_ROUTE)
        builder->root_label = tt_route_label(trace, route);
    else if (builder->shape.merges_threads)
        builder->root_label = tt_thread_kind_label(&builder->kinds, track);
    else if (builder->shape.thread_roots || by == TT_BY_THREAD)
        builder->root_label = tt_track_label(trace, track);
    else
        builder->root_label = UINT32_MAX; /* all tracks share their nodes */
    if (builder->shape.thread_roots || by == TT_BY_ROUTE)
        builder->root = tt_tree_child(builder->tree, 0, builder->root_label);
}

static void add_hidden_time(struct tree_builder *builder, uint32_t node, int64_t time)
{
    if (!time || builder->labeller.by != TT_BY_LINE)
        return;
    if (TT_EXTEND(&builder->hidden, (size_t)node + 1))
        builder->hidden.items[node] = tt_add(builder->hidden.items[node], time);
    else
        builder->tree->out_of_memory = true;
}

/* `node` is that of the innermost frame that is shown, or 0. */
static void add_stack_time(struct tt_tree *tree, struct tt_stack_state state, uint32_t node,
                           struct tt_stack_sum sum)
{
    if (!state.visible || !tt_stack_counts(state))
        return;
    tree->whole = tt_add(tree->whole, sum.self);
    if (node)
        tt_node_add(&tree->nodes.items[node], state.is_self ? sum.self : 0, sum.self,
                    state.is_self ? sum.count : 0);
}

static uint32_t node_of_stack(struct tree_builder *builder, uint32_t stack)
{
    const struct tt_stack *stacks = builder->selection->trace->stacks.items;
    for (; stack && builder->nodes[stack].root_label != builder->root_label;
         stack = stacks[stack].parent)
        builder->tree->out_of_memory |= !TT_PUSH(&builder->pending, stack);
    uint32_t node = builder->nodes[stack].node;
    for (; builder->pending.count; builder->pending.count--) {
        stack = TT_LAST(&builder->pending);
        if (builder->states[stack].shown)
            node = node_of_call(builder, node, stacks[stack].frame);
        builder->nodes[stack] = (struct stack_node){node, builder->root_label};
    }
    return node;
}

static bool prepare_stacks(struct tree_builder *builder)
{
    size_t stacks = builder->selection->trace->stacks.count;
    if (!builder->sums) {
        builder->sums = tt_allocate(stacks, sizeof *builder->sums);
        builder->nodes = tt_allocate(stacks, sizeof *builder->nodes);
        builder->states = tt_stack_states(builder->selection);
    }
    return builder->sums && builder->nodes && builder->states;
}

static bool add_samples(struct tree_builder *builder, const tt_samples *samples)
{
    if (!prepare_stacks(builder) ||
        !tt_sum_samples(builder->selection, samples, builder->sums, &builder->sampled))
        return false;
    for (size_t i = 0; i < builder->sampled.count; i++) {
        uint32_t stack = builder->sampled.items[i], node = node_of_stack(builder, stack);
        struct tt_stack_state state = builder->states[stack];
        add_stack_time(builder->tree, state, node, builder->sums[stack]);
        if (state.is_self && !state.shown && tt_stack_counts(state))
            add_hidden_time(builder, node, builder->sums[stack].self);
        builder->sums[stack] = (struct tt_stack_sum){0};
    }
    return true;
}

static bool shows_waits(const struct tt_selection *selection)
{
    return selection->trace->waits.count && !selection->filters->all_events &&
           selection->timeline.events;
}

static bool add_waits(struct tree_builder *builder)
{
    const struct tt_selection *selection = builder->selection;
    if (!shows_waits(selection) || selection->filters->metric != TT_METRIC_WALL)
        return true;
    if (!prepare_stacks(builder))
        return false;
    for (size_t i = 0; i < selection->trace->waits.count; i++) {
        const struct tt_wait *wait = &selection->trace->waits.items[i];
        struct tt_interval interval = tt_event_interval(&wait->event);
        if (!selection->tracks[wait->track] || !tt_window_touches(&selection->window, interval))
            continue;
        uint32_t caller = selection->trace->stacks.items[wait->stack].parent;
        struct tt_stack_state state = builder->states[caller];
        state.out_of_scope = tt_empty_stack(selection, wait->track).out_of_scope;
        state = tt_stack_push(selection, state, wait->event.frame, &wait->event);
        choose_root(builder, wait->track, tt_route_of_event(selection, &wait->event, 0));
        uint32_t node = node_of_stack(builder, caller);
        if (state.shown)
            node = node_of_call(builder, node, wait->event.frame);
        int64_t time = tt_window_overlap(&selection->window, interval);
        add_stack_time(builder->tree, state, node, (struct tt_stack_sum){time, 1});
        if (wait->event.unfinished && state.shown && tt_stack_counts(state))
            tt_unfinished_time_add(&builder->tree->unfinished, selection->trace, wait->event.frame,
                                   time);
    }
    return true;
}

struct span_node {
    struct tt_stack_state state;
    uint32_t node, route;
    uint32_t root_track; /* of its outermost selected ancestor, or 0 */
};

static struct span_node add_span(struct tree_builder *builder, struct span_node at,
                                 const struct tt_linked_span *span, int64_t self)
{
    const struct tt_selection *selection = builder->selection;
    /* --by thread names a stack after its root, so there a call to another service starts one. */
    if (!at.root_track || (builder->labeller.by == TT_BY_THREAD &&
                           span->process != selection->trace->tracks.items[at.root_track].process))
        at = (struct span_node){tt_empty_stack(selection, 0), .root_track = span->track};
    uint32_t route = tt_route_of_event(selection, &span->event, at.route);
    at.node = route == at.route ? at.node : 0;
    at.route = route;
    choose_root(builder, at.root_track, route);
    at.state = tt_stack_push(selection, at.state, span->event.frame, &span->event);
    if (at.state.shown)
        at.node = node_of_call(builder, at.node, span->event.frame);
    bool counts =
        at.state.shown && tt_window_touches(&selection->window, tt_event_interval(&span->event));
    add_stack_time(builder->tree, at.state, at.node, (struct tt_stack_sum){self, counts});
    return at;
}

/* Linked spans follow their parents, whatever tracks they lie on. */
static bool add_spans(struct tree_builder *builder)
{
    const struct tt_selection *selection = builder->selection;
    const struct tt_trace *trace = selection->trace;
    if (!trace->spans.count || !selection->timeline.events ||
        selection->filters->metric != TT_METRIC_WALL)
        return true;
    int64_t *self = tt_span_self_times(selection);
    struct span_node *nodes = tt_allocate(trace->spans.count + 1, sizeof *nodes); /* from 1 */
    bool ok = self && nodes;
    for (size_t i = 0; ok && i < trace->spans.count; i++) {
        const struct tt_linked_span *span = &trace->spans.items[i];
        nodes[i + 1] = nodes[span->parent];
        if (span->event.type == TT_SLICE && selection->tracks[span->track])
            nodes[i + 1] = add_span(builder, nodes[span->parent], span, self[i]);
    }
    free(self);
    free(nodes);
    return ok;
}

static bool begin_call(void *context, struct tt_call *call)
{
    struct tree_builder *builder = context;
    uint32_t caller = call->parent;
    if (builder->labeller.by == TT_BY_ROUTE && (!call->depth || call[-1].route != call->route)) {
        choose_root(builder, 0, call->route);
        caller = 0;
    }
    call->id = node_of_call(builder, caller, call->frame);
    return true;
}

static bool end_call(void *context, const struct tt_call *call)
{
    const struct tree_builder *builder = context;
    struct tt_tree *tree = builder->tree;
    tt_node_add(&tree->nodes.items[call->id], call->self, tt_add(call->self, call->unchosen),
                call->count);
    add_hidden_time(context, call->id, call->hidden);
    if (call->slice && call->slice->unfinished)
        tt_unfinished_time_add(&tree->unfinished, builder->selection->trace, call->frame,
                               call->self);
    return !tree->out_of_memory;
}

/* Whether the walk would give just the thread's slices, whole. */
static bool is_plain_slices(const struct tt_selection *selection, uint32_t track)
{
    return selection->trace->tracks.items[track].type == TT_TRACK_THREAD &&
           !tt_track_samples(selection->trace, track) && tt_selection_keeps_all_slices(selection);
}

struct open_slice {
    const struct tt_event *slice;
    int64_t self;
    uint32_t node;
    bool encloses; /* it does, or a slice around it */
};

TT_INLINE void close_slice(struct tree_builder *builder, const struct open_slice *open)
{
    struct tt_tree *tree = builder->tree;
    tt_node_add(&tree->nodes.items[open->node], open->self, open->self, 1);
    tree->whole = tt_add(tree->whole, open->self);
    if (open->slice->unfinished)
        tt_unfinished_time_add(&tree->unfinished, builder->selection->trace, open->slice->frame,
                               open->self);
}

/* What the walk would give, for a third of its work. That saves 7% on a server's trace. */
static bool add_slices(struct tree_builder *builder, const tt_events *events,
                       struct tt_timeline_options options)
{
    const struct tt_trace *trace = builder->selection->trace;
    TT_VECTOR(struct open_slice) open = {0}; /* above a blank one */
    bool ok = TT_EXTEND(&open, 1);
    for (size_t i = 0; ok && i < events->count; i++) {
        const struct tt_event *slice = &events->items[i];
        while (open.count > 1 && TT_LAST(&open).slice->depth >= slice->depth)
            close_slice(builder, &open.items[--open.count]);
        struct open_slice *outer = &TT_LAST(&open);
        struct tt_slice_display display =
            tt_slice_display(options, &trace->frames.items[slice->frame], outer->encloses);
        if (slice->type != TT_SLICE || !display.shown)
            continue;
        outer->self = tt_subtract(outer->self, slice->dur);
        uint32_t node = node_of_call(builder, outer->node, slice->frame);
        bool encloses = outer->encloses || display.encloses;
        ok = TT_PUSH(&open, (struct open_slice){slice, slice->dur, node, encloses});
    }
    while (open.count > 1)
        close_slice(builder, &open.items[--open.count]);
    free(open.items);
    return ok;
}

static void warn_of_folded_choices(const struct tt_selection *selection,
                                   const struct tt_track *track)
{
    struct tt_trace *trace = selection->trace;
    if (!selection->timeline.fold || !selection->timeline.events ||
        track->type != TT_TRACK_THREAD ||
        !(selection->filters->name || selection->filters->category))
        return;
    for (size_t i = 0; i < track->events.count; i++) {
        const struct tt_event *event = &track->events.items[i];
        if (event->type == TT_SLICE && event->depth && selection->frames[event->frame].shown &&
            trace->frames.items[event->frame].traits & TT_TRAIT_INNER)
            tt_note(&trace->warnings, TT_WARN_FOLDED, 1);
    }
}

static bool add_tracks(struct tree_builder *builder, enum tt_track_type type)
{
    static const struct tt_call_visitor visitor = {begin_call, end_call};
    const struct tt_selection *selection = builder->selection;
    struct tt_trace *trace = selection->trace;
    struct tt_walk walk = {selection, &visitor, builder, selection->timeline};
    walk.options.hides_waiting = !selection->filters->idle && !selection->filters->all_events;
    bool ok = true;
    for (uint32_t id = 1; ok && id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        if (!selection->tracks[id] || track->type != type || track->holds_spans ||
            (!track->events.count && !tt_track_samples(trace, id)))
            continue;
        /* Requests, turns and the like would count the time of the waits again. */
        if (type == TT_TRACK_ASYNC && shows_waits(selection) &&
            track->process == trace->tracks.items[trace->waits.items->track].process)
            continue;
        warn_of_folded_choices(selection, track);
        choose_root(builder, id, 0);
        if (tt_timeline_is_plain_samples(trace, id, selection->timeline))
            ok = add_samples(builder, tt_track_samples(trace, id));
        else if (is_plain_slices(selection, id))
            ok = add_slices(builder, &track->events, walk.options);
        else
            ok = tt_walk_track(&walk, id);
    }
    builder->tree->whole = tt_add(builder->tree->whole, walk.total);
    if (walk.without_cpu_time > walk.with_cpu_time / 100)
        tt_note(&trace->warnings, TT_WARN_NO_CPU_TIME, walk.without_cpu_time);
    tt_walk_release(&walk);
    return ok;
}

/* The count of a route is that of its requests, not of their slices and samples. */
static void count_requests(struct tree_builder *builder)
{
    const struct tt_selection *selection = builder->selection;
    const struct tt_scope *scope = &selection->scope;
    struct tt_tree *tree = builder->tree;
    for (size_t id = 1; id < tree->nodes.count; id++)
        tree->nodes.items[id].count = 0;
    for (size_t i = 0; i < scope->requests.count; i++) {
        const struct tt_request *request = &scope->requests.items[i];
        bool is_call = request->caller && scope->routes[request->caller] == scope->routes[i + 1] &&
                       selection->tracks[scope->requests.items[request->caller - 1].track];
        if (is_call || !tt_selection_has_request(selection, request))
            continue;
        choose_root(builder, 0, scope->routes[i + 1]);
        tree->nodes.items[builder->root].count += tree->nodes.items[builder->root].total > 0;
    }
}

/* Replaces what `tree` held. */
static bool build(const struct tt_selection *selection, struct tt_tree_shape shape, bool with_async,
                  struct tt_tree *tree)
{
    struct tree_builder builder = {
        selection, shape, tree, {selection->trace, selection->filters->by}, {selection->trace}};
    tt_tree_release(tree);
    bool ok = tt_tree_init(tree) && add_tracks(&builder, TT_TRACK_THREAD) &&
              (!with_async || (add_tracks(&builder, TT_TRACK_ASYNC) && add_spans(&builder) &&
                               add_waits(&builder)));
    if (ok && selection->filters->by == TT_BY_ROUTE && !shape.expands_routes)
        count_requests(&builder);
    if (ok && selection->filters->by == TT_BY_LINE)
        ok = tt_split_by_line(selection->trace, tree, &builder.hidden);
    tree->has_async = with_async;
    free(builder.hidden.items);
    free(builder.labeller.labels.items);
    free(builder.seen.items);
    free(builder.sums);
    free(builder.states);
    free(builder.nodes);
    free(builder.sampled.items);
    free(builder.pending.items);
    ok = ok && tt_tree_finish(tree);
    if (ok && shape.merges_threads && !shape.keeps_kinds)
        tt_thread_kinds_name_roots(&builder.kinds, tree);
    tt_thread_kinds_release(&builder.kinds);
    return ok;
}

/* Async tracks stand in for an empty tree only if no thread has such work at any time. Otherwise
 * windows and threads would add up to more than the whole. */
static bool fall_back_to_async(const struct tt_selection *selection, struct tt_tree_shape shape,
                               struct tt_tree *tree)
{
    size_t tracks = selection->trace->tracks.count;
    struct tt_selection everywhere = *selection;
    everywhere.window = (struct tt_window){0};
    everywhere.tracks = tt_allocate(tracks, sizeof *everywhere.tracks);
    for (size_t id = 1; everywhere.tracks && id < tracks; id++)
        everywhere.tracks[id] = true;
    struct tt_tree threads = {0};
    bool ok = everywhere.tracks && build(&everywhere, shape, false, &threads) &&
              (threads.nodes.count > 1 || build(selection, shape, true, tree));
    tt_tree_release(&threads);
    free(everywhere.tracks);
    return ok;
}

/* A lone thread's node says nothing, so its children replace it. */
static void remove_lone_root(struct tt_tree *tree)
{
    struct tt_node *nodes = tree->nodes.items;
    size_t count = tree->nodes.count;
    for (size_t id = 2; id < count; id++)
        if (!nodes[id].parent)
            return;
    if (count < 2 || nodes[1].self)
        return;
    for (size_t id = 2; id < count; id++) {
        nodes[id - 1] = nodes[id];
        nodes[id - 1].parent--;
    }
    tree->nodes.count--;
}

/* Rspack writes no threads, so all its work is on async tracks. Its profile must not displace that.
 */
static bool has_only_implied_threads(const struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count; id++)
        if (!trace->threads.items[id].is_implied)
            return false;
    return trace->threads.count > 1;
}

bool tt_call_tree(const struct tt_selection *selection, struct tt_tree_shape shape,
                  struct tt_tree *tree)
{
    const struct tt_filters *filters = selection->filters;
    *tree = (struct tt_tree){0};
    if (!filters->async)
        tt_explain_missing_routes(selection);
    bool is_wall_time = filters->metric == TT_METRIC_WALL; /* async tracks have no other */
    bool with_async = filters->async || (is_wall_time && selection->timeline.events &&
                                         has_only_implied_threads(selection->trace));
    bool ok = build(selection, shape, with_async, tree);
    if (ok && tree->nodes.count == 1 && !with_async && is_wall_time)
        ok = fall_back_to_async(selection, shape, tree);
    if (ok)
        tt_unfinished_time_check(&tree->unfinished, selection->trace, tree->nodes.items[0].self);
    if (ok && shape.thread_roots && !shape.keeps_kinds && filters->by != TT_BY_ROUTE)
        remove_lone_root(tree);
    if (ok && tree->nodes.count == 1)
        tt_selection_explain_nothing(selection);
    return tt_selection_succeeded(selection, ok);
}
