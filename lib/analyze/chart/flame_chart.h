/* What a flame chart shows of a selection: requests, lanes of bars, and plots of counters. */
#ifndef TT_ANALYZE_CHART_FLAME_CHART_H
#define TT_ANALYZE_CHART_FLAME_CHART_H

#include "analyze/chart/lanes.h"
#include "analyze/chart/waterfall.h"

struct tt_chart_limits {
    size_t bars;         /* beyond this many, the smallest are merged */
    size_t async_rows;   /* see struct tt_packing; 0 for no limit */
    size_t request_rows; /* see tt_choose_requests() */
    bool all_tracks;     /* keep what chart/clutter.h would leave out */
};

struct tt_chart {
    struct tt_interval interval; /* the window or, with none, all that is shown */
    struct tt_waterfall waterfall;
    struct tt_lanes lanes; /* user timings, main threads, other threads by work, async tracks */
    TT_VECTOR(struct tt_plot) plots;
    size_t stride; /* if over 1, some thread is drawn from one sample in this many */

    struct {
        size_t threads, async_lanes, plots;
        int64_t lead_in;
    } omitted;
};

static inline bool tt_chart_is_empty(const struct tt_chart *chart)
{
    return !chart->waterfall.rows.count && !chart->lanes.all.count && !chart->plots.count;
}

/* The trace must have been read with `requests` among its needs. Release `chart` even if this
 * fails. */
bool tt_chart(const struct tt_selection *selection, struct tt_chart_limits limits,
              struct tt_chart *chart);
void tt_chart_release(struct tt_chart *chart);

#endif
