/* Draws a counter as a small plot, under a chart's lanes. */
#ifndef TT_RENDER_SVG_PLOT_H
#define TT_RENDER_SVG_PLOT_H

#include "analyze/chart/counter_plot.h"
#include "render/svg/page.h"

enum { TT_PLOT_PX = 32 };

/* `start` is the time at the left margin, and `top` the plot's top. Its baseline is 0. */
void tt_write_plot(const struct tt_page *page, const struct tt_plot *plot, int64_t start,
                   size_t top);

#endif
