#include "render/svg/plot.h"

#include <math.h>

/* Halved, so that no difference overflows. */
static double y_of(const struct tt_plot *plot, double value)
{
    double low = fmin(plot->min, 0) / 2, high = fmax(plot->max, 0) / 2;
    return high > low ? (high - value / 2) / (high - low) * TT_PLOT_PX : TT_PLOT_PX;
}

/* An inner <svg> clips the plot, and its viewBox is all that a zoom has to change. */
void tt_write_plot(const struct tt_page *page, const struct tt_plot *plot, int64_t start,
                   size_t top)
{
    double width = tt_look_inner_px(&page->look);
    tt_write_format(page->out,
                    "<svg class=\"plot\" x=\"%d\" y=\"%zu\" width=\"%.0f\" height=\"%d\" "
                    "viewBox=\"0 0 %.0f %d\" preserveAspectRatio=\"none\"><path fill=\"#62a3e6\" "
                    "fill-opacity=\".35\" stroke=\"#3b82cf\" "
                    "vector-effect=\"non-scaling-stroke\" d=\"",
                    TT_MARGIN_PX, top, width, TT_PLOT_PX, width, TT_PLOT_PX);
    for (size_t i = 0; i < plot->points.count; i++) {
        struct tt_plot_point point = plot->points.items[i];
        double x = tt_page_x(page, tt_subtract(point.ts, start)) - TT_MARGIN_PX;
        if (i == 0)
            tt_write_format(page->out, "M%.2f %.1f", x, y_of(plot, 0));
        tt_write_format(page->out, "H%.2fV%.1f", x, y_of(plot, point.value));
    }
    tt_write_format(page->out, "H%.0fV%.1f\"/></svg>\n", width + 1, y_of(plot, 0));
}
