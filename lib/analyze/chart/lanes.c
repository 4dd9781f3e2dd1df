#include "analyze/chart/lanes.h"

#include <inttypes.h>

/* A merged bar stops growing at this many times the resolution, so that a busy stretch keeps some
 * texture. */
enum { LONGEST_RUN = 16 };

static bool is_fine(const struct tt_bar *bar, int64_t resolution)
{
    return bar->longest < resolution && !bar->is_long_task;
}

static bool should_merge(const struct tt_bar *last, const struct tt_bar *bar, int64_t resolution)
{
    int64_t gap = tt_subtract(bar->interval.start, last->interval.end);
    return gap < 0 ||
           (gap < resolution && is_fine(last, resolution) && is_fine(bar, resolution) &&
            tt_subtract(bar->interval.end, last->interval.start) / LONGEST_RUN < resolution);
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
    merged.whole = merged.interval;
    merged.total = tt_add(into->total, bar->total);
    merged.self = tt_add(into->self, bar->self);
    merged.count = into->count + bar->count;
    *into = merged;
}

/* Returns how many bars that saves. */
static size_t merge_row(tt_bars *row, int64_t resolution)
{
    size_t before = row->count;
    row->count = TT_MIN(before, 1);
    for (size_t i = 1; i < before; i++) {
        if (should_merge(&TT_LAST(row), &row->items[i], resolution))
            merge(&TT_LAST(row), &row->items[i]);
        else
            row->items[row->count++] = row->items[i];
    }
    return before - row->count;
}

static void coarsen(struct tt_lanes *lanes)
{
    lanes->resolution =
        TT_MIN(tt_add(lanes->resolution, lanes->resolution / 2 + 1), lanes->max_resolution);
    for (size_t i = 0; i < lanes->all.count; i++)
        for (size_t row = 0; row < lanes->all.items[i].rows.count; row++)
            lanes->spent -= merge_row(&lanes->all.items[i].rows.items[row], lanes->resolution);
}

bool tt_lanes_add(struct tt_lanes *lanes, size_t lane, size_t row, const struct tt_bar *bar)
{
    if (!TT_EXTEND(&lanes->all.items[lane].rows, row + 1))
        return false;
    tt_bars *bars = &lanes->all.items[lane].rows.items[row];
    if (bars->count && should_merge(&TT_LAST(bars), bar, lanes->resolution)) {
        merge(&TT_LAST(bars), bar);
        return true;
    }
    if (!TT_PUSH(bars, *bar))
        return false;
    lanes->spent += bars->count > 1;
    while (lanes->spent > lanes->budget && lanes->resolution < lanes->max_resolution)
        coarsen(lanes);
    return true;
}

static void start_row_at(tt_bars *row, int64_t ts)
{
    size_t kept = 0;
    for (size_t i = 0; i < row->count; i++) {
        struct tt_bar bar = row->items[i];
        bar.interval.start = TT_MAX(bar.interval.start, ts);
        if (bar.interval.end >= ts)
            row->items[kept++] = bar;
    }
    row->count = kept;
}

void tt_lanes_start_at(struct tt_lanes *lanes, int64_t ts)
{
    for (size_t i = 0; i < lanes->all.count; i++) {
        struct tt_lane *lane = &lanes->all.items[i];
        for (size_t row = 0; row < lane->rows.count; row++)
            start_row_at(&lane->rows.items[row], ts);
        while (lane->rows.count && !TT_LAST(&lane->rows).count)
            free(lane->rows.items[--lane->rows.count].items);
    }
    tt_lanes_remove_empty(lanes);
}

void tt_lanes_clear(struct tt_lanes *lanes, size_t lane)
{
    struct tt_lane *cleared = &lanes->all.items[lane];
    for (; cleared->rows.count; cleared->rows.count--) {
        lanes->spent -= TT_MAX(TT_LAST(&cleared->rows).count, 1) - 1;
        free(TT_LAST(&cleared->rows).items);
    }
}

void tt_lanes_remove_empty(struct tt_lanes *lanes)
{
    size_t kept = 0;
    for (size_t i = 0; i < lanes->all.count; i++) {
        if (lanes->all.items[i].rows.count)
            lanes->all.items[kept++] = lanes->all.items[i];
        else
            free(lanes->all.items[i].rows.items);
    }
    lanes->all.count = kept;
}

void tt_lanes_release(struct tt_lanes *lanes)
{
    for (size_t i = 0; i < lanes->all.count; i++)
        tt_lanes_clear(lanes, i);
    tt_lanes_remove_empty(lanes);
    free(lanes->all.items);
    *lanes = (struct tt_lanes){0};
}
