#include "analyze/bottom_up.h"
#include "analyze/call_tree.h"
#include "command.h"
#include "commands/weights.h"

struct top_options {
    enum tt_order order;
    size_t limit;
};

static const struct top_options defaults = {.limit = CLI_DEFAULT_ROWS};

static const struct cli_option options[] = {
    {"sort", 0, "self|total|count", CLI_CHOICE, offsetof(struct top_options, order),
     "choose the column to sort by (default: self)"},
    CLI_LIMIT_OPTION(offsetof(struct top_options, limit)),
    {0},
};

static bool write_ranking(struct cli_session *session, const struct top_options *top,
                          const tt_rows *rows, const struct tt_tree *calls)
{
    static const struct tt_column columns[] = {CLI_WEIGHT_COLUMNS};
    struct tt_table table = {.key = "rows", TT_COLUMNS(columns)};
    for (size_t i = 0; i < tt_shown_rows(rows->count, top->limit); i++) {
        const struct tt_node *row = &rows->items[i];
        struct tt_cell cells[CLI_WEIGHT_CELLS];
        cli_weight_cells(&table, session->trace, row, calls->whole,
                         top->order == TT_ORDER_TOTAL ? row->total : row->self, cells);
        tt_table_add(&table, cells, CLI_WEIGHT_CELLS);
    }
    return cli_write_weights(session, &table, calls, rows->count);
}

static bool run(struct cli_session *session, const void *own)
{
    const struct top_options *top = own;
    struct tt_tree calls = {0};
    tt_rows rows = {0};
    bool ok = cli_session_load(session, (struct tt_needs){.call_tree_only = true}) &&
              tt_call_tree(&session->selection, (struct tt_tree_shape){0}, &calls) &&
              (tt_rank_first(session->trace, &calls, top->order, top->limit, &rows) ||
               tt_fail_memory(&session->err)) &&
              write_ranking(session, top, &rows, &calls);
    free(rows.items);
    tt_tree_release(&calls);
    return ok;
}

const struct cli_command cli_top = {
    .name = "top",
    .alias = "bottom-up",
    .summary = "rank functions and slices by self or total time",
    .examples = "  trace-tool top trace.perfetto\n"
                "  trace-tool top --thread CrRendererMain --during click trace.json.gz\n"
                "  trace-tool top --by package -n 0 --format json app.cpuprofile\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
