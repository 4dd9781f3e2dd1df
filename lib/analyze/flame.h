/* Where each node of a tree lies in a flamegraph, in the tree's own unit. */
#ifndef TT_ANALYZE_FLAME_H
#define TT_ANALYZE_FLAME_H

#include "analyze/frame_tree.h"

/* It is as wide as its node's total. */
struct tt_flame_frame {
    uint32_t node, depth;
    int64_t start;
};

/* free(frames.items) releases it. */
struct tt_flame {
    TT_VECTOR(struct tt_flame_frame) frames; /* depth first from the root; none if it is empty */
    size_t levels;
};

/* The least total that is `share` of `whole`. */
int64_t tt_flame_min_total(int64_t whole, double share);

/* Children start where their parent does, and go by name. A node with less than `min_total` leaves
 * a gap. False when memory runs out. */
bool tt_flame_lay_out(const struct tt_trace *trace, const struct tt_tree *tree, int64_t min_total,
                      struct tt_flame *flame);

/* Reverses each stack of `calls`, so that they merge from their leaves. A result that could pass
 * 100,000 nodes is sure to keep only the 30,000 widest, to 1,000 levels. Release `reversed` even if
 * memory runs out. */
bool tt_flame_reverse(const struct tt_trace *trace, const struct tt_tree *calls, int64_t min_total,
                      struct tt_tree *reversed);

#endif
