#include "render/svg/chart_svg.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "io/escape.h"
#include "render/svg/axis.h"
#include "render/svg/box.h"
#include "render/svg/waterfall_svg.h"
#include "render/units.h"

/* A merged bar is paler the more of its interval is empty, up to this limit. */
static const double palest = 0.6;
static const double unfinished_paleness = 0.4;

static const struct tt_fill long_task_fill = {"url(#long-task)"};
static const char long_task_pattern[] =
    "<pattern id=\"long-task\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\" "
    "patternTransform=\"rotate(45)\"><path d=\"M0 0h8v8H0z\" fill=\"#ffd9d4\"/>"
    "<path d=\"M0 0h3v8H0z\" fill=\"#fa8578\"/></pattern>\n";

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

static void write_tooltip(const struct tt_chart_page *drawing, const struct tt_bar *bar)
{
    const struct tt_page *page = &drawing->page;
    const struct tt_trace *trace = drawing->trace;
    struct tt_digits digits;
    tt_write_text(page->out, "\nat ");
    tt_write(page->out, tt_milliseconds_text(tt_subtract(bar->whole.start, trace->start), &digits));
    tt_write_text(page->out, bar->is_long_task ? ", a long task" : "");
    tt_write_text(page->out, bar->unfinished ? ", never ended" : "");
    if (bar->count > 1) { /* with no share of the width, since they may overlap */
        tt_write_text(page->out, "\ntogether ");
        tt_write(page->out, tt_duration_text(bar->total, &digits));
    } else if (tt_clip_mark(bar->whole, bar->interval)) {
        tt_write_text(page->out, "\ntotal ");
        tt_write(page->out,
                 tt_duration_text(tt_subtract(bar->whole.end, bar->whole.start), &digits));
        tt_box_amount(page, "clipped to", tt_subtract(bar->interval.end, bar->interval.start),
                      "ns");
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

static void write_bar(const struct tt_chart_page *drawing, const struct tt_bar *bar, size_t y)
{
    const struct tt_page *page = &drawing->page;
    struct tt_box box = {
        .start = tt_subtract(bar->interval.start, drawing->chart->interval.start),
        .size = tt_subtract(bar->interval.end, bar->interval.start),
        .y = y,
        .name = tt_frame_name(drawing->trace, bar->frame),
        .is_merged = bar->count > 1,
        .note = tt_clip_mark(bar->whole, bar->interval),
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
    return TT_HEADING_PX + lane->rows.count * page->look.row_px + TT_LANE_GAP_PX;
}

/* waterfall.js finds a request's thread by these attributes. */
static void write_lane(const struct tt_chart_page *drawing, const struct tt_lane *lane, size_t y)
{
    const struct tt_page *page = &drawing->page;
    tt_write_format(page->out, "<g class=\"lane\" data-thread=\"%" PRIu32 "\" data-y=\"%zu\">\n",
                    lane->thread, y);
    for (size_t row = 0; row < lane->rows.count; row++)
        for (size_t i = 0; i < lane->rows.items[row].count; i++)
            write_bar(drawing, &lane->rows.items[row].items[i], y + row * page->look.row_px);
    tt_write_text(page->out, "</g>\n");
}

static void write_lane_heading(const struct tt_chart_page *drawing, const struct tt_lane *lane,
                               size_t y)
{
    struct tt_output *out = drawing->page.out;
    tt_begin_heading(&drawing->page, y, tt_trace_text(drawing->trace, lane->title));
    if (lane->busy) {
        struct tt_digits digits;
        tt_write_text(out, " · busy ");
        tt_write(out, tt_duration_text(lane->busy, &digits));
    }
    if (lane->long_tasks)
        tt_write_format(out, " · %" PRId64 " long task%s", lane->long_tasks,
                        TT_PLURAL(lane->long_tasks));
    if (lane->crowded)
        tt_write_format(out, " · %" PRId64 " more share the last row; see --async-rows",
                        lane->crowded);
    tt_write_text(out, "</text>\n");
}

/* A constant counter gets a heading and no plot. */
static size_t counter_px(const struct tt_plot *plot)
{
    return TT_HEADING_PX + (plot->max > plot->min ? TT_PLOT_PX + TT_LANE_GAP_PX : 0);
}

static void write_counter(const struct tt_chart_page *drawing, const struct tt_plot *plot, size_t y)
{
    tt_begin_heading(&drawing->page, y, tt_trace_text(drawing->trace, plot->title));
    tt_write_format(drawing->page.out, " · %.12g", plot->min);
    if (plot->max > plot->min)
        tt_write_format(drawing->page.out, " to %.12g", plot->max);
    tt_write_text(drawing->page.out, "</text>\n");
    if (plot->max > plot->min)
        tt_write_plot(&drawing->page, plot, drawing->chart->interval.start, y + TT_HEADING_PX);
}

/* Empty if nothing is left out. */
static void describe_omissions(const struct tt_chart *chart, char *note, size_t size)
{
    const size_t counts[] = {chart->omitted.threads, chart->omitted.async_lanes,
                             chart->omitted.plots};
    static const char *const names[] = {"quiet thread", "async lane", "counter"};
    struct tt_digits digits;
    struct tt_str lead_in = tt_duration_text(chart->omitted.lead_in, &digits);
    int len = chart->omitted.lead_in
                  ? snprintf(note, size, "Left out: the first %.*s", TT_STR_ARGS(lead_in))
                  : 0;
    for (size_t i = 0; i < TT_COUNT(counts); i++)
        if (counts[i])
            len += snprintf(note + len, size - (size_t)len, "%s%zu %s%s",
                            len ? ", " : "Left out: ", counts[i], names[i], TT_PLURAL(counts[i]));
    snprintf(note + len, size - (size_t)len, "%s", len ? ". --all-tracks shows all." : "");
}

static void write_boxes(const struct tt_chart_page *drawing, size_t top)
{
    const struct tt_page *page = &drawing->page;
    const struct tt_lanes *lanes = &drawing->chart->lanes;
    tt_boxes_begin(page);
    tt_write_request_rows(drawing, top);
    tt_write_other_requests(drawing, top);
    size_t y = top + tt_waterfall_px(&drawing->chart->waterfall);
    for (size_t i = 0; i < lanes->all.count; y += lane_px(page, &lanes->all.items[i++]))
        write_lane(drawing, &lanes->all.items[i], y + TT_HEADING_PX);
    tt_boxes_end(page);
}

static void write_headings(const struct tt_chart_page *drawing, size_t top, const char *note)
{
    const struct tt_page *page = &drawing->page;
    const struct tt_chart *chart = drawing->chart;
    if (chart->waterfall.rows.count)
        tt_write_waterfall_heading(drawing, top);
    tt_write_text(page->out, "<g class=\"tracks\">\n");
    tt_write_other_requests_plot(drawing, top);
    size_t y = top + tt_waterfall_px(&chart->waterfall);
    for (size_t i = 0; i < chart->lanes.all.count; y += lane_px(page, &chart->lanes.all.items[i++]))
        write_lane_heading(drawing, &chart->lanes.all.items[i], y);
    for (size_t i = 0; i < chart->plots.count; y += counter_px(&chart->plots.items[i++]))
        write_counter(drawing, &chart->plots.items[i], y);
    if (*note)
        tt_page_note(page, y, TT_SVG_FAINT, tt_str_of(note));
    tt_write_text(page->out, "</g>\n");
}

static void write_body(const struct tt_chart_page *drawing)
{
    const struct tt_page *page = &drawing->page;
    const struct tt_chart *chart = drawing->chart;
    size_t tracks_px = TT_AXIS_PX + tt_waterfall_px(&chart->waterfall);
    for (size_t i = 0; i < chart->plots.count; i++)
        tracks_px += counter_px(&chart->plots.items[i]);
    for (size_t i = 0; i < chart->lanes.all.count; i++)
        tracks_px += lane_px(page, &chart->lanes.all.items[i]);
    char note[256];
    describe_omissions(chart, note, sizeof note);

    tt_page_begin(page, tracks_px + (*note ? TT_TEXT_LINE_PX : 0));
    tt_write_text(page->out, long_task_pattern);
    tt_write_axis(page, tt_subtract(chart->interval.start, drawing->trace->start),
                  tt_page_body_y(page) + tracks_px);
    write_boxes(drawing, tt_page_body_y(page) + TT_AXIS_PX);
    write_headings(drawing, tt_page_body_y(page) + TT_AXIS_PX, note);
    tt_page_end(page, chart->waterfall.rows.count ? TT_SCRIPT_WATERFALL : TT_SCRIPT_CHART);
}

void tt_write_chart(struct tt_output *out, const struct tt_look *look, const struct tt_trace *trace,
                    const struct tt_chart *chart)
{
    if (tt_chart_is_empty(chart)) {
        tt_page_empty(out, look);
        return;
    }
    int64_t whole = TT_MAX(tt_subtract(chart->interval.end, chart->interval.start), 1);
    struct tt_page page = {out, *look, legend_of(look, trace, &chart->lanes), whole};
    write_body(&(struct tt_chart_page){page, trace, chart});
}
