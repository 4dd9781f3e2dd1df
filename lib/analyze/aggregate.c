#include "analyze/aggregate.h"

#include "analyze/label.h"

/* An open slice, for --metric cpu. */
struct cpu_share {
    bool measured;
    int64_t own, children;
};

struct sum {
    int64_t self, count;
};

enum weighing { BY_TIME, BY_WEIGHT, BY_COUNT, WEIGHT_IS_COUNT };

struct gatherer {
    const struct tt_selection *selection;
    struct tt_tree *paths;
    uint32_t root, node; /* of the track, and the innermost open one */
    int64_t since;       /* when `node` became that */

    TT_VECTOR(struct cpu_share) shares;
    int64_t measured, unmeasured;

    struct sum *sums;        /* by stack */
    tt_ids sampled;          /* the stacks that have one */
    uint32_t *node_of_stack; /* holds for this track only from `first_node` on */
    uint32_t first_node;
    tt_ids unseen;
};

static struct tt_node *current(const struct gatherer *gatherer)
{
    return &gatherer->paths->nodes.items[gatherer->node];
}

static void descend(struct gatherer *gatherer, uint32_t frame, const struct tt_event *slice)
{
    const struct tt_selection *selection = gatherer->selection;
    frame |= tt_selection_admits(selection, slice) ? 0 : TT_NOT_ADMITTED;
    gatherer->node = tt_tree_child(gatherer->paths, gatherer->node, frame);
    if (slice &&
        tt_window_touches(&selection->window, (struct tt_interval){slice->ts, tt_event_end(slice)}))
        current(gatherer)->count++;
}

static void pass_time(struct gatherer *gatherer, int64_t ts)
{
    if (gatherer->node != gatherer->root)
        tt_node_add(current(gatherer),
                    tt_window_overlap(&gatherer->selection->window,
                                      (struct tt_interval){gatherer->since, ts}),
                    0, 0);
    gatherer->since = ts;
}

static void enter_wall(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    pass_time(context, ts);
    descend(context, frame, slice);
}

static void leave_wall(void *context, int64_t ts)
{
    struct gatherer *gatherer = context;
    pass_time(gatherer, ts);
    gatherer->node = current(gatherer)->parent;
}

static void count_sample(void *context, const struct tt_sample *sample)
{
    struct gatherer *gatherer = context;
    bool in_function =
        gatherer->selection->trace->frames.items[current(gatherer)->frame & ~TT_NOT_ADMITTED]
            .type != TT_FRAME_EVENT;
    if (in_function && tt_window_touches(&gatherer->selection->window,
                                         (struct tt_interval){sample->ts, sample->ts}))
        current(gatherer)->count += sample->count;
}

/* A slice that the window cuts keeps that part of its CPU time. */
static void enter_cpu(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    struct gatherer *gatherer = context;
    const struct tt_window *window = &gatherer->selection->window;
    descend(gatherer, frame, slice);
    int64_t cpu = gatherer->selection->trace->details.items[slice->detail].cpu_dur;
    struct cpu_share share = {cpu != TT_NONE, 0, 0};
    struct tt_interval interval = {ts, tt_event_end(slice)};
    if (share.measured && tt_window_touches(window, interval))
        share.own = tt_portion(cpu, tt_window_overlap(window, interval), slice->dur);
    gatherer->measured += share.measured;
    gatherer->unmeasured += !share.measured && slice->dur > 0;
    gatherer->paths->out_of_memory |= !TT_PUSH(&gatherer->shares, share);
}

static void leave_cpu(void *context, int64_t ts)
{
    struct gatherer *gatherer = context;
    (void)ts;
    if (gatherer->paths->out_of_memory)
        return;
    struct cpu_share share = gatherer->shares.items[--gatherer->shares.count];
    int64_t total = TT_MAX(share.own, share.children); /* the clock is coarse */
    tt_node_add(current(gatherer), total - share.children, 0, 0);
    if (gatherer->shares.count)
        TT_LAST(&gatherer->shares).children = tt_add(TT_LAST(&gatherer->shares).children, total);
    gatherer->node = current(gatherer)->parent;
}

/* Stacks form a tree already, so their nodes need no search. */
static uint32_t node_for_stack(struct gatherer *gatherer, uint32_t stack)
{
    const struct tt_stack *stacks = gatherer->selection->trace->stacks.items;
    for (; stack && gatherer->node_of_stack[stack] < gatherer->first_node;
         stack = stacks[stack].parent)
        gatherer->paths->out_of_memory |= !TT_PUSH(&gatherer->unseen, stack);
    uint32_t node = stack ? gatherer->node_of_stack[stack] : gatherer->root;
    for (; gatherer->unseen.count; gatherer->unseen.count--) {
        stack = TT_LAST(&gatherer->unseen);
        uint32_t frame = stacks[stack].frame |
                         (tt_selection_admits(gatherer->selection, NULL) ? 0 : TT_NOT_ADMITTED);
        node = gatherer->node_of_stack[stack] = tt_tree_append(gatherer->paths, node, frame);
    }
    return node;
}

static struct sum weigh(const struct tt_selection *selection, enum weighing how,
                        const struct tt_sample *sample)
{
    const struct tt_window *window = &selection->window;
    bool is_in = tt_window_touches(window, (struct tt_interval){sample->ts, sample->ts});
    struct sum sum = {is_in ? sample->dur : 0, is_in ? sample->count : 0};
    if (how == BY_TIME)
        sum.self = tt_window_overlap(
            window, (struct tt_interval){sample->ts, tt_add(sample->ts, sample->dur)});
    else if (how == BY_COUNT)
        sum.self = sum.count;
    else if (how == WEIGHT_IS_COUNT)
        sum.count = selection->trace->weights.in_millionths ? sum.self / TT_MILLION : sum.self;
    return sum;
}

static enum weighing weighing_of(const struct tt_selection *selection)
{
    uint32_t unit = selection->trace->weights.unit;
    if (tt_str_is(tt_trace_text(selection->trace, unit), TT_UNIT_SAMPLES))
        return WEIGHT_IS_COUNT;
    if (selection->filters->metric == TT_METRIC_SAMPLES)
        return BY_COUNT;
    return unit ? BY_WEIGHT : BY_TIME;
}

/* Samples jump all over a tree that is larger than the processor's cache, so they are summed by
 * stack first, in a loop that can look ahead. */
static bool sum_samples(struct gatherer *gatherer, const tt_samples *samples)
{
    enum { LOOK_AHEAD = 32 };
    enum weighing how = weighing_of(gatherer->selection);
    bool is_as_read = !gatherer->selection->window.is_set && (how == BY_TIME || how == BY_WEIGHT);
    struct sum *sums = gatherer->sums;
    const struct tt_sample *end = samples->items + samples->count;
    for (const struct tt_sample *sample = samples->items; sample < end; sample++) {
        if (end - sample > LOOK_AHEAD)
            __builtin_prefetch(&sums[sample[LOOK_AHEAD].stack]);
        struct sum *sum = &sums[sample->stack];
        if (!sum->count && !sum->self && !TT_PUSH(&gatherer->sampled, sample->stack))
            return false;
        struct sum more = is_as_read ? (struct sum){sample->dur, sample->count}
                                     : weigh(gatherer->selection, how, sample);
        sum->self = tt_add(sum->self, more.self);
        sum->count = tt_add(sum->count, more.count);
    }
    return true;
}

/* Taken in their own order, stacks make a tree whose parents lie near their children, which every
 * later pass gains by. Where few are sampled, finding them again would cost more. */
static void order_sampled(struct gatherer *gatherer)
{
    enum { SPARSE = 64 };
    tt_ids *sampled = &gatherer->sampled;
    size_t stacks = gatherer->selection->trace->stacks.count;
    if (sampled->count < stacks / SPARSE)
        return;
    size_t found = 0;
    for (uint32_t id = 0; id < stacks && found < sampled->count; id++)
        if (gatherer->sums[id].count || gatherer->sums[id].self)
            sampled->items[found++] = id;
    sampled->count = found;
}

static bool gather_samples(struct gatherer *gatherer, const tt_samples *samples)
{
    size_t stacks = gatherer->selection->trace->stacks.count;
    if (!gatherer->sums) {
        gatherer->sums = tt_allocate(stacks, sizeof *gatherer->sums);
        gatherer->node_of_stack = tt_allocate(stacks, sizeof *gatherer->node_of_stack);
    }
    gatherer->sampled.count = 0;
    if (!gatherer->sums || !gatherer->node_of_stack || !sum_samples(gatherer, samples))
        return false;
    gatherer->first_node = (uint32_t)gatherer->paths->nodes.count;
    order_sampled(gatherer);
    for (size_t i = 0; i < gatherer->sampled.count; i++) {
        struct sum *sum = &gatherer->sums[gatherer->sampled.items[i]];
        uint32_t node = node_for_stack(gatherer, gatherer->sampled.items[i]);
        tt_node_add(&gatherer->paths->nodes.items[node], sum->self, 0, sum->count);
        *sum = (struct sum){0};
    }
    return true;
}

static void warn_of_folded_choices(const struct tt_selection *selection, const tt_events *events)
{
    struct tt_trace *trace = selection->trace;
    for (size_t i = 0;
         (selection->filters->name || selection->filters->category) && i < events->count; i++) {
        const struct tt_event *event = &events->items[i];
        if (event->type == TT_SLICE && event->depth && selection->marks[event->frame] & TT_CHOSEN &&
            trace->frames.items[event->frame].traits & TT_TRAIT_INNER)
            tt_note(&trace->warnings, TT_WARN_FOLDED, 1);
    }
}

static bool gather_track(struct gatherer *gatherer, uint32_t track)
{
    static const struct tt_visitor wall = {enter_wall, leave_wall, NULL, count_sample};
    static const struct tt_visitor cpu = {enter_cpu, leave_cpu, NULL, NULL};
    const struct tt_selection *selection = gatherer->selection;
    struct tt_trace *trace = selection->trace;
    struct tt_timeline_options options = selection->timeline;
    options.fold &= trace->tracks.items[track].type == TT_TRACK_THREAD;
    if (options.fold && options.events)
        warn_of_folded_choices(selection, &trace->tracks.items[track].events);
    gatherer->root = gatherer->node =
        tt_tree_child(gatherer->paths, 0, tt_track_label(trace, track));
    if (tt_timeline_is_plain_samples(trace, track, options))
        return gather_samples(gatherer, tt_track_samples(trace, track));
    return tt_timeline_walk(trace, track, options,
                            selection->filters->metric == TT_METRIC_CPU ? &cpu : &wall, gatherer);
}

bool tt_gather_paths(const struct tt_selection *selection, enum tt_track_type type,
                     struct tt_tree *paths)
{
    struct tt_trace *trace = selection->trace;
    struct gatherer gatherer = {.selection = selection, .paths = paths};
    bool ok = true;
    for (uint32_t id = 1; ok && id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        if (selection->tracks[id] && track->type == type && !track->holds_spans &&
            (track->events.count || tt_track_samples(trace, id)))
            ok = gather_track(&gatherer, id) && !paths->out_of_memory;
    }
    if (gatherer.unmeasured > gatherer.measured / 100)
        tt_note(&trace->warnings, TT_WARN_NO_CPU_TIME, gatherer.unmeasured);
    free(gatherer.shares.items);
    free(gatherer.sums);
    free(gatherer.sampled.items);
    free(gatherer.node_of_stack);
    free(gatherer.unseen.items);
    return ok;
}
