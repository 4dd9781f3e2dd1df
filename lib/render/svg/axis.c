#include "render/svg/axis.h"

#include <inttypes.h>
#include <math.h>

/* chart.js draws the axis again after a zoom, by the same rules. */
enum { CLOSEST_TICKS_PX = 90, LABEL_ROOM_PX = 50 };

/* The least of 1, 2, 5, 10, 20... that keeps ticks apart. */
static int64_t choose_step(const struct tt_page *page)
{
    double least = (double)page->whole * CLOSEST_TICKS_PX / tt_look_inner_px(&page->look);
    int64_t step = 1;
    for (int i = 0; (double)step < least && step < INT64_MAX / 5; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    return step;
}

/* In the unit that suits `last`, with as many decimals as `step` needs. */
static void write_time(struct tt_output *out, int64_t ns, int64_t step, int64_t last)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    int64_t unit_ns = 1;
    for (; unit + 1 < TT_COUNT(units) && last / unit_ns >= 1000; unit++)
        unit_ns *= 1000;
    int decimals = 0;
    for (int64_t digit = unit_ns; digit > step; digit /= 10)
        decimals++;
    tt_write_format(out, "%.*f %s", decimals, (double)ns / (double)unit_ns, units[unit]);
}

void tt_write_axis(const struct tt_page *page, int64_t origin, size_t bottom)
{
    int64_t step = choose_step(page), last = tt_add(origin, page->whole);
    int64_t first = (step - origin % step) % step;
    size_t top = tt_page_body_y(page);

    tt_write_text(page->out, "<path id=\"grid\" " TT_SVG_RULE " d=\"");
    for (int64_t at = first; at <= page->whole && at < INT64_MAX; at = tt_add(at, step))
        tt_write_format(page->out, "M%.1f %zuV%zu", tt_page_x(page, at), top, bottom);
    tt_write_format(page->out,
                    "\"/>\n<g id=\"axis\" data-origin=\"%" PRId64 "\" " TT_SVG_FAINT
                    " font-size=\"11\" transform=\"translate(4 %zu)\">\n",
                    origin, top + 12);
    for (int64_t at = first; at < page->whole; at = tt_add(at, step)) {
        if (tt_page_x(page, at) + LABEL_ROOM_PX > (double)page->look.width_px)
            break;
        tt_write_format(page->out, "<text x=\"%.1f\">", tt_page_x(page, at));
        write_time(page->out, tt_add(origin, at), step, last);
        tt_write_text(page->out, "</text>\n");
    }
    tt_write_text(page->out, "</g>\n");
}

void tt_begin_heading(const struct tt_page *page, size_t y, struct tt_str title)
{
    enum { LONGEST_TITLE = 100 };
    tt_write_format(page->out,
                    "<path " TT_SVG_RULE
                    " d=\"M%d %zu.5h%.0f\"/><text x=\"%d\" y=\"%zu\" " TT_SVG_FAINT
                    "><tspan " TT_SVG_INK " font-weight=\"bold\">",
                    TT_MARGIN_PX, y, tt_look_inner_px(&page->look), TT_MARGIN_PX + 4, y + 16);
    tt_write_fitted_xml(page->out, title, LONGEST_TITLE);
    tt_write_text(page->out, "</tspan>");
}

const char *tt_clip_mark(struct tt_interval whole, struct tt_interval shown)
{
    static const char *const marks[2][2] = {{NULL, "→"}, {"←", "↔"}};
    return marks[whole.start < shown.start][whole.end > shown.end];
}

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
