#include "render/svg/box.h"

#include "io/escape.h"
#include "render/units.h"

/* frames.js draws boxes again after a zoom, with the same sizes. */
enum { LABEL_INSET_PX = 3, FEWEST_COLUMNS = 3, FEWEST_MERGED_COLUMNS = 16, LARGEST_FONT_PX = 11 };
static const double gap_px = 0.5, thinnest_px = 0.5;

/* Labels are monospaced, so that they can be fitted without knowing the font. */
static const double column_em = 0.61;

static size_t font_px(const struct tt_page *page)
{
    return TT_MIN(page->look.row_px * 3 / 4, LARGEST_FONT_PX);
}

void tt_boxes_begin(const struct tt_page *page)
{
    tt_write_format(page->out,
                    "<g id=\"frames\" font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', "
                    "monospace\" font-size=\"%zu\" fill=\"#14171a\">\n",
                    font_px(page));
}

void tt_boxes_end(const struct tt_page *page)
{
    tt_write_text(page->out, "</g>\n");
}

/* With 100,000 boxes in a picture, printf() would take longer than reading the trace. */
static inline void write_integer(const struct tt_page *page, const char *before, int64_t value)
{
    tt_write_text(page->out, before);
    tt_write_integer(page->out, value);
}

static inline void write_real(const struct tt_page *page, const char *before, double value)
{
    struct tt_digits digits;
    tt_write_text(page->out, before);
    tt_write(page->out, tt_hundredths_text(value, &digits));
}

void tt_box_begin(const struct tt_page *page, const struct tt_box *box)
{
    write_integer(page, "<g class=\"frame\" data-at=\"", box->start);
    write_integer(page, " ", box->size);
    if (box->request)
        write_integer(page, "\" data-request=\"", box->request);
    if (box->has_no_label)
        tt_write_text(page->out, "\" data-label=\"none");
    if (box->note) {
        tt_write_text(page->out, "\" data-note=\"");
        tt_write_xml(page->out, tt_str_of(box->note));
    }
    tt_write_text(page->out, "\"><title>");
    tt_write_xml(page->out, box->name);
}

static size_t row_px(const struct tt_page *page, const struct tt_box *box)
{
    return box->height_px ? box->height_px : page->look.row_px;
}

/* The name gives way to the note. A note that does not fit is left out, as half of it misleads. */
static void write_label_text(struct tt_output *out, const struct tt_box *box, size_t columns)
{
    struct tt_str note = tt_str_of(box->note ? box->note : "");
    size_t note_columns = tt_plain_width(note);
    if (!note.len || note_columns > columns) {
        tt_write_fitted_xml(out, box->name, columns);
        return;
    }
    if (columns > note_columns + FEWEST_COLUMNS) {
        tt_write_fitted_xml(out, box->name, columns - note_columns - 1);
        tt_write_char(out, ' ');
    }
    tt_write_xml(out, note);
}

static void write_label(const struct tt_page *page, const struct tt_box *box, double x,
                        double width)
{
    double columns = (width - 2 * LABEL_INSET_PX) / (column_em * (double)font_px(page));
    if (box->has_no_label || columns < (box->is_merged ? FEWEST_MERGED_COLUMNS : FEWEST_COLUMNS))
        return;
    write_real(page, "<text x=\"", x + LABEL_INSET_PX);
    write_integer(page, "\" y=\"",
                  (int64_t)(box->y + (row_px(page, box) + font_px(page) * 2 / 3) / 2));
    tt_write_text(page->out, "\">");
    write_label_text(page->out, box, (size_t)columns);
    tt_write_text(page->out, "</text>");
}

void tt_box_end(const struct tt_page *page, const struct tt_box *box)
{
    double x = tt_page_x(page, box->start), width = tt_page_x(page, box->size) - TT_MARGIN_PX;
    write_real(page, "</title><rect x=\"", x);
    write_integer(page, "\" y=\"", (int64_t)box->y);
    write_real(page, "\" width=\"",
               width > 8 * gap_px ? width - gap_px : TT_MAX(width, thinnest_px));
    write_integer(page, "\" height=\"", (int64_t)row_px(page, box) - 1);
    tt_write_text(page->out, "\" fill=\"");
    tt_write_text(page->out, box->fill.text);
    if (box->paleness > 0)
        write_real(page, "\" fill-opacity=\"", 1 - box->paleness);
    tt_write_text(page->out, "\"/>");
    write_label(page, box, x, width);
    tt_write_text(page->out, "</g>\n");
}

/* A duration has its own. */
static void write_unit(struct tt_output *out, const char *unit)
{
    if (strcmp(unit, "ns") != 0) {
        tt_write_char(out, ' ');
        tt_write_xml(out, tt_str_of(unit));
    }
}

void tt_box_amount(const struct tt_page *page, const char *caption, int64_t amount,
                   const char *unit)
{
    struct tt_digits digits;
    tt_write_char(page->out, '\n');
    tt_write_text(page->out, caption);
    tt_write_char(page->out, ' ');
    tt_write(page->out, tt_amount_text(amount, unit, &digits));
    write_unit(page->out, unit);
    tt_write_text(page->out, " (");
    tt_write(page->out, tt_share_text(tt_share(amount, page->whole), &digits));
    tt_write_char(page->out, ')');
}

void tt_box_origin(const struct tt_page *page, const struct tt_trace *trace, uint32_t frame)
{
    const struct tt_frame *record = &trace->frames.items[frame];
    if (record->kind != TT_KIND_OTHER) {
        tt_write_char(page->out, '\n');
        tt_write_text(page->out, tt_kind_caption(record->kind));
    }
    if (!record->url)
        return;
    /* A data: URL holds a whole script, and would be in the picture once for each frame. */
    enum { LONGEST_URL = 200 };
    tt_write_char(page->out, '\n');
    tt_write_fitted_xml(page->out, tt_trace_text(trace, record->url), LONGEST_URL);
    if (!tt_frame_has_source_line(record))
        return;
    write_integer(page, ":", record->line);
    if (record->column)
        write_integer(page, ":", record->column);
}
