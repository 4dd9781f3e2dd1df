/* A weighted tree of frames. Node 0 is the root, and a parent comes before its children, so one
 * pass forwards goes down the tree and one pass backwards goes up. */
#ifndef TT_ANALYZE_FRAME_TREE_H
#define TT_ANALYZE_FRAME_TREE_H

#include "analyze/unfinished_time.h"
#include "model/trace.h"

struct tt_node {
    uint32_t parent, frame;
    /* `total` may pass the sum of `self` and the children's totals: filters that choose events
     * leave frames out without changing the others. The root's `self` is the sum of all. */
    int64_t self, total;
    int64_t count; /* of slices, or of samples with this leaf */
};

struct tt_tree {
    TT_VECTOR(struct tt_node) nodes;
    int64_t whole;         /* what shares are of: all that counted, whether or not it was chosen */
    bool has_async;        /* it covers async tracks too */
    size_t merged_threads; /* how many share a root with another */
    struct tt_unfinished_time unfinished;
    /* For tt_tree_child(). Most nodes have a child or two, and a list finds those with fewer misses
     * of the cache than a hash does. The index has those that come after the first few. */
    TT_VECTOR(struct tt_tree_links) links;
    struct tt_index children;
    bool out_of_memory; /* functions that add a node then give the root */
};

/* Makes a tree of just the root. Release it even if this fails. */
bool tt_tree_init(struct tt_tree *tree);
void tt_tree_release(struct tt_tree *tree);

/* The child of `parent` with this frame, added if it is new. */
uint32_t tt_tree_child(struct tt_tree *tree, uint32_t parent, uint32_t frame);

static inline void tt_node_add(struct tt_node *node, int64_t self, int64_t total, int64_t count)
{
    node->self = tt_add(node->self, self);
    node->total = tt_add(node->total, total);
    node->count = tt_add(node->count, count);
}

/* Adds each node's total to its ancestors', and removes the nodes that hold nothing. No node can be
 * added afterwards. False if memory ran out, now or earlier. */
bool tt_tree_finish(struct tt_tree *tree);

enum tt_order { TT_ORDER_SELF, TT_ORDER_TOTAL, TT_ORDER_COUNT, TT_ORDER_NAME, TT_ORDER_ANY };

/* Largest first; ties, and TT_ORDER_NAME, go by name and then location. */
int tt_node_compare(const struct tt_trace *trace, enum tt_order order, const struct tt_node *a,
                    const struct tt_node *b);

/* Walks a tree depth first, without a stack:
 *
 *     while (tt_tree_step(&walk))
 *         if (walk.entering) ... else ...
 *
 * The root itself is not visited; its children have depth 0. */
struct tt_tree_walk {
    uint32_t node;
    size_t depth;
    bool entering; /* false when leaving, after its children; clear it to skip them */
    const struct tt_tree *tree;
    struct tt_tree_links *links;
};

/* Which siblings a caller will show, and so needs in order. Zero means all. */
struct tt_shown_siblings {
    int64_t min_total; /* of their parent */
    size_t first;      /* how many */
};

/* Siblings come in `order`. False when memory runs out; release it either way. */
bool tt_tree_walk_init_shown(struct tt_tree_walk *walk, const struct tt_tree *tree,
                             const struct tt_trace *trace, enum tt_order order,
                             struct tt_shown_siblings shown);

static inline bool tt_tree_walk_init(struct tt_tree_walk *walk, const struct tt_tree *tree,
                                     const struct tt_trace *trace, enum tt_order order)
{
    return tt_tree_walk_init_shown(walk, tree, trace, order, (struct tt_shown_siblings){0});
}

bool tt_tree_step(struct tt_tree_walk *walk);
void tt_tree_walk_release(struct tt_tree_walk *walk);

#endif
