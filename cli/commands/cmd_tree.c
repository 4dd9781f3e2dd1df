#include "analyze/bottom_up.h"
#include "analyze/call_tree.h"
#include "analyze/outline.h"
#include "command.h"
#include "commands/weights.h"

struct tree_options {
    bool reverse, fold_recursion;
    size_t max_depth, limit;
    double min_share;
};

static const struct tree_options defaults = {.limit = CLI_DEFAULT_ROWS};

#define AT(member) offsetof(struct tree_options, member)

static const struct cli_option options[] = {
    {"reverse", 0, NULL, CLI_FLAG, AT(reverse), "show each function with its callers under it"},
    {"depth", 0, "LEVELS", CLI_COUNT, AT(max_depth), "show at most LEVELS levels of the tree"},
    {"min-share", 0, "PERCENT", CLI_PERCENT, AT(min_share),
     "leave out rows whose share is below PERCENT"},
    {"fold-recursion", 0, NULL, CLI_FLAG, AT(fold_recursion),
     "merge recursive calls into the outermost call"},
    CLI_LIMIT_OPTION(AT(limit)),
    {0},
};

static bool write_outline(struct cli_session *session, const struct tt_tree *tree,
                          const struct tt_outline *outline, bool reversed)
{
    enum { OWN_CELLS = 3 };
    static const struct tt_column columns[] = {
        {"id", NULL, TT_COLUMN_NUMBER},
        {"parent", NULL, TT_COLUMN_NUMBER},
        {"depth", NULL, TT_COLUMN_NUMBER},
        CLI_WEIGHT_COLUMNS,
    };
    struct tt_table table = {.key = "rows", TT_COLUMNS(columns)};
    for (size_t i = 0; i < outline->lines.count; i++) {
        struct tt_outline_line line = outline->lines.items[i];
        const struct tt_node *node = &tree->nodes.items[line.node];
        struct tt_cell cells[TT_COUNT(columns)] = {
            tt_integer_cell((int64_t)i + 1),
            tt_integer_cell(line.parent ? line.parent : TT_NONE),
            tt_integer_cell(line.depth),
        };
        cli_weight_cells(&table, session->trace, node, tree->whole,
                         reversed ? node->self : node->total, cells + OWN_CELLS);
        cells[OWN_CELLS + CLI_NAME_CELL].indent = line.depth;
        tt_table_add(&table, cells, TT_COUNT(cells));
    }
    return cli_write_weights(session, &table, tree, outline->available);
}

static bool show(struct cli_session *session, const struct tree_options *own,
                 const struct tt_tree *calls)
{
    struct tt_outline_limits limits = {
        .order = own->reverse ? TT_ORDER_SELF : TT_ORDER_TOTAL,
        .min_weight = tt_portion(calls->whole, (int64_t)(own->min_share * 1e9 + 0.5), 1000000000),
        .max_depth = own->max_depth,
        .max_lines = own->limit,
    };
    struct tt_reversal reversal = {.min_total = limits.min_weight,
                                   .max_depth = limits.max_depth,
                                   .heaviest = limits.max_lines};
    struct tt_tree reversed = {0};
    const struct tt_tree *tree = own->reverse ? &reversed : calls;
    struct tt_outline outline = {0};
    bool ok = (!own->reverse || tt_reverse(session->trace, calls, reversal, &reversed)) &&
              tt_outline(session->trace, tree, limits, &outline);
    ok = ok ? write_outline(session, tree, &outline, own->reverse) : tt_fail_memory(&session->err);
    free(outline.lines.items);
    tt_tree_release(&reversed);
    return ok;
}

static bool run(struct cli_session *session, const void *own)
{
    const struct tree_options *tree = own;
    struct tt_tree calls = {0};
    bool ok = cli_session_load(session, (struct tt_needs){.call_tree_only = true}) &&
              tt_call_tree(&session->selection,
                           (struct tt_tree_shape){.expands_routes = true,
                                                  .fold_recursion = tree->fold_recursion},
                           &calls) &&
              show(session, tree, &calls);
    tt_tree_release(&calls);
    return ok;
}

const struct cli_command cli_tree = {
    .name = "tree",
    .summary = "show the call tree, or the callers of each function",
    .examples = "  trace-tool tree --depth 6 --min-share 1 -n 0 trace.json.gz\n"
                "  trace-tool tree --reverse --focus pbkdf2Sync app.cpuprofile\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
