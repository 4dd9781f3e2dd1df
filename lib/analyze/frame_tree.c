#include "analyze/frame_tree.h"

#include "base/hash.h"
#include "base/sort.h"

enum { LISTED_CHILDREN = 3 };

struct tt_tree_links {
    uint32_t first_child, next_sibling;
};

bool tt_tree_init(struct tt_tree *tree)
{
    *tree = (struct tt_tree){0};
    return TT_EXTEND(&tree->nodes, 1);
}

void tt_tree_release(struct tt_tree *tree)
{
    free(tree->nodes.items);
    free(tree->links.items);
    tt_index_release(&tree->children);
    *tree = (struct tt_tree){0};
}

static uint32_t append_node(struct tt_tree *tree, uint32_t parent, uint32_t frame)
{
    if (tree->nodes.count < UINT32_MAX &&
        TT_PUSH(&tree->nodes, (struct tt_node){.parent = parent, .frame = frame}))
        return (uint32_t)tree->nodes.count - 1;
    tree->out_of_memory = true;
    return 0;
}

static uint32_t indexed_child(struct tt_tree *tree, uint32_t parent, uint32_t frame)
{
    uint64_t hash = tt_hash_word(0, (uint64_t)parent << 32 | frame);
    struct tt_probe probe = tt_index_probe(&tree->children, hash);
    for (uint32_t id; (id = tt_probe_next(&probe));)
        if (tree->nodes.items[id].parent == parent && tree->nodes.items[id].frame == frame)
            return id;
    uint32_t id = append_node(tree, parent, frame);
    tree->out_of_memory |= id && !tt_index_add(&tree->children, hash, id);
    return id;
}

uint32_t tt_tree_child(struct tt_tree *tree, uint32_t parent, uint32_t frame)
{
    enum { AHEAD = 256 };
    if (tree->links.count <= tree->nodes.count &&
        !TT_EXTEND(&tree->links, tree->nodes.count + AHEAD)) {
        tree->out_of_memory = true;
        return 0;
    }
    uint32_t *link = &tree->links.items[parent].first_child;
    for (int listed = 0; listed < LISTED_CHILDREN; listed++) {
        if (!*link)
            return *link = append_node(tree, parent, frame);
        if (tree->nodes.items[*link].frame == frame)
            return *link;
        link = &tree->links.items[*link].next_sibling;
    }
    return indexed_child(tree, parent, frame);
}

bool tt_tree_finish(struct tt_tree *tree)
{
    struct tt_node *nodes = tree->nodes.items;
    tt_index_release(&tree->children);
    free(tree->links.items);
    tree->links.items = NULL;
    uint32_t *indexes =
        tt_allocate(tree->nodes.count, sizeof *indexes); /* at first: whether kept */
    if (!indexes)
        return false;
    for (size_t id = tree->nodes.count - 1; id > 0; id--) {
        tt_node_add(&nodes[nodes[id].parent], 0, nodes[id].total, 0);
        tt_node_add(&nodes[0], nodes[id].self, 0, 0);
        if (indexes[id] || nodes[id].total || nodes[id].count)
            indexes[id] = indexes[nodes[id].parent] = true;
    }
    uint32_t kept = 1;
    indexes[0] = 0;
    for (size_t id = 1; id < tree->nodes.count; id++) {
        if (indexes[id]) {
            indexes[id] = kept;
            nodes[kept] = nodes[id];
            nodes[kept++].parent = indexes[nodes[id].parent];
        }
    }
    tree->nodes.count = kept;
    free(indexes);
    return !tree->out_of_memory;
}

static int compare_frames(const struct tt_trace *trace, uint32_t a, uint32_t b)
{
    const struct tt_frame *x = &trace->frames.items[a], *y = &trace->frames.items[b];
    int order = tt_str_compare(tt_frame_name(trace, a), tt_frame_name(trace, b));
    if (!order)
        order = tt_str_compare(tt_trace_text(trace, x->url), tt_trace_text(trace, y->url));
    if (!order)
        order = TT_COMPARE(x->line, y->line);
    return order ? order : TT_COMPARE(x->column, y->column);
}

int tt_node_compare(const struct tt_trace *trace, enum tt_order order, const struct tt_node *a,
                    const struct tt_node *b)
{
    int result = 0;
    if (order == TT_ORDER_SELF)
        result = TT_COMPARE(b->self, a->self);
    else if (order == TT_ORDER_TOTAL)
        result = TT_COMPARE(b->total, a->total);
    else if (order == TT_ORDER_COUNT)
        result = TT_COMPARE(b->count, a->count);
    return result ? result : compare_frames(trace, a->frame, b->frame);
}

struct sibling_order {
    const struct tt_tree *tree;
    const struct tt_trace *trace;
    enum tt_order order;
    size_t limit;
};

static int compare_siblings(const void *a, const void *b, const void *context)
{
    const struct sibling_order *by = context;
    const struct tt_node *nodes = by->tree->nodes.items;
    return tt_node_compare(by->trace, by->order, &nodes[*(const uint32_t *)a],
                           &nodes[*(const uint32_t *)b]);
}

static bool sort_children(struct tt_tree_links *links, size_t parent, tt_ids *scratch,
                          const struct sibling_order *by)
{
    scratch->count = 0;
    for (uint32_t child = links[parent].first_child; child; child = links[child].next_sibling)
        if (!TT_PUSH(scratch, child))
            return false;
    if (!tt_sort_first(scratch->items, scratch->count, by->limit, sizeof *scratch->items,
                       compare_siblings, by))
        return false;
    uint32_t *link = &links[parent].first_child;
    for (size_t i = 0; i < scratch->count; i++) {
        *link = scratch->items[i];
        link = &links[*link].next_sibling;
    }
    *link = 0;
    return true;
}

bool tt_tree_walk_init_shown(struct tt_tree_walk *walk, const struct tt_tree *tree,
                             const struct tt_trace *trace, enum tt_order order,
                             struct tt_shown_siblings shown)
{
    struct tt_tree_links *links = tt_allocate(tree->nodes.count, sizeof *links);
    *walk =
        (struct tt_tree_walk){.depth = SIZE_MAX, .entering = true, .tree = tree, .links = links};
    if (!links)
        return false;
    for (size_t id = tree->nodes.count - 1; id > 0; id--) {
        uint32_t *first = &links[tree->nodes.items[id].parent].first_child;
        links[id].next_sibling = *first;
        *first = (uint32_t)id;
    }
    tt_ids scratch = {0};
    bool ok = true;
    for (size_t id = 0; ok && order != TT_ORDER_ANY && id < tree->nodes.count; id++)
        if (!shown.min_total || tree->nodes.items[id].total >= shown.min_total)
            ok = sort_children(links, id, &scratch,
                               &(struct sibling_order){tree, trace, order, shown.first});
    free(scratch.items);
    return ok;
}

bool tt_tree_step(struct tt_tree_walk *walk)
{
    struct tt_tree_links links = walk->links[walk->node];
    if (walk->entering && links.first_child) {
        walk->node = links.first_child;
        walk->depth++;
    } else if (walk->entering) {
        walk->entering = false;
    } else if (links.next_sibling) {
        walk->node = links.next_sibling;
        walk->entering = true;
    } else {
        walk->node = walk->tree->nodes.items[walk->node].parent;
        walk->depth--;
    }
    return walk->node != 0;
}

void tt_tree_walk_release(struct tt_tree_walk *walk)
{
    free(walk->links);
    walk->links = NULL;
}
