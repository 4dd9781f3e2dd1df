#include "analyze/self_time.h"

enum weighting { BY_TIME, BY_WEIGHT, BY_COUNT, WEIGHT_IS_COUNT };

static enum weighting weighting_of(const struct tt_selection *selection)
{
    uint32_t unit = selection->trace->weights.unit;
    if (tt_str_is(tt_trace_text(selection->trace, unit), TT_UNIT_SAMPLES))
        return WEIGHT_IS_COUNT;
    if (selection->filters->metric == TT_METRIC_SAMPLES)
        return BY_COUNT;
    return unit ? BY_WEIGHT : BY_TIME;
}

static struct tt_stack_sum weight_of(const struct tt_selection *selection, enum weighting how,
                                     const struct tt_sample *sample)
{
    bool is_in = tt_window_holds(&selection->window, sample->ts);
    struct tt_stack_sum sum = {is_in ? sample->dur : 0, is_in ? sample->count : 0};
    if (how == BY_TIME)
        sum.self = tt_window_overlap(&selection->window, tt_sample_interval(sample));
    else if (how == BY_COUNT)
        sum.self = sum.count;
    else if (how == WEIGHT_IS_COUNT)
        sum.count = selection->trace->weights.in_millionths ? sum.self / TT_MILLION : sum.self;
    return sum;
}

/* In the order of their ids, stacks make a tree whose parents lie near their children, which speeds
 * up every later pass. Where few are sampled, finding them again would cost more than it saves. */
static void sort_sampled(tt_ids *sampled, const struct tt_stack_sum *sums, size_t stacks)
{
    enum { SPARSE = 64 };
    if (sampled->count < stacks / SPARSE)
        return;
    size_t found = 0;
    for (uint32_t id = 0; id < stacks && found < sampled->count; id++)
        if (sums[id].count || sums[id].self)
            sampled->items[found++] = id;
    sampled->count = found;
}

/* Samples jump all over a tree that is larger than the processor's cache, so they are summed by
 * stack first, in a loop that can look ahead. */
bool tt_sum_samples(const struct tt_selection *selection, const tt_samples *samples,
                    struct tt_stack_sum *sums, tt_ids *sampled)
{
    enum { LOOK_AHEAD = 32 };
    enum weighting how = weighting_of(selection);
    bool is_as_read = !selection->window.is_set && (how == BY_TIME || how == BY_WEIGHT);
    const struct tt_sample *end = samples->items + samples->count;
    sampled->count = 0;
    for (const struct tt_sample *sample = samples->items; sample < end; sample++) {
        if (end - sample > LOOK_AHEAD)
            __builtin_prefetch(&sums[sample[LOOK_AHEAD].stack]);
        struct tt_stack_sum *sum = &sums[sample->stack];
        if (!sum->count && !sum->self && !TT_PUSH(sampled, sample->stack))
            return false;
        struct tt_stack_sum more = is_as_read ? (struct tt_stack_sum){sample->dur, sample->count}
                                              : weight_of(selection, how, sample);
        sum->self = tt_add(sum->self, more.self);
        sum->count = tt_add(sum->count, more.count);
    }
    sort_sampled(sampled, sums, selection->trace->stacks.count);
    return true;
}

/* The time in a slice from `start`, where its children so far have ended, until `end`. */
static int64_t uncovered(const struct tt_window *window, const struct tt_event *slice,
                         int64_t start, int64_t end)
{
    struct tt_interval gap = {start, TT_MIN(end, tt_event_end(slice))};
    return gap.start < gap.end ? tt_window_overlap(window, gap) : 0;
}

/* Parents come before their children, and siblings in the order in which they start. */
int64_t *tt_span_self_times(const struct tt_selection *selection)
{
    const struct tt_window *window = &selection->window;
    const struct tt_linked_span *spans = selection->trace->spans.items;
    size_t count = selection->trace->spans.count;
    int64_t *covered_until = tt_allocate(count, sizeof *covered_until);
    int64_t *self = covered_until ? tt_allocate(count, sizeof *self) : NULL;
    for (size_t i = 0; self && i < count; i++) {
        const struct tt_event *event = &spans[i].event;
        covered_until[i] = event->ts;
        if (!spans[i].parent || event->type != TT_SLICE)
            continue;
        size_t parent = spans[i].parent - 1;
        self[parent] += uncovered(window, &spans[parent].event, covered_until[parent], event->ts);
        covered_until[parent] = TT_MAX(covered_until[parent], tt_event_end(event));
    }
    for (size_t i = 0; self && i < count; i++)
        self[i] += uncovered(window, &spans[i].event, covered_until[i], INT64_MAX);
    free(covered_until);
    return self;
}
