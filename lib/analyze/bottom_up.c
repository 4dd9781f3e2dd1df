#include "analyze/bottom_up.h"

#include "base/sort.h"

/* Whether each node is the outermost with its frame. The caller frees it. */
static bool *find_outermost(const struct tt_trace *trace, const struct tt_tree *calls)
{
    bool *outermost = tt_allocate(calls->nodes.count, sizeof *outermost);
    bool *on_stack = tt_allocate(trace->frames.count, sizeof *on_stack);
    struct tt_tree_walk walk;
    bool ok = tt_tree_walk_init(&walk, calls, trace, TT_ORDER_ANY) && outermost && on_stack;
    while (ok && tt_tree_step(&walk)) {
        uint32_t frame = calls->nodes.items[walk.node].frame;
        if (walk.entering)
            outermost[walk.node] = !on_stack[frame];
        if (outermost[walk.node])
            on_stack[frame] = walk.entering;
    }
    tt_tree_walk_release(&walk);
    free(on_stack);
    if (ok)
        return outermost;
    free(outermost);
    return NULL;
}

struct row_order {
    const struct tt_trace *trace;
    enum tt_order order;
};

static int compare_rows(const void *a, const void *b, const void *context)
{
    const struct row_order *by = context;
    return tt_node_compare(by->trace, by->order, a, b);
}

bool tt_rank_first(const struct tt_trace *trace, const struct tt_tree *calls, enum tt_order order,
                   size_t limit, tt_rows *rows)
{
    bool *outermost = find_outermost(trace, calls);
    uint32_t *indexes = tt_allocate(trace->frames.count, sizeof *indexes); /* of rows, from 1 */
    bool ok = outermost && indexes;
    for (size_t id = 1; ok && id < calls->nodes.count; id++) {
        const struct tt_node *node = &calls->nodes.items[id];
        if (!indexes[node->frame] && (ok = TT_PUSH(rows, (struct tt_node){.frame = node->frame})))
            indexes[node->frame] = (uint32_t)rows->count;
        if (ok)
            tt_node_add(&rows->items[indexes[node->frame] - 1], node->self,
                        outermost[id] ? node->total : 0, node->count);
    }
    free(outermost);
    free(indexes);
    return ok && tt_sort_first(rows->items, rows->count, limit, sizeof *rows->items, compare_rows,
                               &(struct row_order){trace, order});
}

/* One node of the call tree, carrying its weights up through its callers. */
struct cursor {
    uint32_t at;       /* in the call tree */
    uint32_t reversed; /* where it has got to in the reversed one */
    int64_t self, total, count;
};

typedef TT_VECTOR(struct cursor) cursors;

/* The self time that a node must pass to be among the `wanted` heaviest. `heaviest` holds those so
 * far, negated and sorted; the nodes from `first` on are added to it. */
static int64_t raise_threshold(struct tt_tree *reversed, size_t first, size_t wanted,
                               tt_integers *heaviest)
{
    bool ok = true;
    for (size_t id = first; wanted && ok && id < reversed->nodes.count; id++)
        ok = TT_PUSH(heaviest, -reversed->nodes.items[id].self);
    reversed->out_of_memory |=
        !ok || !tt_sort_by_key(heaviest->items, heaviest->count, sizeof(int64_t));
    heaviest->count = TT_MIN(heaviest->count, wanted);
    return wanted && heaviest->count == wanted ? -TT_LAST(heaviest) : -1;
}

/* Adds one level to `reversed`, and keeps the cursors that have further to go. */
static void add_level(cursors *all, const struct tt_tree *calls, struct tt_reversal how,
                      tt_integers *heaviest, struct tt_tree *reversed)
{
    size_t first = reversed->nodes.count;
    for (size_t i = 0; i < all->count; i++) {
        struct cursor *cursor = &all->items[i];
        const struct tt_node *node = &calls->nodes.items[cursor->at];
        cursor->reversed = tt_tree_child(reversed, cursor->reversed, node->frame);
        cursor->at = node->parent;
        tt_node_add(&reversed->nodes.items[cursor->reversed], cursor->self, cursor->total,
                    cursor->count);
    }
    int64_t threshold = raise_threshold(reversed, first, how.heaviest, heaviest);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct tt_node *reached = &reversed->nodes.items[all->items[i].reversed];
        if (all->items[i].at && reached->self > threshold &&
            TT_MAX(reached->self, reached->total) >= how.min_total)
            all->items[kept++] = all->items[i];
    }
    all->count = kept;
}

bool tt_reverse(const struct tt_trace *trace, const struct tt_tree *calls, struct tt_reversal how,
                struct tt_tree *reversed)
{
    cursors all = {0};
    tt_integers heaviest = {0};
    bool *outermost = find_outermost(trace, calls);
    bool ok = tt_tree_init(reversed) && outermost;
    for (uint32_t id = 1; ok && id < calls->nodes.count; id++) {
        const struct tt_node *node = &calls->nodes.items[id];
        int64_t total = outermost[id] ? node->total : 0;
        struct cursor cursor = {id, 0, node->self, how.self_only ? node->self : total, node->count};
        if (cursor.self || cursor.total || (cursor.count && !how.self_only))
            ok = TT_PUSH(&all, cursor);
    }
    for (size_t depth = 0; ok && all.count && (!how.max_depth || depth < how.max_depth); depth++) {
        add_level(&all, calls, how, &heaviest, reversed);
        ok = !reversed->out_of_memory;
    }
    if (ok) {
        const struct tt_node *root = calls->nodes.items;
        reversed->whole = calls->whole;
        reversed->nodes.items[0] =
            (struct tt_node){.self = root->self, .total = how.self_only ? root->self : root->total};
    }
    free(outermost);
    free(all.items);
    free(heaviest.items);
    return ok;
}
