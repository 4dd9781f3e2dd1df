/* A chart's time axis, and what every lane along it may have: a heading, a plot, clipped boxes. */
#ifndef TT_RENDER_SVG_AXIS_H
#define TT_RENDER_SVG_AXIS_H

#include "analyze/chart/counter_plot.h"
#include "render/svg/page.h"

enum { TT_AXIS_PX = 20, TT_HEADING_PX = 22, TT_PLOT_PX = 32, TT_LANE_GAP_PX = 6 };

/* Draws round times at the top of the body, and a rule down from each to `bottom`. `origin` is the
 * time at the left margin, from the trace's start. */
void tt_write_axis(const struct tt_page *page, int64_t origin, size_t bottom);

/* Draws a rule and a title. The caller writes the details, and ends the <text>. */
void tt_begin_heading(const struct tt_page *page, size_t y, struct tt_str title);

/* An arrow for the ends at which `whole` reaches beyond what is `shown`, or NULL. */
const char *tt_clip_mark(struct tt_interval whole, struct tt_interval shown);

/* Draws a counter from a baseline of 0. `start` is the time at the left margin. */
void tt_write_plot(const struct tt_page *page, const struct tt_plot *plot, int64_t start,
                   size_t top);

#endif
