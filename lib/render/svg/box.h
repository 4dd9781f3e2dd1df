/* Frames as they are drawn: each a <g> with a <title>, a <rect> and, if there is room, a label.
 *
 *     tt_box_begin(page, &box);
 *     ... lines of the tooltip, each after a newline ...
 *     tt_box_end(page, &box);
 */
#ifndef TT_RENDER_SVG_BOX_H
#define TT_RENDER_SVG_BOX_H

#include "render/svg/page.h"

struct tt_box {
    int64_t start, size; /* out of the page's `whole` */
    size_t y;
    struct tt_str name; /* the label, and the first line of the tooltip */
    struct tt_fill fill;
    bool is_merged;   /* it stands for several frames, so a very short label would mislead */
    double paleness;  /* from 0, for a solid box, towards 1 */
    const char *note; /* short, or NULL. It follows the name in the label, and is never cut. */
    uint32_t request; /* the number of the request that it belongs to, or 0 */
    size_t height_px; /* of its row, or 0 for the page's usual height */
    bool has_no_label;
};

/* Call these before the first box of a page and after the last. */
void tt_boxes_begin(const struct tt_page *page);
void tt_boxes_end(const struct tt_page *page);

void tt_box_begin(const struct tt_page *page, const struct tt_box *box);
void tt_box_end(const struct tt_page *page, const struct tt_box *box);

/* A line of a tooltip, such as "self 12.00 ms (3.1%)". */
void tt_box_amount(const struct tt_page *page, const char *caption, int64_t amount,
                   const char *unit);

/* The lines that say what kind of frame this is, and where its source is. */
void tt_box_origin(const struct tt_page *page, const struct tt_trace *trace, uint32_t frame);

#endif
