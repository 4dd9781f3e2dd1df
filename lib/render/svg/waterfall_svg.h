/* Draws the requests at the top of a chart. waterfall.js reads their attributes. */
#ifndef TT_RENDER_SVG_WATERFALL_SVG_H
#define TT_RENDER_SVG_WATERFALL_SVG_H

#include "analyze/chart/flame_chart.h"
#include "render/svg/page.h"

struct tt_chart_page {
    struct tt_page page;
    const struct tt_trace *trace;
    const struct tt_chart *chart;
};

/* The height of it all, which is 0 without requests. */
size_t tt_waterfall_px(const struct tt_waterfall *waterfall);

/* `top` is that of the whole waterfall in each of these. The boxes go among the page's boxes, and
 * the text outside them. */
void tt_write_waterfall_heading(const struct tt_chart_page *drawing, size_t top);
void tt_write_request_rows(const struct tt_chart_page *drawing, size_t top);
void tt_write_other_requests(const struct tt_chart_page *drawing, size_t top);
void tt_write_other_requests_plot(const struct tt_chart_page *drawing, size_t top);

#endif
