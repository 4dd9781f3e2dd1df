/* Sums, for every function at once, its hits by line and its time by callee. */
#include "analyze/list/listing.h"

#include "analyze/call_tree.h"
#include "base/sort.h"

/* The time of a hidden callee is self time of the line that calls it, so the tree needs every
 * frame, and --hide and the like are applied here. */
static bool build_whole_tree(const struct tt_selection *selection, struct tt_tree *tree)
{
    size_t count = selection->frame_count;
    struct tt_filters filters = *selection->filters;
    struct tt_selection unhidden = *selection;
    filters.by = TT_BY_FUNCTION;
    unhidden.filters = &filters;
    unhidden.frames = tt_allocate(count, sizeof *unhidden.frames);
    for (size_t id = 0; unhidden.frames && id < count; id++)
        unhidden.frames[id].bits = selection->frames[id].bits |
                                   TT_STATE_BITS(.visible = true, .shown = true, .is_self = true);
    bool ok = unhidden.frames ? tt_call_tree(&unhidden, (struct tt_tree_shape){0}, tree)
                              : tt_fail_memory(selection->err);
    free(unhidden.frames);
    return ok;
}

struct label_info {
    struct tt_stack_state state;
    uint32_t open_call; /* in a walk: the child through which it left the innermost such node */
};

struct node_info {
    int64_t hidden_self; /* what goes to its caller because it is hidden, with its hidden callees */
    int64_t total;       /* without the time in which its caller is called again */
    uint32_t outer_call; /* the `open_call` that it replaced */
};

struct summer {
    struct tt_listing *listing;
    struct tt_tree tree;
    TT_VECTOR(struct label_info) labels;
    struct node_info *nodes;
    struct tt_map indexes; /* of parts, from 1 */
};

static bool label_frames(struct summer *summer)
{
    struct tt_listing *listing = summer->listing;
    for (uint32_t id = 1; id < listing->selection->frame_count; id++) {
        uint32_t label = tt_label(&listing->labeller, id, 0);
        if (!TT_EXTEND(&summer->labels, listing->selection->trace->frames.count))
            return false;
        summer->labels.items[label].state.bits |= listing->selection->frames[id].bits;
    }
    return true;
}

static void sum_hidden_time(struct summer *summer)
{
    for (size_t id = summer->tree.nodes.count; id-- > 1;) {
        struct tt_node *node = &summer->tree.nodes.items[id];
        struct node_info *info = &summer->nodes[id], *caller = &summer->nodes[node->parent];
        int64_t self = tt_add(node->self, info->hidden_self);
        bool is_hidden = !summer->labels.items[node->frame].state.visible;
        node->self = is_hidden ? 0 : self;
        info->hidden_self = is_hidden ? self : 0;
        info->total = node->total;
        caller->hidden_self = tt_add(caller->hidden_self, info->hidden_self);
    }
    summer->listing->whole = tt_subtract(summer->tree.whole, summer->nodes[0].hidden_self);
}

static bool subtract_recursion(struct summer *summer)
{
    const struct tt_node *nodes = summer->tree.nodes.items;
    struct tt_tree_walk walk;
    bool ok =
        tt_tree_walk_init(&walk, &summer->tree, summer->listing->selection->trace, TT_ORDER_ANY);
    while (ok && tt_tree_step(&walk)) {
        const struct tt_node *node = &nodes[walk.node];
        uint32_t *from_caller = &summer->labels.items[nodes[node->parent].frame].open_call;
        if (!walk.entering) {
            *from_caller = summer->nodes[walk.node].outer_call;
            continue;
        }
        summer->nodes[walk.node].outer_call = *from_caller;
        *from_caller = walk.node;
        struct node_info *call = &summer->nodes[summer->labels.items[node->frame].open_call];
        call->total = tt_subtract(call->total, node->total);
    }
    tt_tree_walk_release(&walk);
    return ok;
}

static bool add_part(struct summer *summer, struct tt_listing_part part)
{
    struct tt_listing *listing = summer->listing;
    struct tt_key key = {(uint64_t)part.function, part.line, part.callee};
    uint32_t index = tt_map_get(&summer->indexes, key);
    if (!index)
        return TT_PUSH(&listing->parts, part) &&
               tt_map_put(&summer->indexes, key, (uint32_t)listing->parts.count);
    struct tt_listing_part *sum = &listing->parts.items[index - 1];
    sum->self = tt_add(sum->self, part.self);
    sum->total = tt_add(sum->total, part.total);
    return true;
}

static bool sum_parts(struct summer *summer)
{
    struct tt_listing *listing = summer->listing;
    const struct tt_trace *trace = listing->selection->trace;
    const struct tt_node *nodes = summer->tree.nodes.items;
    bool ok = true;
    for (size_t id = 1; ok && id < summer->tree.nodes.count; id++)
        if (summer->nodes[id].total > 0)
            ok = add_part(summer, (struct tt_listing_part){
                                      nodes[nodes[id].parent].frame, .callee = nodes[id].frame,
                                      summer->nodes[id].hidden_self, summer->nodes[id].total});
    for (size_t i = 0; ok && i < trace->line_hits.count; i++) {
        struct tt_line_hits hits = trace->line_hits.items[i];
        ok = add_part(summer, (struct tt_listing_part){tt_label(&listing->labeller, hits.frame, 0),
                                                       hits.line, .self = hits.hits});
    }
    return ok &&
           tt_sort_by_key(listing->parts.items, listing->parts.count, sizeof *listing->parts.items);
}

static bool rank_functions(struct summer *summer)
{
    struct tt_listing *listing = summer->listing;
    const struct tt_trace *trace = listing->selection->trace;
    tt_rows *functions = &listing->functions;
    if (!tt_rank(trace, &summer->tree, TT_ORDER_SELF, functions) ||
        !TT_EXTEND(&listing->rows, trace->frames.count))
        return false;
    uint32_t kept = 0;
    for (size_t i = 0; i < functions->count; i++) {
        struct tt_node row = functions->items[i];
        const struct tt_frame *frame = &trace->frames.items[row.frame];
        if (summer->labels.items[row.frame].state.shown && frame->type != TT_FRAME_EVENT &&
            !(frame->traits & TT_TRAIT_PSEUDO)) {
            functions->items[kept++] = row;
            listing->rows.items[row.frame] = kept;
        }
    }
    functions->count = kept;
    return true;
}

static bool sum_tree(struct summer *summer)
{
    summer->nodes = tt_allocate(summer->tree.nodes.count, sizeof *summer->nodes);
    if (!summer->nodes || !label_frames(summer))
        return false;
    sum_hidden_time(summer);
    return subtract_recursion(summer) && sum_parts(summer) && rank_functions(summer);
}

bool tt_listing_init(struct tt_listing *listing, const struct tt_selection *selection)
{
    *listing = (struct tt_listing){.selection = selection,
                                   .labeller = {selection->trace, TT_BY_FUNCTION},
                                   .sources = {selection->trace}};
    struct summer summer = {listing};
    bool ok = build_whole_tree(selection, &summer.tree) &&
              tt_selection_succeeded(selection, sum_tree(&summer));
    tt_tree_release(&summer.tree);
    free(summer.labels.items);
    free(summer.nodes);
    tt_map_release(&summer.indexes);
    return ok;
}

void tt_listing_release(struct tt_listing *listing)
{
    free(listing->functions.items);
    free(listing->labeller.labels.items);
    tt_source_finder_release(&listing->sources);
    free(listing->rows.items);
    free(listing->parts.items);
}
