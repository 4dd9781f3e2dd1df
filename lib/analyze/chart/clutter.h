/* Takes out of a chart what would only be in the way, and counts it in `omitted`. */
#ifndef TT_ANALYZE_CHART_CLUTTER_H
#define TT_ANALYZE_CHART_CLUTTER_H

#include "analyze/chart/flame_chart.h"

/* A thread is quiet if it does under a hundredth of the busiest one's work, and is no main thread.
 * A few of those do no harm, and stay. All lanes so far must be threads', the busiest first. */
void tt_omit_quiet_threads(struct tt_chart *chart);

/* Starts the chart where its threads, requests or user timings do, if that saves a tenth of its
 * width. False when memory runs out. */
bool tt_omit_lead_in(struct tt_chart *chart, const struct tt_trace *trace);

/* Those that are a runtime's bookkeeping, repeat the waterfall, or hold only slivers and slices as
 * wide as the chart. If there is nothing but async lanes, they all stay. */
void tt_omit_async_lanes(struct tt_chart *chart, const struct tt_trace *trace);

/* Whether a counter that is constant, repeats one of the chart's, or comes after many, should be
 * left out. */
bool tt_is_needless_plot(const struct tt_chart *chart, const struct tt_plot *plot);

#endif
