/* Draws a flamegraph that has been laid out. */
#ifndef TT_RENDER_SVG_FLAMEGRAPH_SVG_H
#define TT_RENDER_SVG_FLAMEGRAPH_SVG_H

#include "analyze/flame.h"
#include "render/svg/page.h"

struct tt_flamegraph {
    const struct tt_trace *trace;
    const struct tt_tree *tree;
    const struct tt_flame *flame;
    const char *unit;                      /* "ns", or what the tree's weights count */
    bool inverted;                         /* the root is at the top */
    bool reversed;                         /* the tree is from tt_flame_reverse() */
    const struct tt_flame_change *changes; /* by node, to colour by; or NULL */
};

void tt_write_flamegraph(struct tt_output *out, const struct tt_look *look,
                         const struct tt_flamegraph *graph);

#endif
