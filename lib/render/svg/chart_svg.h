/* Draws a flame chart. */
#ifndef TT_RENDER_SVG_CHART_SVG_H
#define TT_RENDER_SVG_CHART_SVG_H

#include "analyze/chart/flame_chart.h"
#include "render/svg/page.h"

void tt_write_chart(struct tt_output *out, const struct tt_look *look, const struct tt_trace *trace,
                    const struct tt_chart *chart);

#endif
