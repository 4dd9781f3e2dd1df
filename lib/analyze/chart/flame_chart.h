/* What a flame chart shows of a selection: lanes of bars, and plots of counters. */
#ifndef TT_ANALYZE_CHART_FLAME_CHART_H
#define TT_ANALYZE_CHART_FLAME_CHART_H

#include "analyze/chart/counter_plot.h"
#include "analyze/chart/lanes.h"

struct tt_chart_limits {
    size_t bars;       /* beyond this many, the smallest are merged */
    size_t async_rows; /* see struct tt_packing; 0 for no limit */
    bool all_tracks;   /* keep the quiet threads, and all counters */
};

struct tt_chart {
    struct tt_interval interval; /* the window or, with none, all that is shown */
    struct tt_lanes lanes; /* user timings, main threads, other threads by work, async tracks */
    TT_VECTOR(struct tt_plot) plots;

    /* What is left out. A thread is quiet if it does under a hundredth of the busiest one's work,
     * and is no main thread; a few of those do no harm, and stay. */
    size_t quiet_threads, surplus_plots;
};

/* Release `chart` even if this fails. */
bool tt_chart(const struct tt_selection *selection, struct tt_chart_limits limits,
              struct tt_chart *chart);
void tt_chart_release(struct tt_chart *chart);

#endif
