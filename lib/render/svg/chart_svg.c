#include "render/svg/chart_svg.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "io/escape.h"
#include "render/svg/axis.h"
#include "render/svg/box.h"
#include "render/units.h"

enum { HEADING_PX = 22, LANE_GAP_PX = 6 };

/* A merged bar is paler the more of its interval is empty, up to this limit. */
static const double palest = 0.6;
static const double unfinished_paleness = 0.4;

static const struct tt_fill long_task_fill = {"url(#long-task)"};
static const char long_task_pattern[] =
    "<pattern id=\"long-task\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\" "
    "patternTransform=\"rotate(45)\"><path d=\"M0 0h8v8H0z\" fill=\"#ffd9d4\"/>"
    "<path d=\"M0 0h3v8H0z\" fill=\"#fa8578\"/></pattern>\n";

struct drawing {
    struct tt_page page;
    const struct tt_trace *trace;
    const struct tt_chart *chart;
};

static void mark_kinds(const struct tt_trace *trace, const tt_bars *row, bool present[TT_KINDS])
{
    for (size_t i = 0; i < row->count; i++)
        present[trace->frames.items[row->items[i].frame].kind] = true;
}

static struct tt_legend legend_of(const struct tt_look *look, const struct tt_trace *trace,
                                  const struct tt_lanes *lanes)
{
    bool present[TT_KINDS] = {0}, has_long_tasks = false;
    for (size_t i = 0; i < lanes->all.count; i++) {
        const struct tt_lane *lane = &lanes->all.items[i];
        has_long_tasks |= lane->long_tasks > 0;
        for (size_t row = 0; row < lane->rows.count; row++)
            mark_kinds(trace, &lane->rows.items[row], present);
    }
    struct tt_legend legend = tt_legend_of_kinds(look->palette, present);
    if (has_long_tasks)
        legend.entries[legend.count++] = (struct tt_legend_entry){"long task", long_task_fill};
    return legend;
}

static void write_tooltip(const struct drawing *drawing, const struct tt_bar *bar)
{
    const struct tt_page *page = &drawing->page;
    const struct tt_trace *trace = drawing->trace;
    struct tt_digits digits;
    tt_write_text(page->out, "\nat ");
    tt_write(page->out,
             tt_milliseconds_text(tt_subtract(bar->interval.start, trace->start), &digits));
    tt_write_text(page->out, bar->is_long_task ? ", a long task" : "");
    tt_write_text(page->out, bar->unfinished ? ", never ended" : "");
    if (bar->count > 1) {
        tt_box_amount(page, "together", bar->total, "ns");
    } else if (!bar->is_instant) {
        tt_box_amount(page, "total", bar->total, "ns");
        tt_box_amount(page, "self", bar->self, "ns");
    }
    const struct tt_track *track = &trace->tracks.items[bar->track];
    if (track->type == TT_TRACK_ASYNC && track->name &&
        track->name != trace->frames.items[bar->frame].name) {
        tt_write_text(page->out, "\non ");
        tt_write_xml(page->out, tt_trace_text(trace, track->name));
    }
    tt_box_origin(page, trace, bar->frame);
}

static void write_bar(const struct drawing *drawing, const struct tt_bar *bar, size_t y)
{
    const struct tt_page *page = &drawing->page;
    struct tt_box box = {
        .start = tt_subtract(bar->interval.start, drawing->chart->interval.start),
        .size = tt_subtract(bar->interval.end, bar->interval.start),
        .y = y,
        .name = tt_frame_name(drawing->trace, bar->frame),
        .is_merged = bar->count > 1,
        .paleness = bar->unfinished ? unfinished_paleness : 0,
    };
    enum tt_kind kind = drawing->trace->frames.items[bar->frame].kind;
    box.fill =
        bar->is_long_task ? long_task_fill : tt_frame_fill(page->look.palette, kind, box.name);
    char merged_name[512];
    if (box.is_merged) {
        struct tt_str head = tt_plain_head(box.name, 100);
        snprintf(merged_name, sizeof merged_name, "%.*s and %" PRId64 " more", TT_STR_ARGS(head),
                 bar->count - 1);
        box.name = tt_str_of(merged_name);
        box.paleness = fmin(1 - tt_share(bar->total, box.size), palest);
    }
    tt_box_begin(page, &box);
    write_tooltip(drawing, bar);
    tt_box_end(page, &box);
}

static size_t lane_px(const struct tt_page *page, const struct tt_lane *lane)
{
    return HEADING_PX + lane->rows.count * page->look.row_px + LANE_GAP_PX;
}

static void write_bars(const struct drawing *drawing, size_t y)
{
    const struct tt_page *page = &drawing->page;
    const struct tt_lanes *lanes = &drawing->chart->lanes;
    tt_boxes_begin(page);
    for (size_t i = 0; i < lanes->all.count; y += lane_px(page, &lanes->all.items[i++])) {
        for (size_t row = 0; row < lanes->all.items[i].rows.count; row++) {
            const tt_bars *bars = &lanes->all.items[i].rows.items[row];
            for (size_t k = 0; k < bars->count; k++)
                write_bar(drawing, &bars->items[k], y + HEADING_PX + row * page->look.row_px);
        }
    }
    tt_boxes_end(page);
}

/* The caller writes the details, and ends the heading. */
static void begin_heading(const struct drawing *drawing, size_t y, uint32_t title)
{
    enum { LONGEST_TITLE = 100 };
    const struct tt_page *page = &drawing->page;
    tt_write_format(page->out,
                    "<path " TT_SVG_RULE
                    " d=\"M%d %zu.5h%.0f\"/><text x=\"%d\" y=\"%zu\" " TT_SVG_FAINT
                    "><tspan " TT_SVG_INK " font-weight=\"bold\">",
                    TT_MARGIN_PX, y, tt_look_inner_px(&page->look), TT_MARGIN_PX + 4, y + 16);
    tt_write_fitted_xml(page->out, tt_trace_text(drawing->trace, title), LONGEST_TITLE);
    tt_write_text(page->out, "</tspan>");
}

static void write_lane_heading(const struct drawing *drawing, const struct tt_lane *lane, size_t y)
{
    struct tt_output *out = drawing->page.out;
    begin_heading(drawing, y, lane->title);
    if (lane->busy) {
        struct tt_digits digits;
        tt_write_text(out, " · busy ");
        tt_write(out, tt_duration_text(lane->busy, &digits));
    }
    if (lane->long_tasks)
        tt_write_format(out, " · %" PRId64 " long task%s", lane->long_tasks,
                        lane->long_tasks == 1 ? "" : "s");
    if (lane->crowded)
        tt_write_format(out, " · %" PRId64 " more share the last row; see --async-rows",
                        lane->crowded);
    tt_write_text(out, "</text>\n");
}

/* A constant counter gets a heading and no plot. */
static size_t counter_px(const struct tt_plot *plot)
{
    return HEADING_PX + (plot->max > plot->min ? TT_PLOT_PX + LANE_GAP_PX : 0);
}

static void write_counter(const struct drawing *drawing, const struct tt_plot *plot, size_t y)
{
    begin_heading(drawing, y, plot->title);
    tt_write_format(drawing->page.out, " · %.12g", plot->min);
    if (plot->max > plot->min)
        tt_write_format(drawing->page.out, " to %.12g", plot->max);
    tt_write_text(drawing->page.out, "</text>\n");
    if (plot->max > plot->min)
        tt_write_plot(&drawing->page, plot, drawing->chart->interval.start, y + HEADING_PX);
}

/* Returns the height used. */
static size_t write_omitted_note(const struct tt_page *page, size_t y, const char *what,
                                 size_t count)
{
    if (!count)
        return 0;
    char note[96];
    snprintf(note, sizeof note, "%zu %s%s not shown; --all-tracks shows all.", count, what,
             count == 1 ? " is" : "s are");
    tt_page_note(page, y, TT_SVG_FAINT, tt_str_of(note));
    return TT_TEXT_LINE_PX;
}

static void write_body(const struct drawing *drawing)
{
    const struct tt_page *page = &drawing->page;
    const struct tt_chart *chart = drawing->chart;
    size_t tracks_px = TT_AXIS_PX;
    for (size_t i = 0; i < chart->plots.count; i++)
        tracks_px += counter_px(&chart->plots.items[i]);
    for (size_t i = 0; i < chart->lanes.all.count; i++)
        tracks_px += lane_px(page, &chart->lanes.all.items[i]);
    size_t notes = (size_t)(chart->quiet_threads > 0) + (chart->surplus_plots > 0);

    tt_page_begin(page, tracks_px + notes * TT_TEXT_LINE_PX);
    tt_write_text(page->out, long_task_pattern);
    tt_write_axis(page, tt_subtract(chart->interval.start, drawing->trace->start),
                  tt_page_body_y(page) + tracks_px);
    size_t y = tt_page_body_y(page) + TT_AXIS_PX;
    write_bars(drawing, y);
    for (size_t i = 0; i < chart->lanes.all.count; y += lane_px(page, &chart->lanes.all.items[i++]))
        write_lane_heading(drawing, &chart->lanes.all.items[i], y);
    for (size_t i = 0; i < chart->plots.count; y += counter_px(&chart->plots.items[i++]))
        write_counter(drawing, &chart->plots.items[i], y);
    y += write_omitted_note(page, y, "quiet thread", chart->quiet_threads);
    write_omitted_note(page, y, "more counter", chart->surplus_plots);
    tt_page_end(page, TT_SCRIPT_CHART);
}

void tt_write_chart(struct tt_output *out, const struct tt_look *look, const struct tt_trace *trace,
                    const struct tt_chart *chart)
{
    if (!chart->lanes.all.count && !chart->plots.count) {
        tt_page_empty(out, look);
        return;
    }
    int64_t whole = TT_MAX(tt_subtract(chart->interval.end, chart->interval.start), 1);
    struct tt_page page = {out, *look, legend_of(look, trace, &chart->lanes), whole};
    write_body(&(struct drawing){page, trace, chart});
}
