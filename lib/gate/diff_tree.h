/* The stacks of both sides in one tree, for a flamegraph of what changed. Its functions are the
 * rows of the comparison, so they are matched as `diff` matches them. */
#ifndef TT_GATE_DIFF_TREE_H
#define TT_GATE_DIFF_TREE_H

#include "gate/compare.h"
#include "gate/run_stacks.h"

/* What a frame is to show. */
enum tt_diff_mark {
    TT_MARK_UNSURE,
    TT_MARK_SAME,
    TT_MARK_SLOWER,
    TT_MARK_SLIGHTLY_SLOWER, /* as surely, but by a small part of the run */
    TT_MARK_CALLS_SLOWER,
    TT_MARK_FASTER,
    TT_MARK_SLIGHTLY_FASTER,
    TT_MARK_GREW, /* this and the next are only for runs whose noise cannot be judged */
    TT_MARK_SHRANK,
    TT_MARK_VANISHED,
    TT_MARKS
};

/* Means over a side's runs. */
struct tt_diff_weights {
    double self, total;
};

struct tt_diff_node {
    struct tt_diff_weights base, new;
    const struct tt_entity *function; /* NULL for a thread or a route */
    uint32_t route;                   /* a string of the summary, if the node is one */

    /* These are for diff_marks.h to set. */
    enum tt_diff_mark mark;
    const struct tt_change *row; /* what `diff` says of it, or NULL */
};

struct tt_diff_tree {
    struct tt_trace *names; /* holds only the tree's frames */
    struct tt_tree tree;    /* has the sums over the new runs */
    TT_VECTOR(struct tt_diff_node) nodes;
    bool has_base; /* a baseline file has no stacks */
    size_t new_runs;
};

static inline bool tt_diff_node_vanished(const struct tt_diff_node *node)
{
    return node->base.total > 0 && node->new.total == 0;
}

/* Fills a zeroed tree, given at least one new run. `summary` is of the same runs, and gets only
 * strings. False when memory runs out; release the tree even then. */
bool tt_diff_tree_build(struct tt_diff_tree *diff, const struct tt_run_stacks *stacks,
                        struct tt_summary *summary);

void tt_diff_tree_release(struct tt_diff_tree *diff);

#endif
