/* A chart's time axis, and the plots of counters along it. */
#ifndef TT_RENDER_SVG_AXIS_H
#define TT_RENDER_SVG_AXIS_H

#include "analyze/chart/counter_plot.h"
#include "render/svg/page.h"

enum { TT_AXIS_PX = 20, TT_PLOT_PX = 32 };

/* Draws round times at the top of the body, and a rule down from each to `bottom`. `origin` is the
 * time at the left margin, from the trace's start. */
void tt_write_axis(const struct tt_page *page, int64_t origin, size_t bottom);

/* Draws a counter from a baseline of 0. `start` is the time at the left margin. */
void tt_write_plot(const struct tt_page *page, const struct tt_plot *plot, int64_t start,
                   size_t top);

#endif
