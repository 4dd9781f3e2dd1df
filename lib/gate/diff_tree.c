#include "gate/diff_tree.h"

#include "gate/counterparts.h"

/* A thread with less than this part of its side may be missing from the other by chance. */
enum { THREAD_PARTS = 100 };

struct place {
    uint32_t frame;
    const struct tt_entity *function;
    uint32_t route;
};

struct builder {
    struct tt_diff_tree *diff;
    const struct tt_run_stacks *stacks;
    struct tt_summary *summary;
    bool has_threads;
};

static struct tt_entity_key label_key(const struct tt_run_stacks *stacks, uint32_t label)
{
    return stacks->labels.entities.items[label - 1].key;
}

static bool is_thread(const struct tt_run_stacks *stacks, const struct tt_node *node)
{
    return node->frame && label_key(stacks, node->frame).kind == TT_ENTITY_TRACE;
}

/* `diff` knows nothing of threads. They stay apart only if that cannot keep a function from its
 * counterpart, as it would if the threads of old.js and new.js were compared. */
static bool choose_threads(struct builder *builder)
{
    enum { IN_BASE = 1, IN_NEW = 2, IS_LARGE = 4 };
    const struct tt_run_stacks *stacks = builder->stacks;
    uint8_t *flags = tt_allocate(stacks->kinds.count + 1, sizeof *flags);
    if (!flags)
        return false;
    for (int side = IN_BASE; side <= IN_NEW; side++) {
        const struct tt_tree *tree = side == IN_BASE ? &stacks->base.tree : &stacks->new.tree;
        for (size_t id = 1; id < tree->nodes.count; id++) {
            const struct tt_node *node = &tree->nodes.items[id];
            bool is_large = node->total > tree->nodes.items[0].total / THREAD_PARTS;
            if (is_thread(stacks, node))
                flags[node->frame] |= (uint8_t)(side | (is_large ? IS_LARGE : 0));
        }
    }
    size_t kinds = 0;
    bool do_sides_agree = true;
    for (size_t label = 1; label < stacks->kinds.count; label++) {
        kinds += flags[label] != 0;
        do_sides_agree &=
            flags[label] != (IN_BASE | IS_LARGE) && flags[label] != (IN_NEW | IS_LARGE);
    }
    builder->has_threads = kinds > 1 && (do_sides_agree || !stacks->base.runs);
    free(flags);
    return true;
}

static uint32_t to_summary(const struct builder *builder, uint32_t string)
{
    return tt_summary_intern(builder->summary, tt_summary_text(&builder->stacks->labels, string));
}

static uint32_t to_names(const struct builder *builder, uint32_t string)
{
    return tt_trace_intern(builder->diff->names, tt_summary_text(builder->summary, string));
}

static struct place place_of(const struct builder *builder, uint32_t label, bool is_base)
{
    struct tt_entity_key key = label_key(builder->stacks, label);
    key.name = to_summary(builder, key.name);
    key.script = to_summary(builder, key.script);
    struct place place = {.route = key.kind == TT_ENTITY_ROUTE ? key.name : 0};
    if (tt_entity_kind_is_of_function(key.kind))
        place.function = tt_find_row(builder->summary, key, is_base);
    if (place.function)
        key = place.function->key;

    struct tt_trace *names = builder->diff->names;
    place.frame = tt_trace_frame(
        names, (struct tt_frame){to_names(builder, key.name), .url = to_names(builder, key.script),
                                 .line = key.line, .column = key.column,
                                 .type = tt_entity_kind_is_of_function(key.kind) ? TT_FRAME_FUNCTION
                                                                                 : TT_FRAME_GROUP});
    uint8_t *kind = &names->frames.items[place.frame].kind;
    *kind = TT_MAX(*kind, builder->stacks->kinds.items[label]);
    return place;
}

/* The sums are whole until they are all made, so that their order does not matter. */
static void divide_by_runs(struct tt_diff_tree *diff, size_t runs, bool is_base)
{
    for (size_t id = 0; id < diff->nodes.count; id++) {
        struct tt_node *sums = &diff->tree.nodes.items[id];
        *(is_base ? &diff->nodes.items[id].base : &diff->nodes.items[id].new) =
            (struct tt_diff_weights){(double)sums->self / (double)runs,
                                     (double)sums->total / (double)runs};
        if (is_base)
            sums->self = sums->total = 0;
    }
}

static bool add_side(const struct builder *builder, const struct tt_side_stacks *side, bool is_base)
{
    struct tt_diff_tree *diff = builder->diff;
    struct place *places = tt_allocate(builder->stacks->kinds.count + 1, sizeof *places);
    uint32_t *ids = tt_allocate(side->tree.nodes.count, sizeof *ids);
    bool ok = places && ids;
    for (size_t from = 0; ok && from < side->tree.nodes.count; from++) {
        const struct tt_node *node = &side->tree.nodes.items[from];
        struct place *place = &places[node->frame];
        if (!builder->has_threads && is_thread(builder->stacks, node))
            continue;
        if (from && !place->frame)
            *place = place_of(builder, node->frame, is_base);
        uint32_t id = ids[from] =
            from ? tt_tree_child(&diff->tree, ids[node->parent], place->frame) : 0;
        tt_node_add(&diff->tree.nodes.items[id], node->self, node->total, 0);
        ok = TT_EXTEND(&diff->nodes, diff->tree.nodes.count);
        if (ok) {
            diff->nodes.items[id].function = place->function;
            diff->nodes.items[id].route = place->route;
        }
    }
    if (ok)
        divide_by_runs(diff, side->runs, is_base);
    free(places);
    free(ids);
    return ok;
}

bool tt_diff_tree_build(struct tt_diff_tree *diff, const struct tt_run_stacks *stacks,
                        struct tt_summary *summary)
{
    struct builder builder = {diff, stacks, summary};
    diff->has_base = stacks->base.runs > 0;
    diff->new_runs = stacks->new.runs;
    diff->names = tt_trace_new();
    return diff->names && tt_tree_init(&diff->tree) && choose_threads(&builder) &&
           (!diff->has_base || add_side(&builder, &stacks->base, true)) &&
           add_side(&builder, &stacks->new, false) && !diff->tree.out_of_memory &&
           !diff->names->out_of_memory && !summary->out_of_memory;
}

void tt_diff_tree_release(struct tt_diff_tree *diff)
{
    tt_trace_free(diff->names);
    tt_tree_release(&diff->tree);
    free(diff->nodes.items);
}
