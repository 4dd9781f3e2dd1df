#include <inttypes.h>

#include "analyze/bottom_up.h"
#include "analyze/call_tree.h"
#include "command.h"
#include "commands/weights.h"
#include "io/escape.h"
#include "load/snapshot_files.h"
#include "render/findings_text.h"
#include "render/report_tables.h"
#include "render/report_verdict.h"
#include "render/trace_cells.h"
#include "runtime/classify.h"

struct report_options {
    int64_t long_task_ns;
    size_t limit;
};

static const struct report_options defaults = {TT_LONG_TASK_NS, .limit = 3};

static const struct cli_option options[] = {
    {"long-task", 0, "TIME", CLI_DURATION, offsetof(struct report_options, long_task_ns),
     "count tasks, event-loop blocks and requests longer than TIME as long (default: 50ms)"},
    {"limit", 'n', "ROWS", CLI_COUNT, offsetof(struct report_options, limit),
     "print at most ROWS rows in each section, or all if 0 (default: 3)"},
    {0},
};

static void write_words(struct tt_output *out, const char *before_each, const tt_texts *words)
{
    for (size_t i = 0; i < words->count; i++) {
        tt_write_text(out, before_each);
        tt_write_shell_word(out, tt_str_of(words->items[i]));
    }
}

static void write_limits(struct tt_output *out, const struct tt_limits *limits)
{
    for (enum tt_limit_kind which = 0; which < TT_LIMITS; which++)
        if (limits->of[which])
            tt_write_format(out, " --allow %s=%" PRId64, tt_limit_name(which), limits->of[which]);
}

/* A finding's command must load the same trace, or its names and times would differ. */
static struct tt_table list_findings(const struct cli_session *session,
                                     const struct tt_report_view *view,
                                     const struct tt_findings *findings)
{
    struct tt_output inputs = {.descriptor = TT_TO_MEMORY};
    tt_write_text(&inputs, session->shared.as_recorded ? " --as-recorded" : "");
    write_limits(&inputs, &session->shared.limits);
    write_words(&inputs, " --symbols ", &session->shared.symbols);
    write_words(&inputs, " ", &session->operands);
    struct tt_table table = tt_findings_table(view, findings, tt_output_text(&inputs));
    table.out_of_memory |= inputs.failure != 0;
    tt_output_release(&inputs);
    return table;
}

static bool write_for_people(struct cli_session *session, const struct tt_report_view *view,
                             const struct tt_findings *findings)
{
    struct tt_table tables[] = {
        tt_report_table_facts(view),      tt_report_table_threads(view),
        tt_report_table_hottest(view),    tt_report_table_packages(view),
        tt_report_table_long_tasks(view), tt_report_table_longest_task(view),
        tt_report_table_blocks(view),     tt_report_table_timings(view),
        tt_report_table_requests(view),   tt_report_table_routes(view)};
    struct tt_table *pointers[TT_COUNT(tables)];
    for (size_t i = 0; i < TT_COUNT(tables); i++)
        pointers[i] = &tables[i];
    if (!cli_session_write(session, pointers, TT_COUNT(tables)))
        return false;
    tt_write_char(session->out, '\n');
    if (!findings->count)
        return tt_write_verdict(session->out, view, findings, session->style) ||
               tt_fail_memory(&session->err);
    struct tt_table found = list_findings(session, view, findings);
    struct tt_table quotes = tt_quotes_table(view, findings);
    bool ok = !(found.out_of_memory || quotes.out_of_memory) || tt_fail_memory(&session->err);
    if (ok)
        tt_write_findings(session->out, &found, &quotes,
                          session->shared.format == TT_FORMAT_MARKDOWN, session->style);
    tt_table_release(&found);
    tt_table_release(&quotes);
    return ok;
}

/* CSV has room for one table, and gets the findings. */
static bool write_for_programs(struct cli_session *session, const struct tt_report_view *view,
                               const struct tt_findings *findings)
{
    struct tt_table tables[] = {
        tt_report_table_facts(view),      list_findings(session, view, findings),
        tt_quotes_table(view, findings),  tt_checks_table(findings),
        tt_report_table_threads(view),    tt_report_table_hottest(view),
        tt_report_table_packages(view),   tt_report_table_startup(view),
        tt_report_table_long_tasks(view), tt_report_table_blocks(view),
        tt_report_table_timings(view),    tt_report_table_requests(view),
        tt_report_table_routes(view)};
    struct tt_table *pointers[TT_COUNT(tables)];
    for (size_t i = 0; i < TT_COUNT(tables); i++)
        pointers[i] = &tables[i];
    return cli_session_write(session, pointers, TT_COUNT(tables));
}

static bool report_on_time(struct cli_session *session, const struct report_options *own)
{
    struct tt_report report;
    bool ok = tt_report_measure(&session->selection, own->long_task_ns, &report);
    if (ok) {
        struct tt_report_view view = {session->trace, &report, own->limit,
                                      tt_format_is_for_people(session->shared.format),
                                      &session->shared.filters};
        struct tt_findings findings;
        tt_find(session->trace, &report, &findings);
        ok = tt_quote_findings(&session->selection, &report, &findings) &&
             (view.for_people ? write_for_people : write_for_programs)(session, &view, &findings);
    }
    tt_report_release(&report);
    return ok;
}

/* A ranking of machine code seldom says whose work that was, but the callers do. */
static struct tt_table list_heaviest_stack(const struct tt_trace *trace,
                                           const struct tt_tree *calls, size_t limit)
{
    static const struct tt_column columns[] = {{"total_share", "%", TT_COLUMN_SHARE},
                                               TT_FRAME_COLUMNS};
    struct tt_table table = {"heaviest_stack",
                             "The heaviest stack, innermost first:", TT_COLUMNS(columns)};
    const struct tt_node *nodes = calls->nodes.items;
    uint32_t id = calls->nodes.count > 1;
    for (uint32_t other = 2; other < calls->nodes.count; other++)
        id = nodes[other].self > nodes[id].self ? other : id;
    for (; id && (!limit || table.row_count < limit); id = nodes[id].parent) {
        struct tt_frame_cells frame = tt_frame_cells(&table, trace, nodes[id].frame);
        TT_ADD_ROW(&table, tt_share_cell(nodes[id].total, calls->whole), TT_FRAME_CELLS(frame));
    }
    return table;
}

static bool write_ranking(struct cli_session *session, const tt_rows *rows,
                          const struct tt_tree *calls, size_t limit)
{
    enum { RANKING_SECTIONS = 2, STACK_SECTIONS = 5 }; /* whose room on the screen each takes */
    static const struct tt_column fact_columns[] = {{"unit", "measured", TT_COLUMN_TEXT}};
    static const struct tt_column columns[] = {CLI_WEIGHT_COLUMNS};
    const struct tt_trace *trace = session->trace;
    const char *unit = tt_trace_text(trace, trace->weights.unit).ptr;
    struct tt_table facts = {TT_COLUMNS(fact_columns)};
    struct tt_table hottest = {.key = "hottest", .unit = unit, TT_COLUMNS(columns)};
    struct tt_table findings = tt_findings_table(NULL, &(struct tt_findings){0}, tt_str_of(""));
    TT_ADD_ROW(&facts, tt_word_cell(unit));
    for (size_t i = 0; i < tt_shown_rows(rows->count, limit * RANKING_SECTIONS); i++) {
        struct tt_cell cells[CLI_WEIGHT_CELLS];
        cli_weight_cells(&hottest, trace, &rows->items[i], calls->whole, rows->items[i].self,
                         cells);
        tt_table_add(&hottest, cells, CLI_WEIGHT_CELLS);
    }
    struct tt_table stack = list_heaviest_stack(trace, calls, limit * STACK_SECTIONS);
    cli_warn_if_all_zero(session->trace);
    return cli_session_write(session, (struct tt_table *[]){&facts, &findings, &hottest, &stack},
                             4);
}

/* Of a profile whose weights are not times, there is only to say where they went. */
static bool report_on_weights(struct cli_session *session, const struct report_options *own)
{
    struct tt_tree calls = {0};
    tt_rows rows = {0};
    size_t limit = TT_MIN(own->limit, UINT16_MAX);
    bool ok =
        tt_call_tree(&session->selection, (struct tt_tree_shape){0}, &calls) &&
        (tt_rank(session->trace, &calls, TT_ORDER_SELF, &rows) || tt_fail_memory(&session->err)) &&
        write_ranking(session, &rows, &calls, limit);
    if (ok && tt_format_is_for_people(session->shared.format))
        tt_write_text(session->out,
                      "\nNo findings: the rules need times, which this input does not "
                      "have.\n`trace-tool tree` shows what called what.\n");
    free(rows.items);
    tt_tree_release(&calls);
    return ok;
}

static bool has_only_snapshots(const struct cli_session *session)
{
    const struct tt_paths *paths = &session->paths;
    for (size_t i = 0; i < paths->list.count; i++)
        if (!tt_path_is_snapshot(&paths->list.items[i], &session->shared.limits))
            return false;
    return true;
}

static bool run(struct cli_session *session, const void *own)
{
    struct tt_needs needs = {.requests = true, .findings = true, .lines = true, .stacks = true};
    if (has_only_snapshots(session))
        return cli_heap.run(session, cli_heap.defaults);
    return cli_session_load(session, needs) &&
           (session->trace->weights.unit ? report_on_weights : report_on_time)(session, own);
}

const struct cli_command cli_report = {
    .name = "report",
    .summary = "summarize where the time went and what is likely wrong",
    .examples = "  trace-tool trace.json.gz\n"
                "  trace-tool report --long-task 16ms --during click trace.json.gz\n"
                "  trace-tool report --symbols dist --format markdown app.cpuprofile\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
