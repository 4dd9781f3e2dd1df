#include "gate/sample_cap.h"

#include "base/sort.h"

/* A gap that is shorter than the scheduler's time slice more often means that the sampler was late,
 * while the thread ran on. */
enum { SHORTEST_STALL_NS = 1000000 };

/* Any other count stands for a gap or for a sum. */
static bool is_one_sample(const struct tt_sample *sample)
{
    return sample->count == 1 && sample->dur > 0;
}

static bool cap_thread(const tt_samples *samples, int64_t *interval)
{
    int64_t *lengths = tt_allocate(samples->count, sizeof *lengths);
    size_t count = 0;
    for (size_t i = 0; lengths && i < samples->count; i++)
        if (is_one_sample(&samples->items[i]))
            lengths[count++] = samples->items[i].dur;
    bool ok = lengths && tt_sort_integers(lengths, count);
    int64_t usual = ok && count ? lengths[count / 2] : 0,
            cap = tt_add(usual, TT_MAX(usual, SHORTEST_STALL_NS));
    for (size_t i = 0; usual && i < samples->count; i++)
        if (is_one_sample(&samples->items[i]))
            samples->items[i].dur = TT_MIN(samples->items[i].dur, cap);
    *interval = TT_MAX(*interval, usual);
    free(lengths);
    return ok;
}

bool tt_cap_samples(struct tt_trace *trace, int64_t *interval)
{
    *interval = 0;
    for (size_t id = 1; tt_trace_has_clock(trace) && id < trace->threads.count; id++) {
        const tt_samples *samples = &trace->threads.items[id].samples;
        if (samples->count && !cap_thread(samples, interval))
            return false;
    }
    return true;
}
