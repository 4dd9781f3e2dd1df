#include "command.h"
#include "gate/baseline.h"
#include "gate/stopping.h"
#include "render/budget_template.h"
#include "render/check_tables.h"
#include "verdicts.h"

static const struct cli_check_options defaults = {.limit = CLI_DEFAULT_ROWS};

#define AT(member) offsetof(struct cli_check_options, member)

static const struct cli_option options[] = {
    {"budget", 0, "FILE", CLI_TEXT, AT(budget), "check the runs against the rules in FILE"},
    {"baseline", 0, "PATH", CLI_TEXTS, AT(baselines),
     "measure growth against these runs or this baseline file; may be repeated"},
    {"paired", 0, NULL, CLI_FLAG, AT(paired),
     "treat the Nth run and the Nth baseline run as one round, recorded together"},
    {"fail-unsure", 0, NULL, CLI_FLAG, AT(fail_unsure),
     "also fail if the runs are too noisy to judge a limit on growth"},
    {"allow-damage", 0, NULL, CLI_FLAG, AT(allow_damage),
     "continue even if a run has lost data or is cut short"},
    {"init", 0, NULL, CLI_FLAG, AT(init), "write a budget template based on these runs"},
    {"summarize", 0, NULL, CLI_FLAG, AT(summarize),
     "write a baseline file that summarizes these runs"},
    {"format", 0, "table|json|csv|markdown|yaml|junit|github", CLI_CHOICE, AT(format),
     "choose the output format (default: table)"},
    CLI_LIMIT_OPTION(AT(limit)),
    {0},
};

static const char *find_usage_error(const struct cli_session *session,
                                    const struct cli_check_options *own)
{
    if (own->init && (own->summarize || own->budget))
        return "--init writes a new budget, so it cannot be used with --budget or --summarize";
    if ((own->init || own->summarize) && (own->baselines.count || own->format))
        return "--init and --summarize cannot be used with --baseline or --format";
    if (!own->init && !own->summarize && !own->budget)
        return "check needs --budget FILE; `trace-tool check --init RUN...` writes one";
    if (own->paired && !own->baselines.count && !own->summarize)
        return "--paired needs --baseline or --summarize";
    if (own->fail_unsure && (own->init || own->summarize))
        return "--fail-unsure cannot be used with --init or --summarize";
    if (!session->operands.count)
        return "no runs were given; name files or directories, or - for standard input";
    return NULL;
}

/* A budget that cannot be read is a usage error, unlike a trace that cannot be read. */
static bool read_budget(struct cli_session *session, const char *path, struct tt_budget *budget,
                        tt_views *views)
{
    struct tt_error *err = &session->err;
    struct tt_view view = cli_session_view(session);
    struct tt_input in;
    bool ok = tt_input_open(&in, path, NULL, err) && tt_budget_read(budget, &in, &view, views);
    tt_input_close(&in);
    if (err->code == TT_ERROR_INPUT)
        err->code = TT_ERROR_USAGE;
    return ok && tt_paths_add(&session->paths, path, err);
}

static bool read_runs(struct cli_session *session, const struct cli_check_options *own,
                      struct cli_sides sides, struct tt_run_set *runs)
{
    if (!cli_runs_read(runs, session, sides.base, sides.new))
        return false;
    return own->allow_damage || !tt_warnings_show_damage(&runs->summary.warnings) ||
           tt_fail(&session->err, TT_ERROR_DAMAGE,
                   "a run is damaged, and the lost data could hide a regression; use "
                   "--allow-damage to check it anyway");
}

static bool require_events(const struct tt_summary *summary, bool needs_time, struct tt_error *err)
{
    for (size_t i = 0; i < summary->runs.count; i++) {
        const struct tt_run *run = &summary->runs.items[i];
        if (run->is_empty || (needs_time && !tt_summary_total(summary, 0, i)))
            return tt_fail_input(err, tt_summary_text(summary, run->name).ptr, TT_NO_OFFSET,
                                 "the run has no %s",
                                 run->is_empty ? "events" : "time to set limits on");
    }
    return true;
}

static bool write_file(struct cli_session *session, const struct cli_check_options *own,
                       const struct tt_run_set *runs)
{
    const tt_views *views = &runs->views;
    bool needs_time = own->init && !tt_budget_template_has_requests(&runs->summary);
    return require_events(&runs->summary, needs_time, &session->err) &&
           ((own->init ? tt_budget_template_write(session->out, &runs->summary, &views->items[0])
                       : tt_baseline_write(session->out, &runs->summary, views)) ||
            tt_fail_memory(&session->err));
}

static bool write_results(struct cli_session *session, const struct cli_check_options *own,
                          const struct tt_run_set *runs, const struct tt_check *check,
                          const tt_check_results *results)
{
    enum cli_check_format format = own->format;
    if (format >= CLI_FORMAT_JUNIT)
        return tt_write_check_annotations(
                   session->out, format == CLI_FORMAT_JUNIT ? tt_write_junit : tt_write_github,
                   check, results) ||
               tt_fail_memory(&session->err);
    session->shared.format = (enum tt_format)format;
    session->style.width = 0; /* a log must show whole names */
    struct tt_verdict_tables tables;
    return tt_check_tables(&tables, runs, check, results, cli_session_audience(session, own->limit))
               ? cli_runs_write(session, &tables)
               : tt_fail_memory(&session->err);
}

static bool evaluate(struct cli_session *session, const struct cli_check_options *own,
                     const struct tt_run_set *runs, const struct tt_budget *budget,
                     bool *is_settled)
{
    struct tt_check check = {budget,           &runs->summary, runs->base,      runs->new,
                             TT_ALPHA_OF_ROWS, own->paired,    own->fail_unsure};
    if (is_settled)
        return tt_check_is_settled(&check, is_settled, &session->err);
    tt_budget_warn(budget, &session->trace->warnings);
    tt_check_results results = {0};
    bool ok = tt_check_evaluate(&check, &results, &session->err) &&
              write_results(session, own, runs, &check, &results);
    session->found_fault = !tt_check_passed(&check, &results);
    free(results.items);
    return ok;
}

bool cli_check_sides(struct cli_session *session, const struct cli_check_options *own,
                     struct cli_sides sides)
{
    bool writes_file = own->init || own->summarize;
    struct tt_run_set runs = {.is_paired = own->paired, .are_temporary = sides.are_temporary};
    struct tt_budget budget = {0};
    uint32_t view;
    bool ok = (!writes_file || tt_views_add(&runs.views, cli_session_view(session), &view) ||
               tt_fail_memory(&session->err)) &&
              (!own->budget || read_budget(session, own->budget, &budget, &runs.views));
    if (ok && sides.new.count)
        ok = read_runs(session, own, sides, &runs) &&
             (writes_file ? write_file(session, own, &runs)
                          : evaluate(session, own, &runs, &budget, sides.is_settled));
    tt_budget_release(&budget);
    tt_run_set_release(&runs);
    return ok;
}

static bool run(struct cli_session *session, const void *own_options)
{
    const struct cli_check_options *own = own_options;
    const char *problem = find_usage_error(session, own);
    if (problem)
        return tt_fail(&session->err, TT_ERROR_USAGE, "%s", problem);
    return cli_check_sides(session, own, (struct cli_sides){own->baselines, session->operands});
}

const struct cli_command cli_check = {
    .name = "check",
    .summary = "check runs against a budget, and fail if they exceed it",
    .operands = "RUN...",
    .examples = "  trace-tool check --init runs/ -o budget.yaml\n"
                "  trace-tool check --summarize --budget budget.yaml runs/ -o baseline.json\n"
                "  trace-tool check --budget budget.yaml --baseline baseline.json new-runs/\n",
    .groups = CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .begins_itself = true,
    .run = run,
};
