/* Where in the stacks each change lies. `diff` judges functions, and a function may be in many
 * frames, of which only some grew. trace-tool-flamegraph(1) has the rules. */
#ifndef TT_GATE_DIFF_MARKS_H
#define TT_GATE_DIFF_MARKS_H

#include "gate/diff_tree.h"

/* The results of tt_compare() and tt_compare_overall(), which the tree will point into. */
struct tt_diff_rows {
    const struct tt_comparison *comparison; /* of the functions */
    const tt_changes *functions, *routes;   /* the second may be empty */
    const struct tt_change *overall;
};

/* Gives each node its row and its mark. A vanished stack that is worth drawing gets its old width
 * as its total, which is added to those of its callers. False when memory runs out. */
bool tt_diff_tree_mark(struct tt_diff_tree *diff, struct tt_diff_rows rows);

#endif
