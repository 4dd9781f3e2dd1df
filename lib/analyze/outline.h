/* The lines of a tree that are worth printing, in the order they are printed. */
#ifndef TT_ANALYZE_OUTLINE_H
#define TT_ANALYZE_OUTLINE_H

#include "analyze/frame_tree.h"

/* A limit of 0 is none. */
struct tt_outline_limits {
    enum tt_order
        order; /* TT_ORDER_SELF or TT_ORDER_TOTAL, in which no child may pass its parent */
    int64_t min_weight;
    size_t max_depth;
    size_t max_lines; /* the heaviest nodes get them, wherever they are in the tree */
};

struct tt_outline_line {
    uint32_t node, depth;
    uint32_t parent; /* its line, from 1; 0 at the top */
};

struct tt_outline {
    TT_VECTOR(struct tt_outline_line) lines;
    size_t available; /* how many there would be without `max_lines` */
};

/* Fills a zeroed outline. False when memory runs out. */
bool tt_outline(const struct tt_trace *trace, const struct tt_tree *tree,
                struct tt_outline_limits limits, struct tt_outline *outline);

#endif
