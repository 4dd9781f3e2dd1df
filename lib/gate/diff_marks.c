#include "gate/diff_marks.h"

/* A change is large if it is this much of the run. */
#define LARGE_SHARE 0.005

/* A call is a main place of its function's change if it has this much of the part that the first
 * such place has. */
#define MAIN_PART 0.25

struct sides {
    double base, new;
};

struct function {
    const struct tt_change *row;
    uint32_t open_call;  /* while the tree is walked */
    struct sides value;  /* over all of its calls */
    double largest_part; /* that a call has of its change */
};

/* A call is a function's outermost frame in a stack, with the recursive ones above it. */
struct call {
    uint32_t outermost;
    struct sides value; /* only in the outermost node */
};

struct marker {
    struct tt_diff_tree *diff;
    struct tt_diff_rows rows;
    struct function *functions; /* by entity */
    struct call *calls;         /* by node */
    double large;               /* in the unit of the rows */
};

static struct function *function_of(const struct marker *marker, const struct tt_entity *entity)
{
    return &marker->functions[entity - marker->rows.comparison->summary->entities.items];
}

/* A function that is too small to test takes the row of a sum that it is in, if that changed. */
static void find_rows(const struct marker *marker)
{
    const struct tt_change *rows = marker->rows.functions->items;
    size_t count = marker->rows.functions->count;
    for (size_t i = 0; i < count; i++)
        if (!rows[i].small_functions)
            function_of(marker, rows[i].entity)->row = &rows[i];
    for (size_t sum = 0; sum < count; sum++) {
        for (size_t i = 0; rows[sum].small_functions && i < count; i++) {
            struct function *function = function_of(marker, rows[i].entity);
            if (function->row == &rows[i] && rows[i].delta * rows[sum].delta > 0 &&
                tt_change_is_part_of(marker->rows.comparison->summary, &rows[i], &rows[sum]))
                function->row = &rows[sum];
        }
    }
}

static void enter(const struct marker *marker, uint32_t id, struct function *function)
{
    const struct tt_diff_node *node = &marker->diff->nodes.items[id];
    struct sides value = {node->base.self, node->new.self};
    if (marker->rows.comparison->query.measure == TT_MEASURE_TOTAL)
        value = function->open_call ? (struct sides){0}
                                    : (struct sides){node->base.total, node->new.total};
    if (!function->open_call)
        function->open_call = id;
    marker->calls[id].outermost = function->open_call;
    marker->calls[function->open_call].value.base += value.base;
    marker->calls[function->open_call].value.new += value.new;
    function->value.base += value.base;
    function->value.new += value.new;
}

/* By name, so that the rounding of the sums does not depend on the order of the nodes. */
static bool find_calls(const struct marker *marker)
{
    const struct tt_diff_tree *diff = marker->diff;
    struct tt_tree_walk walk;
    bool ok = tt_tree_walk_init(&walk, &diff->tree, diff->names, TT_ORDER_NAME);
    while (ok && tt_tree_step(&walk)) {
        const struct tt_entity *entity = diff->nodes.items[walk.node].function;
        struct function *function = entity ? function_of(marker, entity) : NULL;
        if (function && walk.entering)
            enter(marker, walk.node, function);
        else if (function && function->open_call == walk.node)
            function->open_call = 0;
    }
    tt_tree_walk_release(&walk);
    return ok;
}

static double fraction(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* The row's values, shared out among the calls as their means are. The means alone would let a wild
 * run, which `diff` leaves out, hide a change. */
static struct sides share_of_row(const struct marker *marker, const struct function *function,
                                 uint32_t id)
{
    struct sides own = marker->calls[marker->calls[id].outermost].value;
    double of_new = fraction(own.new, function->value.new);
    double of_base = marker->diff->has_base ? fraction(own.base, function->value.base) : of_new;
    return (struct sides){of_base * function->row->base, of_new * function->row->new};
}

/* Positive if the call moved as its function did. */
static double part_of_change(const struct function *function, struct sides share)
{
    return function->row->delta < 0 ? share.base - share.new : share.new - share.base;
}

/* The mark of a frame that has the whole of a row's change. */
static enum tt_diff_mark mark_of_row(const struct marker *marker, const struct tt_change *row,
                                     bool is_large)
{
    const struct tt_comparison *how = marker->rows.comparison;
    if (row->verdict == TT_SLOWER)
        return is_large ? TT_MARK_SLOWER : TT_MARK_SLIGHTLY_SLOWER;
    if (row->verdict == TT_FASTER)
        return is_large ? TT_MARK_FASTER : TT_MARK_SLIGHTLY_FASTER;
    if (!tt_noise_is_judged(how) && is_large && fabs(row->delta) > 0 &&
        fabs(row->delta) >= how->min_change * row->base)
        return row->delta > 0 ? TT_MARK_GREW : TT_MARK_SHRANK;
    return row->verdict == TT_SAME ? TT_MARK_SAME : TT_MARK_UNSURE;
}

static enum tt_diff_mark mark_of_call(const struct marker *marker, const struct function *function,
                                      uint32_t id)
{
    const struct tt_change *row = function->row;
    struct sides share = share_of_row(marker, function, id);
    double part = part_of_change(function, share), main_part = MAIN_PART * function->largest_part;
    bool keeps_pace = part * row->base >= fabs(row->delta) * share.base / 2;
    if (row->verdict != TT_SAME && !(part > 0 && (part >= main_part || keeps_pace)))
        return TT_MARK_UNSURE;
    return mark_of_row(marker, row,
                       !row->small_functions && fabs(row->delta) >= marker->large &&
                           part >= fmin(main_part, marker->large));
}

/* NULL unless the node is a function that has a row. */
static struct function *compared_function(const struct marker *marker, uint32_t id)
{
    const struct tt_entity *entity = marker->diff->nodes.items[id].function;
    return entity && function_of(marker, entity)->row ? function_of(marker, entity) : NULL;
}

static void mark_functions(const struct marker *marker)
{
    struct tt_diff_node *nodes = marker->diff->nodes.items;
    for (uint32_t id = 1; id < marker->diff->nodes.count; id++) {
        struct function *function = compared_function(marker, id);
        if (function)
            function->largest_part =
                fmax(function->largest_part,
                     part_of_change(function, share_of_row(marker, function, id)));
    }
    for (uint32_t id = 1; id < marker->diff->nodes.count; id++) {
        const struct function *function = compared_function(marker, id);
        if (function) {
            nodes[id].row = function->row;
            nodes[id].mark = mark_of_call(marker, function, id);
        }
    }
}

/* A route has a row for each method and Worker, and takes the first, which changed most surely. */
static bool mark_routes(const struct marker *marker)
{
    const tt_changes *routes = marker->rows.routes;
    const struct tt_summary *summary = marker->rows.comparison->summary;
    struct tt_id_map rows = {0};
    bool ok = true;
    for (uint32_t i = (uint32_t)routes->count; ok && i > 0; i--) {
        struct tt_entity_key key = routes->items[i - 1].entity->key;
        ok = tt_str_is(tt_summary_text(summary, key.script), "outgoing") ||
             tt_id_map_put(&rows, key.name, i);
    }
    for (size_t id = 1; id < marker->diff->nodes.count; id++) {
        struct tt_diff_node *node = &marker->diff->nodes.items[id];
        uint32_t row = node->route ? tt_id_map_get(&rows, node->route) : 0;
        if (row) {
            node->row = &routes->items[row - 1];
            node->mark = mark_of_row(marker, node->row, true);
        }
    }
    tt_id_map_release(&rows);
    return ok;
}

static void mark_callers(struct tt_diff_tree *diff)
{
    for (size_t id = diff->nodes.count - 1; id > 0; id--) {
        enum tt_diff_mark own = diff->nodes.items[id].mark;
        uint32_t parent = diff->tree.nodes.items[id].parent;
        enum tt_diff_mark *mark = &diff->nodes.items[parent].mark;
        if ((own == TT_MARK_SLOWER || own == TT_MARK_CALLS_SLOWER) && *mark <= TT_MARK_SAME)
            *mark = TT_MARK_CALLS_SLOWER;
    }
}

static int64_t old_width(const struct tt_diff_tree *diff, size_t id)
{
    double width = diff->nodes.items[id].base.total * (double)diff->new_runs;
    return width < (double)INT64_MAX ? (int64_t)width : INT64_MAX;
}

/* Many small stacks are missing from a side only because no sample fell in them. */
static bool widen_for_vanished(struct tt_diff_tree *diff)
{
    struct tt_diff_node *nodes = diff->nodes.items;
    struct tt_node *widths = diff->tree.nodes.items;
    int64_t *added = tt_allocate(diff->nodes.count, sizeof *added);
    if (!added)
        return false;
    for (size_t id = diff->nodes.count; id-- > 0;) {
        if (tt_diff_node_vanished(&nodes[id]) &&
            (added[id] || nodes[id].mark > TT_MARK_SAME ||
             nodes[id].base.total >= LARGE_SHARE * nodes[0].base.total))
            added[id] = old_width(diff, id);
        widths[id].total = tt_add(widths[id].total, added[id]);
        if (id)
            added[widths[id].parent] = tt_add(added[widths[id].parent], added[id]);
    }
    for (size_t id = 0; id < diff->nodes.count; id++) {
        uint32_t parent = widths[id].parent;
        if (!tt_diff_node_vanished(&nodes[id]))
            continue;
        nodes[id].mark = TT_MARK_VANISHED;
        if (tt_diff_node_vanished(&nodes[parent]) && widths[parent].total)
            widths[id].total = old_width(diff, id);
    }
    free(added);
    return true;
}

bool tt_diff_tree_mark(struct tt_diff_tree *diff, struct tt_diff_rows rows)
{
    const struct tt_comparison *how = rows.comparison;
    struct marker marker = {diff, rows,
                            tt_allocate(how->summary->entities.count, sizeof *marker.functions),
                            tt_allocate(diff->nodes.count, sizeof *marker.calls),
                            LARGE_SHARE * (how->query.as_share ? 1 : rows.overall->base)};
    bool ok = marker.functions && marker.calls && find_calls(&marker) && mark_routes(&marker);
    if (ok) {
        find_rows(&marker);
        mark_functions(&marker);
        diff->nodes.items[0].row = rows.overall;
        diff->nodes.items[0].mark = mark_of_row(&marker, rows.overall, !how->query.as_share);
        mark_callers(diff);
    }
    free(marker.functions);
    free(marker.calls);
    return ok && widen_for_vanished(diff);
}
