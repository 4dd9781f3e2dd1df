#include "analyze/outline.h"

#include "base/sort.h"

static int64_t weight_of(const struct tt_node *node, enum tt_order order)
{
    return order == TT_ORDER_SELF ? node->self : node->total;
}

/* Every node that passes the limits on weight and depth. */
static bool list_lines(const struct tt_trace *trace, const struct tt_tree *tree,
                       struct tt_outline_limits limits, struct tt_outline *outline)
{
    struct tt_tree_walk walk;
    bool ok = tt_tree_walk_init_shown(&walk, tree, trace, limits.order,
                                      (struct tt_shown_siblings){.first = limits.max_lines});
    while (ok && tt_tree_step(&walk)) {
        bool too_deep = limits.max_depth && walk.depth >= limits.max_depth;
        if (too_deep || weight_of(&tree->nodes.items[walk.node], limits.order) < limits.min_weight)
            walk.entering = false;
        if (walk.entering)
            ok = TT_PUSH(&outline->lines,
                         (struct tt_outline_line){walk.node, (uint32_t)walk.depth, 0});
    }
    tt_tree_walk_release(&walk);
    return ok;
}

/* Of equal weights the earlier lines stay, so a line never outlasts its parent. */
static bool keep_heaviest(const struct tt_tree *tree, struct tt_outline_limits limits,
                          struct tt_outline *outline)
{
    size_t count = outline->lines.count;
    int64_t *weights = tt_allocate(count, sizeof *weights);
    for (size_t i = 0; weights && i < count; i++)
        weights[i] = -weight_of(&tree->nodes.items[outline->lines.items[i].node], limits.order);
    if (!weights || !tt_sort_by_key(weights, count, sizeof *weights)) {
        free(weights);
        return false;
    }
    int64_t lightest = -weights[limits.max_lines - 1];
    size_t ties_left = 0;
    for (size_t i = 0; i < limits.max_lines; i++)
        ties_left += -weights[i] == lightest;
    free(weights);

    outline->lines.count = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t weight = weight_of(&tree->nodes.items[outline->lines.items[i].node], limits.order);
        if (weight < lightest || (weight == lightest && !ties_left))
            continue;
        ties_left -= weight == lightest;
        outline->lines.items[outline->lines.count++] = outline->lines.items[i];
    }
    return true;
}

static void link_parents(struct tt_outline *outline)
{
    struct tt_outline_line *lines = outline->lines.items;
    for (uint32_t i = 1; i < outline->lines.count; i++) {
        uint32_t parent = i;
        while (parent && lines[parent - 1].depth >= lines[i].depth)
            parent = lines[parent - 1].parent;
        lines[i].parent = parent;
    }
}

bool tt_outline(const struct tt_trace *trace, const struct tt_tree *tree,
                struct tt_outline_limits limits, struct tt_outline *outline)
{
    if (!list_lines(trace, tree, limits, outline))
        return false;
    outline->available = outline->lines.count;
    if (limits.max_lines && outline->lines.count > limits.max_lines &&
        !keep_heaviest(tree, limits, outline))
        return false;
    link_parents(outline);
    return true;
}
