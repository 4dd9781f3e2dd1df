#include "model/samples.h"

#include "base/sort.h"

void tt_samples_measure(struct tt_trace *trace, tt_samples *samples, int64_t end)
{
    struct tt_sample *items = samples->items;
    size_t count = samples->count;
    if (!count || !tt_trace_allocated(trace, tt_sort_by_key(items, count, sizeof *items)))
        return;
    for (size_t i = 0; i + 1 < count; i++)
        items[i].dur = tt_subtract(items[i + 1].ts, items[i].ts);

    struct tt_sample *last = &items[count - 1];
    bool bounded = end != TT_NONE;
    int64_t room = bounded && end > last->ts ? tt_subtract(end, last->ts) : 0;
    int64_t mean = count > 1 ? tt_subtract(last->ts, items->ts) / (int64_t)(count - 1) : room;
    last->dur = bounded ? TT_MIN(mean, room) : mean;
}
