/* A call tree seen from its leaves: the ranking, and the callers of each of its rows. */
#ifndef TT_ANALYZE_BOTTOM_UP_H
#define TT_ANALYZE_BOTTOM_UP_H

#include "analyze/frame_tree.h"

typedef TT_VECTOR(struct tt_node) tt_rows;

/* Fills an empty list with a row for each frame of `calls`. The first `limit` are in `order`, or
 * all if that is 0. A total counts a frame once however often it recurs on a stack. False when
 * memory runs out. */
bool tt_rank_first(const struct tt_trace *trace, const struct tt_tree *calls, enum tt_order order,
                   size_t limit, tt_rows *rows);

static inline bool tt_rank(const struct tt_trace *trace, const struct tt_tree *calls,
                           enum tt_order order, tt_rows *rows)
{
    return tt_rank_first(trace, calls, order, 0, rows);
}

struct tt_reversal {
    bool self_only;    /* weigh by self time alone, so that a node's total holds its children's */
    int64_t min_total; /* a node with less gets no children */
    size_t max_depth;  /* in levels; 0 for no limit */
    size_t
        heaviest; /* if not 0, only this many nodes with the most self time are sure to be there */
};

/* Makes a tree whose first level is the ranking. Below each row are its callers, and theirs, each
 * with the part of the row's self, total and count that came through it. In full that is quadratic
 * in the depth of the stacks, hence the limits. Release `reversed` even if memory runs out. */
bool tt_reverse(const struct tt_trace *trace, const struct tt_tree *calls, struct tt_reversal how,
                struct tt_tree *reversed);

#endif
