#include "gate/durations.h"

#include "base/sort.h"

struct tt_duration_tally tt_tally_begin(const struct tt_measurer *measurer)
{
    return (struct tt_duration_tally){measurer, measurer->summary->subjects.count + 1};
}

bool tt_tally_add(struct tt_duration_tally *tally, uint32_t place, int64_t ns, bool unfinished)
{
    if (!place || !TT_EXTEND(&tally->series, place - tally->first_place + 1))
        return false;
    struct tt_durations *series = &tally->series.items[place - tally->first_place];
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

static bool add_durations(tt_integers *list, int64_t *figures)
{
    for (size_t i = 0; i < list->count; i++)
        figures[TT_MEASURE_TOTAL] = tt_add(figures[TT_MEASURE_TOTAL], list->items[i]);
    figures[TT_MEASURE_COUNT] += (int64_t)list->count;
    return tt_sort_by_key(list->items, list->count, sizeof *list->items);
}

static bool sum_up(struct tt_durations *series, int64_t *figures)
{
    if (!add_durations(&series->finished, figures) || !add_durations(&series->unfinished, figures))
        return false;
    figures[TT_MEASURE_P50] = percentile(series, 50);
    figures[TT_MEASURE_P95] = percentile(series, 95);
    figures[TT_MEASURE_P99] = percentile(series, 99);
    figures[TT_MEASURE_MAX] = percentile(series, 100);
    return true;
}

bool tt_tally_end(struct tt_duration_tally *tally, bool ok)
{
    for (size_t i = 0; i < tally->series.count; i++) {
        struct tt_durations *series = &tally->series.items[i];
        uint32_t place = (uint32_t)(tally->first_place + i);
        ok = ok && sum_up(series, tt_measurer_figures(tally->measurer, place));
        free(series->finished.items);
        free(series->unfinished.items);
    }
    free(tally->series.items);
    return ok;
}
