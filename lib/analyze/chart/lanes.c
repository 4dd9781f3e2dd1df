#include "analyze/chart/lanes.h"

#include <inttypes.h>

/* A merged bar stops growing at this many grains, so that a busy stretch keeps some texture. */
enum { LONGEST_RUN = 16 };

static bool is_fine(const struct tt_bar *bar, int64_t grain)
{
    return bar->longest < grain && !bar->is_long_task;
}

static bool should_merge(const struct tt_bar *last, const struct tt_bar *bar, int64_t grain)
{
    int64_t gap = tt_subtract(bar->interval.start, last->interval.end);
    return gap < 0 || (gap < grain && is_fine(last, grain) && is_fine(bar, grain) &&
                       tt_subtract(bar->interval.end, last->interval.start) / LONGEST_RUN < grain);
}

/* The frame is chosen by a majority vote, weighted by time. */
static void merge(struct tt_bar *into, const struct tt_bar *bar)
{
    struct tt_bar merged = bar->lead > into->lead ? *bar : *into;
    merged.lead =
        bar->frame == into->frame ? tt_add(into->lead, bar->lead) : imaxabs(into->lead - bar->lead);
    merged.longest = TT_MAX(into->longest, bar->longest);
    merged.interval =
        (struct tt_interval){into->interval.start, TT_MAX(into->interval.end, bar->interval.end)};
    merged.total = tt_add(into->total, bar->total);
    merged.self = tt_add(into->self, bar->self);
    merged.count = into->count + bar->count;
    *into = merged;
}

/* Returns how many bars that saves. */
static size_t merge_row(tt_bars *row, int64_t grain)
{
    size_t before = row->count;
    row->count = TT_MIN(before, 1);
    for (size_t i = 1; i < before; i++) {
        if (should_merge(&TT_LAST(row), &row->items[i], grain))
            merge(&TT_LAST(row), &row->items[i]);
        else
            row->items[row->count++] = row->items[i];
    }
    return before - row->count;
}

static void coarsen(struct tt_lanes *lanes)
{
    lanes->grain = TT_MIN(tt_add(lanes->grain, lanes->grain / 2 + 1), lanes->coarsest);
    for (size_t i = 0; i < lanes->all.count; i++)
        for (size_t row = 0; row < lanes->all.items[i].rows.count; row++)
            lanes->spent -= merge_row(&lanes->all.items[i].rows.items[row], lanes->grain);
}

bool tt_lanes_add(struct tt_lanes *lanes, size_t lane, size_t row, const struct tt_bar *bar)
{
    if (!TT_EXTEND(&lanes->all.items[lane].rows, row + 1))
        return false;
    tt_bars *bars = &lanes->all.items[lane].rows.items[row];
    if (bars->count && should_merge(&TT_LAST(bars), bar, lanes->grain)) {
        merge(&TT_LAST(bars), bar);
        return true;
    }
    if (!TT_PUSH(bars, *bar))
        return false;
    lanes->spent += bars->count > 1;
    while (lanes->spent > lanes->budget && lanes->grain < lanes->coarsest)
        coarsen(lanes);
    return true;
}

void tt_lanes_remove(struct tt_lanes *lanes, size_t lane)
{
    struct tt_lane *removed = &lanes->all.items[lane];
    for (size_t row = 0; row < removed->rows.count; row++) {
        lanes->spent -= TT_MAX(removed->rows.items[row].count, 1) - 1;
        free(removed->rows.items[row].items);
    }
    free(removed->rows.items);
    memmove(removed, removed + 1, (--lanes->all.count - lane) * sizeof *removed);
}

void tt_lanes_release(struct tt_lanes *lanes)
{
    while (lanes->all.count)
        tt_lanes_remove(lanes, lanes->all.count - 1);
    free(lanes->all.items);
    *lanes = (struct tt_lanes){0};
}
