/* Two call trees merged into one, for a flamegraph of what changed. */
#ifndef TT_GATE_DIFF_TREE_H
#define TT_GATE_DIFF_TREE_H

#include "analyze/flame.h"

/* Zeroed, it is empty. It keeps nothing of the traces that are added. */
struct tt_diff_tree {
    struct tt_trace *names; /* holds only the tree's frames */
    struct tt_tree tree;
    TT_VECTOR(struct tt_flame_change) changes; /* by node */
};

/* Frames on one path are the same if their names and their scripts' names are. False when memory
 * runs out. */
bool tt_diff_tree_add(struct tt_diff_tree *diff, const struct tt_trace *trace,
                      const struct tt_tree *calls, bool is_base);

/* Sets each node's total to its width: its new total, plus the old one of all that vanished in it.
 */
void tt_diff_tree_finish(struct tt_diff_tree *diff);

void tt_diff_tree_release(struct tt_diff_tree *diff);

#endif
