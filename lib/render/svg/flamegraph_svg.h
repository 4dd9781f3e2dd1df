/* Draws a flamegraph that has been laid out. */
#ifndef TT_RENDER_SVG_FLAMEGRAPH_SVG_H
#define TT_RENDER_SVG_FLAMEGRAPH_SVG_H

#include "analyze/flame.h"
#include "render/svg/box.h"

struct tt_flamegraph {
    const struct tt_trace *trace;
    const struct tt_tree *tree;
    const struct tt_flame *flame;
    const char *unit; /* "ns", or what the tree's weights count */
    bool inverted;    /* the root is at the top */
    bool reversed;    /* the tree is from tt_flame_reverse() */
};

/* The place and name of a frame, in a flamegraph whose first row is at `top`. */
struct tt_box tt_flamegraph_box(const struct tt_page *page, const struct tt_flamegraph *graph,
                                struct tt_flame_frame frame, size_t top);

void tt_write_flamegraph(struct tt_output *out, const struct tt_look *look,
                         const struct tt_flamegraph *graph);

#endif
