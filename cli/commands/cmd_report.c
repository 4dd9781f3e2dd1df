#include "command.h"
#include "io/escape.h"
#include "render/findings_text.h"
#include "render/report_tables.h"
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

/* A finding's command needs the same symbols, or it would not know the names. */
static struct tt_table list_findings(const struct cli_session *session,
                                     const struct tt_report *report)
{
    struct tt_findings findings;
    struct tt_output inputs = {.descriptor = TT_TO_MEMORY};
    tt_find(session->trace, report, &findings);
    write_words(&inputs, " --symbols ", &session->shared.symbols);
    write_words(&inputs, " ", &session->operands);
    struct tt_table table = tt_findings_table(&findings, tt_output_text(&inputs));
    table.out_of_memory |= inputs.failure != 0;
    tt_output_release(&inputs);
    return table;
}

static const char *verdict_without_findings(const struct tt_trace *trace,
                                            const struct tt_report *report)
{
    const struct tt_warning *warnings = trace->warnings.of;
    if (!report->script_busy || warnings[TT_WARN_MOSTLY_IDLE].count ||
        warnings[TT_WARN_FEW_SAMPLES].count)
        return "No findings, but there is too little data to be sure.";
    if (tt_warnings_show_damage(&trace->warnings))
        return "No findings in what is left of this damaged trace.";
    if (report->long_tasks.count)
        return "No findings: none of the known causes explains the long tasks.";
    for (size_t i = 0; i < report->requests.count; i++) {
        const struct tt_request *request = &report->requests.items[i];
        if (request->dur > report->long_task_ns && !tt_request_is_timed_job(request))
            return "No findings: none of the known causes explains the slow requests.";
    }
    return "No findings: what was recorded looks healthy.";
}

static bool write_for_people(struct cli_session *session, const struct tt_report_view *view,
                             struct tt_table *findings)
{
    struct tt_table facts = tt_report_table_facts(view), threads = tt_report_table_threads(view);
    struct tt_table tasks = tt_report_table_long_tasks(view),
                    longest = tt_report_table_longest_task(view);
    struct tt_table blocks = tt_report_table_blocks(view), timings = tt_report_table_timings(view),
                    requests = tt_report_table_requests(view),
                    routes = tt_report_table_routes(view);
    struct tt_table *const tables[] = {&facts,  &threads, &tasks,    &longest,
                                       &blocks, &timings, &requests, &routes};
    bool ok = cli_session_write(session, tables, TT_COUNT(tables)) &&
              (!findings->out_of_memory || tt_fail_memory(&session->err));
    if (ok && !findings->row_count)
        tt_write_format(session->out, "\n%s\n",
                        verdict_without_findings(view->trace, view->report));
    if (ok && findings->row_count) {
        tt_write_char(session->out, '\n');
        tt_write_findings(session->out, findings, session->shared.format == TT_FORMAT_MARKDOWN,
                          session->style);
    }
    tt_table_release(findings);
    return ok;
}

/* CSV has room for one table, and gets the findings. */
static bool write_for_programs(struct cli_session *session, const struct tt_report_view *view,
                               struct tt_table *findings)
{
    struct tt_table facts = tt_report_table_facts(view), threads = tt_report_table_threads(view);
    struct tt_table tasks = tt_report_table_long_tasks(view), blocks = tt_report_table_blocks(view);
    struct tt_table timings = tt_report_table_timings(view),
                    requests = tt_report_table_requests(view),
                    routes = tt_report_table_routes(view);
    struct tt_table *const tables[] = {&facts,  findings, &threads,  &tasks,
                                       &blocks, &timings, &requests, &routes};
    return cli_session_write(session, tables, TT_COUNT(tables));
}

static bool run(struct cli_session *session, const void *own_options)
{
    const struct report_options *own = own_options;
    enum tt_format format = session->shared.format;
    struct tt_report report = {0};
    bool ok = cli_session_load(
                  session, (struct tt_needs){.requests = true, .findings = true, .stacks = true}) &&
              cli_session_require_time(session, "report") &&
              tt_report_measure(&session->selection, own->long_task_ns, &report);
    if (ok) {
        struct tt_report_view view = {session->trace, &report, own->limit,
                                      format == TT_FORMAT_TABLE || format == TT_FORMAT_MARKDOWN};
        struct tt_table findings = list_findings(session, &report);
        ok = (view.for_people ? write_for_people : write_for_programs)(session, &view, &findings);
    }
    tt_report_release(&report);
    return ok;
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
