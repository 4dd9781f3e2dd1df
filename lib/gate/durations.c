#include "gate/durations.h"

#include "base/sort.h"

struct tt_duration_tally tt_tally_begin(const struct tt_measurer *measurer)
{
    return (struct tt_duration_tally){measurer, measurer->summary->entities.count + 1};
}

bool tt_tally_add(struct tt_duration_tally *tally, uint32_t index, int64_t ns, bool unfinished)
{
    if (!index || !TT_EXTEND(&tally->series, index - tally->first_index + 1))
        return false;
    struct tt_durations *series = &tally->series.items[index - tally->first_index];
    tt_integers *list = unfinished ? &series->unfinished : &series->finished;
    return TT_PUSH(list, ns);
}

/* By nearest rank, walking down from the longest. An unfinished one joins in only when the walk
 * reaches it: so it counts against every limit that it has already passed, and for no other. */
static int64_t percentile(const struct tt_durations *series, size_t percent)
{
    size_t finished = series->finished.count, unfinished = series->unfinished.count;
    for (size_t count = finished, taken = 1;; taken++) {
        bool joins = unfinished && (!finished || series->unfinished.items[unfinished - 1] >
                                                     series->finished.items[finished - 1]);
        int64_t ns =
            joins ? series->unfinished.items[--unfinished] : series->finished.items[--finished];
        count += joins;
        if (taken > count - (count * percent + 99) / 100)
            return ns;
    }
}

static bool add_durations(tt_integers *list, int64_t *values)
{
    for (size_t i = 0; i < list->count; i++)
        values[TT_MEASURE_TOTAL] = tt_add(values[TT_MEASURE_TOTAL], list->items[i]);
    values[TT_MEASURE_COUNT] += (int64_t)list->count;
    return tt_sort_by_key(list->items, list->count, sizeof *list->items);
}

static bool sum_up(struct tt_durations *series, int64_t *values)
{
    if (!add_durations(&series->finished, values) || !add_durations(&series->unfinished, values))
        return false;
    values[TT_MEASURE_P50] = percentile(series, 50);
    values[TT_MEASURE_P95] = percentile(series, 95);
    values[TT_MEASURE_P99] = percentile(series, 99);
    values[TT_MEASURE_MAX] = percentile(series, 100);
    return true;
}

bool tt_tally_end(struct tt_duration_tally *tally, bool ok)
{
    for (size_t i = 0; i < tally->series.count; i++) {
        struct tt_durations *series = &tally->series.items[i];
        uint32_t index = (uint32_t)(tally->first_index + i);
        ok = ok && sum_up(series, tt_measurer_values(tally->measurer, index));
        free(series->finished.items);
        free(series->unfinished.items);
    }
    free(tally->series.items);
    return ok;
}
