#include "runtime/sample_gaps.h"

#include "base/sort.h"

enum {
    DEFAULT_INTERVAL_NS = 1000000, /* V8's */
    LONGEST_USUAL_INTERVAL_NS = 1500000,
    LONGEST_INTERVAL_NS = 11000000,
    JITTER_NS = 20000,

    /* How long a busy machine is taken to keep a running thread from the CPU, at most. */
    LONGEST_STALL_NS = 25000000,
    LONGEST_STALL_PER_MEDIAN = 4,
    NEARBY_GAPS = 16,

    FEWEST_AS_EVIDENCE = 3,
    SMALLEST_CHANGE_PERCENT = 1,
};

static const struct tt_frame *leaf_of(const struct tt_trace *trace, const struct tt_sample *sample)
{
    return &trace->frames.items[trace->stacks.items[sample->stack].frame];
}

struct cluster {
    int64_t middle;
    size_t count;
};

/* The largest group of nearly equal values. */
static struct cluster largest_cluster(const int64_t *sorted, size_t count)
{
    struct cluster best = {0};
    for (size_t first = 0, end = 0; first < count; first++) {
        while (end < count && sorted[end] <= sorted[first] + sorted[first] / 16 + JITTER_NS)
            end++;
        if (end - first > best.count)
            best = (struct cluster){sorted[(first + end) / 2], end - first};
    }
    return best;
}

int64_t tt_commonest_time(const int64_t *sorted, size_t count)
{
    return largest_cluster(sorted, count).middle;
}

/* A profile does not state its sampling interval. The median will not do, because in a Worker that
 * does little most steps between samples are waits. For the same reason, a long interval is
 * believed only if most steps have it. Returns 0 when memory runs out. */
static int64_t find_interval(const tt_samples *samples)
{
    int64_t *steps = tt_allocate(samples->count, sizeof *steps);
    size_t count = 0, all = samples->count - 1;
    for (size_t i = 0; steps && i < all; i++)
        if (samples->items[i].dur > 0 && samples->items[i].dur <= LONGEST_INTERVAL_NS)
            steps[count++] = samples->items[i].dur;
    int64_t interval = 0;
    if (steps && tt_sort_integers(steps, count)) {
        size_t usual = tt_count_up_to(steps, count, sizeof *steps, LONGEST_USUAL_INTERVAL_NS);
        struct cluster any = largest_cluster(steps, count), fast = largest_cluster(steps, usual);
        if (any.count >= FEWEST_AS_EVIDENCE && any.count * 2 > all)
            interval = any.middle;
        else if (fast.count >= FEWEST_AS_EVIDENCE && fast.count * 5 >= usual)
            interval = fast.middle;
        else
            interval = DEFAULT_INTERVAL_NS;
    }
    free(steps);
    return interval;
}

static bool is_before_gap(const struct tt_sample *sample, int64_t interval)
{
    return sample->dur > interval + interval / 2;
}

/* (idle) and (program) are what a Worker starts and stops running with, so they suggest a wait. */
static bool may_be_before_stall(const struct tt_trace *trace, const struct tt_sample *sample,
                                int64_t interval)
{
    const struct tt_frame *leaf = leaf_of(trace, sample);
    return is_before_gap(sample, interval) && sample->dur <= LONGEST_STALL_NS &&
           (!(leaf->traits & TT_TRAIT_PSEUDO) || leaf->kind == TT_KIND_GC);
}

/* The stacks on the two sides of a gap. */
struct gap {
    uint32_t before, after;
};

/* A busy machine also leaves gaps, by stalling the Worker or the sampler in the middle of a call.
 * A stall has the same stack on both sides. So has a wait between two like requests, but then that
 * stack follows the gaps nearby just as often. Only what exceeds that shows stalls. */
static bool show_stalls(const struct gap *gaps, size_t count)
{
    double same = 0, by_chance = 0;
    for (size_t i = 0; count > 1 && i < count; i++) {
        size_t first = i - TT_MIN(i, NEARBY_GAPS), end = TT_MIN(i + NEARBY_GAPS + 1, count);
        int matches = 0;
        for (size_t other = first; other < end; other++)
            matches += other != i && gaps[other].after == gaps[i].before;
        same += gaps[i].after == gaps[i].before;
        by_chance += matches / (double)(end - first - 1);
    }
    double excess = same - by_chance; /* needs two standard deviations, and a fifth of the gaps */
    return excess >= FEWEST_AS_EVIDENCE && excess * excess >= 4 * by_chance &&
           excess * 5 >= (double)count;
}

/* The longest gap within one stack that is taken for a stall: a few times the median of such gaps.
 * 0 if the profile shows no stalls. */
static int64_t find_longest_stall(struct tt_trace *trace, const tt_samples *samples,
                                  int64_t interval)
{
    struct gap *gaps = tt_allocate(samples->count, sizeof *gaps);
    int64_t *lengths = tt_allocate(samples->count, sizeof *lengths), longest = 0;
    size_t count = 0, within_one_stack = 0;
    bool ok = tt_trace_allocated(trace, gaps && lengths);
    for (size_t i = 0; gaps && lengths && i + 1 < samples->count; i++) {
        const struct tt_sample *sample = &samples->items[i];
        if (!may_be_before_stall(trace, sample, interval))
            continue;
        gaps[count++] = (struct gap){sample->stack, sample[1].stack};
        if (sample->stack == sample[1].stack)
            lengths[within_one_stack++] = sample->dur;
    }
    if (ok && show_stalls(gaps, count) &&
        tt_trace_allocated(trace, tt_sort_integers(lengths, within_one_stack)))
        longest = lengths[within_one_stack / 2] * LONGEST_STALL_PER_MEDIAN;
    free(gaps);
    free(lengths);
    return longest;
}

/* On average a Worker runs for half an interval before its first sample and half an interval after
 * its last, so a whole interval for the last sample makes the sum right. Returns the time of the
 * stalls, which stay with the function that was running. */
static int64_t shorten_before_waits(const struct tt_trace *trace, const tt_samples *samples,
                                    int64_t interval, int64_t longest_stall)
{
    int64_t stalled = 0;
    struct tt_sample *last = &TT_LAST(samples);
    for (struct tt_sample *sample = samples->items; sample < last; sample++) {
        if (!is_before_gap(sample, interval))
            continue;
        if (sample->dur <= longest_stall && sample->stack == sample[1].stack &&
            may_be_before_stall(trace, sample, interval))
            stalled += sample->dur;
        else
            sample->dur = interval;
    }
    last->dur = TT_MIN(last->dur, interval);
    return stalled;
}

void tt_drop_extra_samples(struct tt_trace *trace, const struct tt_thread *profile,
                           tt_samples *samples)
{
    struct tally {
        int64_t extra, count, owed;
    } *tallies = tt_allocate(trace->stacks.count, sizeof *tallies);
    if (!tt_trace_allocated(trace, tallies != NULL))
        return;
    for (size_t i = 0; i < profile->extra_samples.count; i++)
        tallies[profile->extra_samples.items[i].stack].extra =
            profile->extra_samples.items[i].count;
    for (size_t i = 0; i < samples->count; i++)
        tallies[samples->items[i].stack].count++;
    size_t kept = 0;
    for (size_t i = 0; i < samples->count; i++) {
        struct tally *tally = &tallies[samples->items[i].stack];
        tally->owed += tally->extra;
        if (kept && tally->owed >= tally->count) {
            tally->owed -= tally->count;
            samples->items[kept - 1].dur =
                tt_add(samples->items[kept - 1].dur, samples->items[i].dur);
        } else {
            samples->items[kept++] = samples->items[i];
        }
    }
    samples->count = kept;
    free(tallies);
}

static int64_t busy_time(const struct tt_trace *trace, const tt_samples *samples)
{
    int64_t busy = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (leaf_of(trace, &samples->items[i])->kind != TT_KIND_IDLE)
            busy = tt_add(busy, samples->items[i].dur);
    return busy;
}

static uint32_t add_unsampled_stack(struct tt_trace *trace)
{
    uint32_t frame =
        tt_trace_frame(trace, (struct tt_frame){tt_trace_intern(trace, tt_str_of(TT_UNSAMPLED)),
                                                .type = TT_FRAME_FUNCTION});
    if (!frame)
        return 0;
    trace->frames.items[frame].kind = TT_KIND_IDLE;
    trace->frames.items[frame].traits = TT_TRAIT_PSEUDO;
    return TT_TRACE_ADD(trace, stacks, (struct tt_stack){0, frame});
}

/* Replaces the thread's samples with `shortened` and the gaps after them. Returns the gaps' sum. */
static int64_t fill_gaps(struct tt_trace *trace, struct tt_thread *thread,
                         const tt_samples *shortened)
{
    uint32_t stack = add_unsampled_stack(trace);
    tt_samples *samples = &thread->samples;
    if (!stack || !tt_trace_allocated(trace, TT_RESERVE(samples, 2 * shortened->count)))
        return 0;
    int64_t unsampled = 0;
    samples->count = 0;
    for (size_t i = 0; i < shortened->count; i++) {
        const struct tt_sample *sample = &shortened->items[i];
        int64_t from = tt_sample_interval(sample).end;
        int64_t to = i + 1 < shortened->count ? sample[1].ts : thread->profile_end;
        samples->items[samples->count++] = *sample;
        if (from < to) {
            samples->items[samples->count++] =
                (struct tt_sample){from, tt_subtract(to, from), stack, 0};
            unsampled = tt_add(unsampled, tt_subtract(to, from));
        }
    }
    struct tt_track *track = &trace->tracks.items[thread->track];
    track->end_ts = TT_MAX(track->end_ts, thread->profile_end);
    trace->end = TT_MAX(trace->end, thread->profile_end);
    return unsampled;
}

void tt_shorten_samples_before_gaps(struct tt_trace *trace, const tt_samples *samples)
{
    int64_t interval = find_interval(samples);
    if (tt_trace_allocated(trace, interval))
        shorten_before_waits(trace, samples, interval,
                             find_longest_stall(trace, samples, interval));
}

static void mark_gaps(struct tt_trace *trace, struct tt_thread *thread)
{
    tt_samples shortened = {0};
    if (!tt_trace_allocated(trace,
                            TT_APPEND(&shortened, thread->samples.items, thread->samples.count)))
        return;
    tt_drop_extra_samples(trace, thread, &shortened);
    int64_t interval = find_interval(&shortened);
    if (!tt_trace_allocated(trace, interval)) {
        free(shortened.items);
        return;
    }
    int64_t stalled = shorten_before_waits(trace, &shortened, interval,
                                           find_longest_stall(trace, &shortened, interval));
    bool is_starved = stalled > busy_time(trace, &shortened) / 5;

    int64_t recorded = busy_time(trace, &thread->samples);
    if (recorded - busy_time(trace, &shortened) > recorded / 100 * SMALLEST_CHANGE_PERCENT) {
        int64_t unsampled = fill_gaps(trace, thread, &shortened);
        int64_t whole = tt_subtract(tt_sample_interval(&TT_LAST(&thread->samples)).end,
                                    thread->samples.items->ts);
        tt_warn(&trace->warnings, TT_WARN_UNSAMPLED_TIME, 1,
                "%s: %.1f ms of %.1f, sampled every %.2f ms%s",
                tt_trace_text(trace, thread->profile_path).ptr, (double)unsampled / 1e6,
                (double)whole / 1e6, (double)interval / 1e6,
                is_starved ? ", on a machine so busy that some running time is missed too" : "");
    }
    free(shortened.items);
}

void tt_mark_sample_gaps(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count && !trace->out_of_memory; id++) {
        struct tt_thread *thread = &trace->threads.items[id];
        if (thread->is_workerd_profile && !thread->sampled_in_trace && thread->samples.count)
            mark_gaps(trace, thread);
    }
}
