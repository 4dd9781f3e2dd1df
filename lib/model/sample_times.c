#include "model/builder.h"

#include "base/sort.h"

/* V8's samples are in order but for a few, each one or two positions off. Putting those right on
 * the way spares a pass over them all. False if there is more disorder than that. */
static bool measure_nearly_sorted(struct tt_sample *items, size_t count)
{
    enum { FURTHEST = 16 };
    for (size_t i = 1; i < count; i++) {
        int64_t step;
        if (!__builtin_sub_overflow(items[i].ts, items[i - 1].ts, &step) && step >= 0) {
            items[i - 1].dur = step;
            continue;
        }
        size_t index = i;
        for (; index && items[index].ts < items[index - 1].ts; index--) {
            if (i - index == FURTHEST)
                return false;
            struct tt_sample early = items[index];
            items[index] = items[index - 1];
            items[index - 1] = early;
        }
        for (index -= index > 0; index < i; index++)
            items[index].dur = tt_subtract(items[index + 1].ts, items[index].ts);
    }
    return true;
}

void tt_samples_measure(struct tt_trace *trace, tt_samples *samples, int64_t end)
{
    struct tt_sample *items = samples->items;
    size_t count = samples->count;
    while (!measure_nearly_sorted(items, count))
        if (!tt_trace_allocated(trace, tt_sort_by_key(items, count, sizeof *items)))
            return;
    if (!count)
        return;

    struct tt_sample *last = &items[count - 1];
    bool bounded = end != TT_NONE;
    int64_t room = bounded && end > last->ts ? tt_subtract(end, last->ts) : 0;
    int64_t mean = count > 1 ? tt_subtract(last->ts, items->ts) / (int64_t)(count - 1) : room;
    last->dur = bounded ? TT_MIN(mean, room) : mean;
}

void tt_samples_give(struct tt_trace *trace, tt_samples *from, tt_samples *to)
{
    tt_samples spare = *from;
    if (!to->count) {
        spare = *to;
        *to = *from;
    } else if (tt_trace_allocated(trace,
                                  TT_APPEND(to, from->items, from->count) &&
                                      tt_sort_by_key(to->items, to->count, sizeof *to->items))) {
        /* The last sample before the seam was given a mean interval, which may reach across it. */
        for (struct tt_sample *sample = to->items; sample < &TT_LAST(to); sample++)
            sample->dur = TT_MIN(sample->dur, tt_subtract(sample[1].ts, sample->ts));
    }
    free(spare.items);
    *from = (tt_samples){0};
}
