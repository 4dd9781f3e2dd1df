#include "analyze/call_tree.h"

/* A tree of two levels, functions and their lines, in which `count` holds the hits. */
static bool sum_hits(struct tt_trace *trace, struct tt_tree *hits)
{
    for (size_t i = 0; i < trace->line_hits.count; i++) {
        struct tt_line_hits line = trace->line_hits.items[i];
        struct tt_frame label = trace->frames.items[line.frame];
        label.category = label.column = 0;
        uint32_t function = tt_tree_child(hits, 0, tt_trace_frame(trace, label));
        label.line = label.url ? line.line : label.line; /* a built-in's lines are its caller's */
        uint32_t node = tt_tree_child(hits, function, tt_trace_frame(trace, label));
        tt_node_add(&hits->nodes.items[function], 0, 0, line.hits);
        tt_node_add(&hits->nodes.items[node], 0, 0, line.hits);
    }
    return !hits->out_of_memory;
}

/* Portions are taken of running sums, so that rounding loses nothing. */
static void split_node(struct tt_tree *tree, uint32_t id, int64_t hidden,
                       const struct tt_tree *hits, uint32_t function, const uint32_t *next_line)
{
    struct tt_node whole = tree->nodes.items[id];
    whole.count -= tt_portion(whole.count, hidden, whole.self);
    whole.self -= hidden;
    int64_t all = hits->nodes.items[function].count, before = 0;
    for (uint32_t line = next_line[function]; line; line = next_line[line]) {
        const struct tt_node *on_line = &hits->nodes.items[line];
        int64_t through = tt_add(before, on_line->count);
        int64_t self = tt_portion(whole.self, through, all) - tt_portion(whole.self, before, all);
        int64_t count =
            tt_portion(whole.count, through, all) - tt_portion(whole.count, before, all);
        before = through;
        if (on_line->frame == whole.frame)
            continue;
        uint32_t child = tt_tree_child(tree, id, on_line->frame);
        tt_node_add(&tree->nodes.items[child], self, self, count);
        tt_node_add(&tree->nodes.items[id], -self, -self, -count);
    }
}

/* Most profiles have a few such samples, which their rows explain well enough. */
static void warn_of_unknown_lines(struct tt_trace *trace)
{
    enum { LEAST_PERCENT = 5 };
    int64_t all = 0, unknown = 0;
    for (size_t i = 0; i < trace->line_hits.count; i++) {
        struct tt_line_hits line = trace->line_hits.items[i];
        all = tt_add(all, line.hits);
        unknown = tt_add(unknown, line.line ? 0 : line.hits);
    }
    if (unknown > tt_portion(all, LEAST_PERCENT, 100) &&
        !trace->warnings.of[TT_WARN_UNKNOWN_LINES].count)
        tt_note(&trace->warnings, TT_WARN_UNKNOWN_LINES, unknown);
}

bool tt_split_by_line(struct tt_trace *trace, struct tt_tree *tree, const tt_integers *hidden)
{
    warn_of_unknown_lines(trace);
    if (!trace->line_hits.count && !trace->warnings.of[TT_WARN_NO_LINES].count)
        tt_note(&trace->warnings, TT_WARN_NO_LINES, 1);
    struct tt_tree hits;
    bool ok = tt_tree_init(&hits) && sum_hits(trace, &hits);
    size_t function_count = hits.nodes.count, count = tree->nodes.count;
    uint32_t *next_line =
        ok ? tt_allocate(function_count, sizeof *next_line) : NULL; /* a list from each function */
    for (uint32_t id = 1; next_line && id < function_count; id++) {
        uint32_t function = hits.nodes.items[id].parent;
        if (function) {
            next_line[id] = next_line[function];
            next_line[function] = id;
        }
    }
    for (uint32_t id = 1; next_line && id < count; id++) {
        uint32_t function = tt_tree_child(&hits, 0, tree->nodes.items[id].frame);
        if (function && function < function_count && tree->nodes.items[id].self)
            split_node(tree, id, id < hidden->count ? hidden->items[id] : 0, &hits, function,
                       next_line);
    }
    ok = next_line && !hits.out_of_memory;
    free(next_line);
    tt_tree_release(&hits);
    return ok;
}
