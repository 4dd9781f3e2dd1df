/* Draws a flamegraph of what changed, with the verdict and the largest changes above it in words.
 */
#ifndef TT_RENDER_SVG_DIFF_SVG_H
#define TT_RENDER_SVG_DIFF_SVG_H

#include "analyze/flame.h"
#include "gate/diff_tree.h"
#include "render/diff_verdict.h"
#include "render/svg/page.h"

struct tt_diff_flamegraph {
    const struct tt_diff_tree *tree; /* marked */
    const struct tt_flame *flame;
    const struct tt_diff *functions;
    const struct tt_diff *routes; /* or NULL */
    const char *count_name;       /* to show in place of the runs' unit, or NULL */
    bool inverted;
};

/* The verdict is the subtitle, unless `look` has one. False when memory runs out. */
bool tt_write_diff_flamegraph(struct tt_output *out, const struct tt_look *look,
                              const struct tt_diff_flamegraph *graph);

#endif
