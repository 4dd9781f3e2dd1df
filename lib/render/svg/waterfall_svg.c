#include "render/svg/waterfall_svg.h"

#include <inttypes.h>
#include <math.h>

#include "io/escape.h"
#include "render/svg/axis.h"
#include "render/svg/box.h"
#include "render/svg/request_words.h"

/* A row is a pale band with the label in it, and the phases along its foot. */
enum { ROW_PX = 22, PHASE_PX = 8, LABEL_BASELINE_PX = 11, LINE_PX = 17, STRIP_PX = 12 };

/* A phase shorter than this part of its request shows at no zoom that has the whole request. */
enum { THINNEST_PHASE_RATIO = 2000, DEEPEST_INDENT = 8 };

/* Legible on both themes' paper. */
#define FAILURE_INK "fill=\"#dc3d43\""

static const double label_column_px = 6.71, band_paleness = 0.82, other_paleness = 0.55;
static const struct tt_fill band_fill = {"#8c959f"}, failure_fill = {"#e5484d"};
static const struct tt_fill part_fills[TT_ACTIVITY_PARTS] = {
    [TT_REQUEST_CPU] = {"#f08c2e"},    [TT_REQUEST_QUEUE] = {"#c2418f"},
    [TT_REQUEST_FETCH] = {"#3b82e0"},  [TT_REQUEST_TIMER] = {"#7ccb8f"},
    [TT_REQUEST_IO] = {"#14857c"},     [TT_REQUEST_SPAN] = {"#e3c64a"},
    [TT_REQUEST_UNKNOWN] = {"#a8afb7"}};

static size_t heading_px(const struct tt_waterfall *waterfall)
{
    size_t parts[TT_ACTIVITY_PARTS];
    size_t lines = waterfall->slowest ? 2 + tt_large_parts(waterfall->slowest, parts) : 1;
    return TT_HEADING_PX + lines * LINE_PX + TT_LANE_GAP_PX;
}

static size_t rows_end_px(const struct tt_waterfall *waterfall)
{
    return heading_px(waterfall) + waterfall->rows.count * ROW_PX + TT_LANE_GAP_PX;
}

static size_t plot_px(const struct tt_waterfall *waterfall)
{
    return waterfall->in_flight.points.count ? TT_PLOT_PX + 2 : 0;
}

size_t tt_waterfall_px(const struct tt_waterfall *waterfall)
{
    size_t others_px = TT_HEADING_PX + plot_px(waterfall) + STRIP_PX + TT_LANE_GAP_PX;
    return waterfall->rows.count ? rows_end_px(waterfall) + (waterfall->other_count ? others_px : 0)
                                 : 0;
}

static void begin_line(struct tt_output *out, size_t y)
{
    tt_write_format(out, "<text x=\"%d\" y=\"%zu\" " TT_SVG_INK ">", TT_MARGIN_PX + 4, y + 12);
}

static void write_swatch(struct tt_output *out, enum tt_request_part part, bool is_first)
{
    tt_write_format(out, "<tspan dx=\"%d\" fill=\"%s\">■</tspan> ", is_first ? 0 : 12,
                    part_fills[part].text);
}

static void write_legend(struct tt_output *out, const struct tt_waterfall *waterfall, size_t y)
{
    size_t written = 0;
    begin_line(out, y);
    for (enum tt_request_part part = 0; part < TT_ACTIVITY_PARTS; part++) {
        size_t i = 0;
        while (i < waterfall->rows.count && !waterfall->rows.items[i].parts[part])
            i++;
        if (i < waterfall->rows.count) {
            write_swatch(out, part, !written++);
            tt_write_text(out, tt_part_caption(part));
        }
    }
    tt_write_text(out, "</text>\n");
}

static void write_slowest(const struct tt_chart_page *drawing, const struct tt_request_row *row,
                          size_t y)
{
    struct tt_output *out = drawing->page.out;
    struct tt_phrase phrase = tt_request_headline(drawing->trace, &row->request);
    begin_line(out, y);
    tt_write_text(out, "The slowest: <tspan font-weight=\"bold\">");
    tt_write_xml(out, tt_phrase_text(&phrase));
    tt_write_text(out, "</tspan></text>\n");
    size_t parts[TT_ACTIVITY_PARTS];
    for (size_t i = 0, count = tt_large_parts(row, parts); i < count; i++) {
        enum tt_request_part part = (enum tt_request_part)parts[i];
        phrase = tt_row_part_phrase(drawing->trace, row, part);
        begin_line(out, y += LINE_PX);
        write_swatch(out, part, false);
        tt_write_xml(out, tt_phrase_text(&phrase));
        tt_write_text(out, "</text>\n");
    }
}

void tt_write_waterfall_heading(const struct tt_chart_page *drawing, size_t top)
{
    const struct tt_waterfall *waterfall = &drawing->chart->waterfall;
    struct tt_output *out = drawing->page.out;
    tt_begin_heading(&drawing->page, top, tt_str_of("Requests"));
    tt_write_format(out, " · %zu", waterfall->served);
    if (waterfall->failed)
        tt_write_format(out, ", of which %zu failed", waterfall->failed);
    if (waterfall->other_count)
        tt_write_text(out, waterfall->failed ? " · the slowest and the failed have rows"
                                             : " · the slowest have rows");
    tt_write_text(out, "</text>\n");
    write_legend(out, waterfall, top + TT_HEADING_PX);
    if (waterfall->slowest)
        write_slowest(drawing, waterfall->slowest, top + TT_HEADING_PX + LINE_PX);
}

/* Its size is negative if the interval lies outside the chart. */
static struct tt_box box_at(const struct tt_chart *chart, struct tt_interval interval)
{
    int64_t start = TT_MAX(interval.start, chart->interval.start);
    return (struct tt_box){tt_subtract(start, chart->interval.start),
                           tt_subtract(TT_MIN(interval.end, chart->interval.end), start),
                           .has_no_label = true};
}

static struct tt_box request_box(const struct tt_chart *chart, const struct tt_request *request,
                                 const struct tt_phrase *name)
{
    struct tt_box box = box_at(chart, tt_request_interval(request));
    box.name = tt_phrase_text(name);
    box.fill = tt_request_failed(request) ? failure_fill : band_fill;
    return box;
}

static void write_phases(const struct tt_chart_page *drawing, size_t index, size_t y)
{
    const struct tt_request_row *row = &drawing->chart->waterfall.rows.items[index];
    for (size_t i = 0; i < row->phases.count; i++) {
        const struct tt_request_phase *phase = &row->phases.items[i];
        int64_t time = tt_subtract(phase->interval.end, phase->interval.start);
        struct tt_box box = box_at(drawing->chart, phase->interval);
        if (box.size <= 0 || time < tt_request_length(&row->request) / THINNEST_PHASE_RATIO)
            continue;
        box.y = y + ROW_PX - PHASE_PX;
        box.height_px = PHASE_PX;
        box.name = tt_str_of(tt_part_caption(phase->part));
        box.fill = part_fills[phase->part];
        box.request = (uint32_t)index + 1;
        struct tt_phrase phrase = tt_part_phrase(drawing->trace, phase->part, time, &phase->causes);
        tt_box_begin(&drawing->page, &box);
        tt_write_char(drawing->page.out, '\n');
        tt_write_xml(drawing->page.out, tt_str_after(tt_phrase_text(&phrase), box.name.len + 1));
        tt_box_end(&drawing->page, &box);
    }
}

/* It starts where its request does, or as far to the left as it needs to fit. */
static void write_label(const struct tt_chart_page *drawing, const struct tt_request_row *row,
                        const struct tt_box *band)
{
    const struct tt_page *page = &drawing->page;
    struct tt_phrase label = tt_row_label(drawing->trace, row);
    const char *clip = tt_clip_mark(tt_request_interval(&row->request), drawing->chart->interval);
    size_t arrows = TT_MIN(row->depth, DEEPEST_INDENT),
           marks = arrows + (arrows > 0) + (clip ? 2 : 0);
    size_t most = (size_t)(tt_look_inner_px(&page->look) / label_column_px);
    size_t columns = TT_MIN(tt_plain_width(tt_phrase_text(&label)) + marks, most);
    double last_x = (double)page->look.width_px - TT_MARGIN_PX - (double)columns * label_column_px;
    tt_write_format(page->out, "<text x=\"%.1f\" y=\"%zu\" %s%s>",
                    fmin(tt_page_x(page, band->start) + 2, last_x), band->y + LABEL_BASELINE_PX,
                    tt_request_failed(&row->request) ? FAILURE_INK : TT_SVG_INK,
                    row == drawing->chart->waterfall.slowest ? " font-weight=\"bold\"" : "");
    for (size_t i = 0; i < arrows; i++)
        tt_write_text(page->out, i + 1 < arrows ? "↳" : "↳ ");
    tt_write_fitted_xml(page->out, tt_phrase_text(&label), TT_MAX(columns, marks + 1) - marks);
    tt_write_format(page->out, "%s%s</text>", clip ? " " : "", clip ? clip : "");
}

static void write_row(const struct tt_chart_page *drawing, size_t index, size_t y)
{
    const struct tt_request_row *row = &drawing->chart->waterfall.rows.items[index];
    struct tt_output *out = drawing->page.out;
    tt_write_format(out,
                    "<g class=\"request\" data-depth=\"%" PRIu32 "\" data-thread=\"%" PRIu32
                    "\" data-turns=\"",
                    row->depth, row->thread);
    for (size_t i = 0; i < row->turns.count; i++) {
        struct tt_box turn = box_at(drawing->chart, row->turns.items[i]);
        if (turn.size > 0)
            tt_write_format(out, "%" PRId64 " %" PRId64 ",", turn.start, turn.size);
    }
    tt_write_text(out, "\">\n");
    struct tt_phrase name = tt_request_name(drawing->trace, &row->request);
    struct tt_box band = request_box(drawing->chart, &row->request, &name);
    band.y = y;
    band.height_px = ROW_PX;
    band.paleness = band_paleness;
    band.request = (uint32_t)index + 1;
    tt_box_begin(&drawing->page, &band);
    tt_write_row_lines(out, drawing->trace, row);
    tt_box_end(&drawing->page, &band);
    write_phases(drawing, index, y);
    write_label(drawing, row, &band);
    tt_write_text(out, "</g>\n");
}

void tt_write_request_rows(const struct tt_chart_page *drawing, size_t top)
{
    const struct tt_waterfall *waterfall = &drawing->chart->waterfall;
    size_t y = top + heading_px(waterfall);
    for (size_t i = 0; i < waterfall->rows.count; i++)
        write_row(drawing, i, y + i * ROW_PX);
}

void tt_write_other_requests(const struct tt_chart_page *drawing, size_t top)
{
    const struct tt_waterfall *waterfall = &drawing->chart->waterfall;
    size_t y = top + rows_end_px(waterfall) + TT_HEADING_PX + plot_px(waterfall);
    for (size_t i = 0; i < waterfall->others.count; i++) {
        const struct tt_request *request = &waterfall->others.items[i];
        struct tt_phrase name = tt_request_name(drawing->trace, request);
        struct tt_box box = request_box(drawing->chart, request, &name);
        box.y = y;
        box.height_px = STRIP_PX;
        box.paleness = other_paleness;
        tt_box_begin(&drawing->page, &box);
        tt_write_request_lines(drawing->page.out, drawing->trace, request);
        tt_box_end(&drawing->page, &box);
    }
}

void tt_write_other_requests_plot(const struct tt_chart_page *drawing, size_t top)
{
    const struct tt_waterfall *waterfall = &drawing->chart->waterfall;
    struct tt_output *out = drawing->page.out;
    if (!waterfall->other_count)
        return;
    size_t y = top + rows_end_px(waterfall);
    tt_begin_heading(&drawing->page, y, tt_str_of("Other requests and calls"));
    tt_write_format(out, " · %zu", waterfall->other_count);
    if (plot_px(waterfall))
        tt_write_format(out, " · up to %.0f request%s at once", waterfall->in_flight.max,
                        TT_PLURAL(waterfall->in_flight.max));
    if (waterfall->others.count < waterfall->other_count)
        tt_write_format(out, " · only the slowest %zu are in the strip", waterfall->others.count);
    tt_write_text(out, " · see --request-rows</text>\n");
    if (plot_px(waterfall))
        tt_write_plot(&drawing->page, &waterfall->in_flight, drawing->chart->interval.start,
                      y + TT_HEADING_PX);
}
