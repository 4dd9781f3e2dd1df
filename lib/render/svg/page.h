/* What every picture has: a background, a header with a title and a legend, and a script. All that
 * is drawn is styled by attributes; the style sheet and the script only add to it. */
#ifndef TT_RENDER_SVG_PAGE_H
#define TT_RENDER_SVG_PAGE_H

#include "io/output.h"
#include "render/svg/palette.h"

enum { TT_MARGIN_PX = 12, TT_TEXT_LINE_PX = 20 };

/* Attributes for text that is not a label, and for rules. The classes serve the dark theme. */
#define TT_SVG_INK "class=\"ink\" fill=\"#1f2328\""
#define TT_SVG_FAINT "class=\"faint\" fill=\"#59636e\""
#define TT_SVG_RULE "class=\"rule\" stroke=\"#dcdfe3\""

/* The scripts that make pictures interactive, from the .js files beside this one. They are
 * constant, and read what they need of a trace from the picture. */
enum tt_script { TT_SCRIPT_FLAMEGRAPH, TT_SCRIPT_CHART, TT_SCRIPT_WATERFALL };

/* The options that every picture has. */
struct tt_look {
    const char *title, *subtitle;
    size_t width_px, row_px;
    enum tt_palette palette;
};

struct tt_legend_entry {
    const char *caption;
    struct tt_fill fill;
};

struct tt_legend {
    struct tt_legend_entry entries[TT_KINDS + 1];
    size_t count;
};

struct tt_page {
    struct tt_output *out;
    struct tt_look look;
    struct tt_legend legend;
    int64_t whole; /* the weight, or the time, that spans the page */
};

/* An entry for each kind that is `present`, if the palette tells kinds apart. */
struct tt_legend tt_legend_of_kinds(enum tt_palette palette, const bool present[TT_KINDS]);

/* The width between the margins. */
static inline double tt_look_inner_px(const struct tt_look *look)
{
    return (double)look->width_px - 2 * TT_MARGIN_PX;
}

/* Where a point between 0 and `whole` lies. */
static inline double tt_page_x(const struct tt_page *page, int64_t at)
{
    return TT_MARGIN_PX +
           (double)at / (double)TT_MAX(page->whole, 1) * tt_look_inner_px(&page->look);
}

/* Where the header ends and the body starts. */
size_t tt_page_body_y(const struct tt_page *page);

/* Writes all that comes before a body of this height. */
void tt_page_begin(const struct tt_page *page, size_t body_px);
void tt_page_end(const struct tt_page *page, enum tt_script script);

/* A line of small text at the left margin, cut to fit. `y` is its top. */
void tt_page_note(const struct tt_page *page, size_t y, const char *attributes, struct tt_str text);

/* A whole page that says that there is nothing to draw. */
void tt_page_empty(struct tt_output *out, const struct tt_look *look);

/* Writes `text` as XML, cut with an ellipsis if it takes more than `columns`. */
void tt_write_fitted_xml(struct tt_output *out, struct tt_str text, size_t columns);

#endif
