#include "analyze/report/cpu_use.h"

#include "base/sort.h"
#include "runtime/sample_gaps.h"

enum {
    LENGTHS_COMPARED = 1000,
    INTERVALS_IN_A_GAP = 3,
    SHORTEST_GAP_NS = 2000000,
    FEWEST_GAPS = 10,
    LEAST_LOST_NS = 250000000,
};

static int compare_readings(const void *a, const void *b, const void *context)
{
    const struct tt_cpu_reading *x = a, *y = b;
    (void)context;
    return x->thread != y->thread ? TT_COMPARE(x->thread, y->thread) : TT_COMPARE(x->ts, y->ts);
}

bool tt_cpu_use_init(struct tt_cpu_use *use, const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    tt_cpu_readings *all = &use->all_readings;
    *use = (struct tt_cpu_use){selection};
    for (size_t i = 0; i < trace->cpu_readings.count; i++) {
        struct tt_cpu_reading reading = trace->cpu_readings.items[i];
        if (trace->threads.items[reading.thread].is_main && !TT_PUSH(all, reading))
            return false;
    }
    if (!tt_sort(all->items, all->count, sizeof *all->items, compare_readings, NULL))
        return false;
    /* Node back-dates a few events, which then seem to know of CPU time not yet used. */
    for (size_t i = all->count; i > 1; i--)
        if (all->items[i - 2].thread == all->items[i - 1].thread)
            all->items[i - 2].cpu_ts = TT_MIN(all->items[i - 2].cpu_ts, all->items[i - 1].cpu_ts);
    use->readings.items = all->items;
    return true;
}

static void find_readings(struct tt_cpu_use *use, uint32_t thread)
{
    tt_cpu_readings *own = &use->readings;
    if (!use->all_readings.count)
        return;
    const struct tt_cpu_reading *end = use->all_readings.items + use->all_readings.count;
    while (own->items < end && own->items->thread < thread)
        own->items++;
    for (own->count = 0; own->items + own->count < end && own->items[own->count].thread == thread;)
        own->count++;
}

/* Most samples of a starved thread come late, so this looks only at the shorter half. TT_NONE when
 * memory runs out. */
static int64_t usual_interval(const tt_samples *samples)
{
    int64_t lengths[LENGTHS_COMPARED] = {0};
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i += samples->count / LENGTHS_COMPARED + 1)
        if (samples->items[i].count)
            lengths[count++] = TT_MIN(samples->items[i].dur, INT64_MAX / 2);
    return tt_sort_integers(lengths, count) ? tt_commonest_time(lengths, (count + 1) / 2) : TT_NONE;
}

static bool find_gaps(struct tt_cpu_use *use, const tt_samples *samples)
{
    const struct tt_trace *trace = use->selection->trace;
    const struct tt_window *selected = &use->selection->window;
    int64_t interval = usual_interval(samples);
    if (interval == TT_NONE)
        return false;
    int64_t longest = TT_MAX(tt_multiply(interval, INTERVALS_IN_A_GAP), SHORTEST_GAP_NS);
    for (size_t i = 0; i < samples->count; i++) {
        const struct tt_sample *sample = &samples->items[i];
        if (sample->dur <= longest || sample->count != 1 ||
            trace->frames.items[trace->stacks.items[sample->stack].frame].kind == TT_KIND_IDLE)
            continue;
        struct tt_interval gap = {tt_add(sample->ts, interval), tt_sample_interval(sample).end};
        if (tt_window_touches(selected, gap) &&
            !tt_window_add(&use->gaps, tt_window_clip(selected, gap)))
            return false;
    }
    return !use->gaps.parts.count ||
           tt_window_close(&use->gaps, (struct tt_interval){-INT64_MAX, INT64_MAX});
}

bool tt_cpu_use_begin(struct tt_cpu_use *use, uint32_t thread)
{
    const struct tt_trace *trace = use->selection->trace;
    const tt_samples *samples = &trace->threads.items[thread].samples;
    tt_window_release(&use->gaps);
    use->gaps = (struct tt_window){0};
    use->busy = (struct tt_cost){0};
    use->clocked = 0;
    use->has_samples = samples->count && tt_trace_has_clock(trace);
    find_readings(use, thread);
    return !use->has_samples || find_gaps(use, samples);
}

void tt_cpu_use_release(struct tt_cpu_use *use)
{
    free(use->all_readings.items);
    tt_window_release(&use->gaps);
}

struct tt_cost tt_cost_of(const struct tt_cpu_use *use, struct tt_interval interval)
{
    int64_t ns = tt_window_overlap(&use->selection->window, interval);
    int64_t in_gaps = use->gaps.is_set ? tt_window_overlap(&use->gaps, interval) : 0;
    return (struct tt_cost){ns, ns - TT_MIN(in_gaps, ns)};
}

void tt_cpu_use_add(struct tt_cpu_use *use, struct tt_interval interval, struct tt_cost cost,
                    bool may_block)
{
    tt_cost_add(&use->busy, cost);
    if (!use->readings.count || may_block)
        return;
    interval = tt_interval_intersection(
        interval, (struct tt_interval){use->readings.items->ts, TT_LAST(&use->readings).ts});
    if (interval.start < interval.end)
        use->clocked = tt_add(use->clocked, tt_window_overlap(&use->selection->window, interval));
}

/* Between two readings, the clock is taken to run evenly. */
static int64_t cpu_in_window(const struct tt_cpu_use *use)
{
    int64_t sum = 0;
    for (size_t i = 1; i < use->readings.count; i++) {
        const struct tt_cpu_reading *from = &use->readings.items[i - 1], *to = from + 1;
        int64_t wall = tt_subtract(to->ts, from->ts);
        int64_t shown =
            tt_window_overlap(&use->selection->window, (struct tt_interval){from->ts, to->ts});
        if (shown > 0 && shown <= wall)
            sum = tt_add(sum, tt_portion(tt_subtract(to->cpu_ts, from->cpu_ts), shown, wall));
    }
    return sum;
}

/* A thread that is blocked in the system uses no CPU either, but its samples come on time. */
void tt_judge_starvation(const struct tt_cpu_use *use, struct tt_thread_report *thread)
{
    struct tt_cost busy = use->busy;
    bool has_clock = use->clocked > busy.time / 2;
    int64_t lost = has_clock ? use->clocked - cpu_in_window(use) : busy.time - busy.without_gaps;
    bool has_many_gaps =
        use->gaps.parts.count >= FEWEST_GAPS && busy.time - busy.without_gaps > busy.time / 4;
    if (lost >= LEAST_LOST_NS && lost > busy.time / 3 * 2 && (has_many_gaps || !use->has_samples)) {
        thread->cpu = TT_MAX(busy.time - lost, 0);
        thread->has_cpu_clock = has_clock;
    }
}
