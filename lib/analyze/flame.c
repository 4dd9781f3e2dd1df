#include "analyze/flame.h"

#include <math.h>

#include "analyze/bottom_up.h"

enum { HARMLESS_FRAMES = 100000, MOST_REVERSED_NODES = 30000, MOST_REVERSED_LEVELS = 1000 };

static bool add_frame(struct tt_flame *flame, uint32_t node, size_t depth, int64_t start)
{
    flame->levels = TT_MAX(flame->levels, depth + 1);
    return TT_PUSH(&flame->frames, (struct tt_flame_frame){node, (uint32_t)depth, start});
}

int64_t tt_flame_min_total(int64_t whole, double share)
{
    double least = ceil((double)whole * share);
    return least < (double)INT64_MAX ? (int64_t)least : INT64_MAX;
}

bool tt_flame_lay_out(const struct tt_trace *trace, const struct tt_tree *tree, int64_t min_total,
                      struct tt_flame *flame)
{
    const struct tt_node *nodes = tree->nodes.items;
    int64_t *next_start = tt_allocate(tree->nodes.count, sizeof *next_start); /* by parent */
    struct tt_tree_walk walk;
    bool ok = tt_tree_walk_init_shown(&walk, tree, trace, TT_ORDER_NAME,
                                      (struct tt_shown_siblings){min_total}) &&
              next_start && (!nodes[0].total || add_frame(flame, 0, 0, 0));
    while (ok && tt_tree_step(&walk)) {
        if (!walk.entering)
            continue;
        const struct tt_node *node = &nodes[walk.node];
        int64_t start = next_start[walk.node] = next_start[node->parent];
        next_start[node->parent] = tt_add(start, node->total);
        if (node->total >= TT_MAX(min_total, 1))
            ok = add_frame(flame, walk.node, walk.depth + 1, start);
        else
            walk.entering = false;
    }
    tt_tree_walk_release(&walk);
    free(next_start);
    return ok;
}

/* Whether the stacks, laid end to end, have more frames than `limit`. */
static bool stacks_exceed(const struct tt_tree *calls, size_t limit)
{
    const struct tt_node *nodes = calls->nodes.items;
    size_t frames = 0;
    for (size_t leaf = 1; leaf < calls->nodes.count && frames <= limit; leaf++)
        for (size_t at = leaf; nodes[leaf].self && at; at = nodes[at].parent)
            frames++;
    return frames > limit;
}

bool tt_flame_reverse(const struct tt_trace *trace, const struct tt_tree *calls, int64_t min_total,
                      struct tt_tree *reversed)
{
    struct tt_reversal how = {.self_only = true, .min_total = min_total};
    if (stacks_exceed(calls, HARMLESS_FRAMES)) {
        how.heaviest = MOST_REVERSED_NODES;
        how.max_depth = MOST_REVERSED_LEVELS;
    }
    return tt_reverse(trace, calls, how, reversed);
}
