#include "render/svg/page.h"

#include <inttypes.h>

#include "io/escape.h"

enum { TITLES_PX = 52, FOOTER_PX = 26, SWATCH_PX = 11 };

/* The browser chooses the font, so these widths of a column are estimates. */
enum { TITLE_COLUMN_PX = 10, TEXT_COLUMN_PX = 7, LEGEND_COLUMN_PX = 6 };

static const char style_sheet[] =
    "<style>\n"
    ".frame:hover rect { stroke: #1f2328 }\n"
    ".dimmed text { fill: #59636e }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  svg { color-scheme: dark }\n"
    "  .paper { fill: #15191f } .ink { fill: #e6edf3 } .faint { fill: #9ba6b2 }\n"
    "  .rule { stroke: #343b45 } .frame:hover rect { stroke: #fff }\n"
    "  [fill-opacity^='0.4'] + text, [fill-opacity^='0.5'] + text { fill: #fff }\n"
    "  .dimmed rect { fill: #2b323b } .dimmed text { fill: #aab4bf }\n"
    "}\n"
    "</style>\n";

enum {
    FLAMEGRAPH = 1 << TT_SCRIPT_FLAMEGRAPH,
    CHART = 1 << TT_SCRIPT_CHART,
    WATERFALL = 1 << TT_SCRIPT_WATERFALL,
    EVERY = FLAMEGRAPH | CHART | WATERFALL,
};

#include "page_scripts.inc"

/* In the order in which they run. The build makes an array of each file, such as dom_js of dom.js.
 */
static const struct {
    const unsigned char *text;
    unsigned pictures;
} scripts[] = {
    /* clang-format off */
    {dom_js, EVERY},
    {text_js, EVERY},
    {frames_js, EVERY},
    {search_js, EVERY},
    {tooltip_js, EVERY},
    {url_state_js, EVERY},
    {header_js, EVERY},
    {layout_js, EVERY},
    {cursor_js, EVERY},
    {controls_js, EVERY},
    {viewer_js, EVERY},
    {flamegraph_js, FLAMEGRAPH},
    {chart_js, CHART | WATERFALL},
    {waterfall_js, WATERFALL},
    /* clang-format on */
};

struct tt_legend tt_legend_of_kinds(enum tt_palette palette, const bool present[TT_KINDS])
{
    struct tt_legend legend = {0};
    for (int i = 1; tt_palette_shows_kinds(palette) && i <= TT_KINDS; i++) {
        enum tt_kind kind = (enum tt_kind)(i % TT_KINDS); /* "other" comes last */
        if (present[kind])
            legend.entries[legend.count++] =
                (struct tt_legend_entry){tt_kind_caption(kind), tt_kind_fill(palette, kind)};
    }
    return legend;
}

void tt_write_fitted_xml(struct tt_output *out, struct tt_str text, size_t columns)
{
    bool fits = tt_plain_width(text) <= columns;
    tt_write_xml(out, fits ? text : tt_plain_head(text, columns - 1));
    tt_write_text(out, fits ? "" : "…");
}

struct point {
    size_t x, y;
};

static size_t entry_width(const struct tt_legend_entry *entry)
{
    return SWATCH_PX + (strlen(entry->caption) + 5) * LEGEND_COLUMN_PX;
}

/* Entries go from left to right, and wrap at the margin. */
static struct point entry_position(const struct tt_page *page, size_t index)
{
    struct point at = {TT_MARGIN_PX, TITLES_PX};
    for (size_t i = 0; i < index; i++) {
        at.x += entry_width(&page->legend.entries[i]);
        if (at.x + entry_width(&page->legend.entries[i + 1]) > page->look.width_px)
            at = (struct point){TT_MARGIN_PX, at.y + TT_TEXT_LINE_PX};
    }
    return at;
}

size_t tt_page_body_y(const struct tt_page *page)
{
    size_t count = page->legend.count;
    return (count ? entry_position(page, count - 1).y + TT_TEXT_LINE_PX : TITLES_PX) + 6;
}

static void write_legend(const struct tt_page *page)
{
    for (size_t i = 0; i < page->legend.count; i++) {
        const struct tt_legend_entry *entry = &page->legend.entries[i];
        struct point at = entry_position(page, i);
        tt_write_format(page->out,
                        "<rect x=\"%zu\" y=\"%zu\" width=\"%d\" height=\"%d\" rx=\"2\" "
                        "fill=\"%s\"/><text x=\"%zu\" y=\"%zu\" " TT_SVG_INK ">%s</text>\n",
                        at.x, at.y + 4, SWATCH_PX, SWATCH_PX, entry->fill.text,
                        at.x + SWATCH_PX + 5, at.y + 14, entry->caption);
    }
}

static void write_line(const struct tt_page *page, size_t baseline, const char *attributes,
                       struct tt_str text, size_t column_px)
{
    tt_write_format(page->out, "<text x=\"%d\" y=\"%zu\" %s>", TT_MARGIN_PX, baseline, attributes);
    tt_write_fitted_xml(page->out, text, (size_t)tt_look_inner_px(&page->look) / column_px);
    tt_write_text(page->out, "</text>\n");
}

void tt_page_note(const struct tt_page *page, size_t y, const char *attributes, struct tt_str text)
{
    write_line(page, y + 14, attributes, text, TEXT_COLUMN_PX);
}

static void write_background(const struct tt_page *page, size_t height_px)
{
    tt_write_format(page->out,
                    "<rect class=\"paper\" width=\"%zu\" height=\"%zu\" rx=\"6\" fill=\"#fff\"/>\n",
                    page->look.width_px, height_px);
}

static void write_header(const struct tt_page *page)
{
    tt_write_text(page->out, "<g id=\"header\">\n");
    write_background(page, tt_page_body_y(page));
    write_line(page, 27, TT_SVG_INK " font-size=\"17\" font-weight=\"bold\"",
               tt_str_of(page->look.title), TITLE_COLUMN_PX);
    tt_page_note(page, TITLES_PX - TT_TEXT_LINE_PX, TT_SVG_FAINT, tt_str_of(page->look.subtitle));
    write_legend(page);
    tt_write_text(page->out, "</g>\n");
}

void tt_page_begin(const struct tt_page *page, size_t body_px)
{
    size_t width = page->look.width_px, height = tt_page_body_y(page) + body_px + FOOTER_PX;
    tt_write_format(page->out,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
                    "viewBox=\"0 0 %zu %zu\" font-family=\"Helvetica, Arial, sans-serif\" "
                    "font-size=\"12\" data-margin=\"%d\" data-whole=\"%" PRId64 "\">\n<title>",
                    width, height, width, height, TT_MARGIN_PX, page->whole);
    tt_write_xml(page->out, tt_str_of(page->look.title));
    tt_write_text(page->out, "</title>\n");
    tt_write_text(page->out, style_sheet);
    write_background(page, height);
    write_header(page);
}

void tt_page_end(const struct tt_page *page, enum tt_script script)
{
    tt_write_text(page->out, "<script><![CDATA[\n");
    for (size_t i = 0; i < TT_COUNT(scripts); i++) {
        if (scripts[i].pictures & 1U << script)
            tt_write_text(page->out, (const char *)scripts[i].text);
    }
    tt_write_text(page->out, "]]></script>\n</svg>\n");
}

void tt_page_empty(struct tt_output *out, const struct tt_look *look)
{
    struct tt_page page = {out, *look};
    tt_page_begin(&page, TT_TEXT_LINE_PX);
    tt_page_note(&page, tt_page_body_y(&page), TT_SVG_INK,
                 tt_str_of("Nothing to draw: the selection is empty."));
    tt_write_text(out, "</svg>\n");
}
