#include "budget.h"
#include "command.h"
#include "commands/outcomes.h"
#include "gate/baseline.h"
#include "gate/budget_template.h"

struct check_options {
    const char *budget;
    tt_texts baselines;
    bool allow_damage, init, summarize;
    enum cli_check_format format;
};

static const struct check_options defaults = {0};

#define AT(member) offsetof(struct check_options, member)

static const struct cli_option options[] = {
    {"budget", 0, "FILE", CLI_TEXT, AT(budget), "the rules to hold the runs to"},
    {"baseline", 0, "PATH", CLI_TEXTS, AT(baselines), "runs or a baseline file; may repeat"},
    {"allow-damage", 0, NULL, CLI_FLAG, AT(allow_damage), "go on though data was lost or cut"},
    {"init", 0, NULL, CLI_FLAG, AT(init), "write a budget to start from, for these runs"},
    {"summarize", 0, NULL, CLI_FLAG, AT(summarize), "write a baseline file of these runs"},
    {"format", 0, "table|json|csv|markdown|yaml|junit|github", CLI_CHOICE, AT(format),
     "how to write the result"},
    {0},
};

static const char *find_misuse(const struct cli_session *session, const struct check_options *own)
{
    if (own->init && (own->summarize || own->budget))
        return "--init writes a new budget, and goes with neither --budget nor --summarize";
    if ((own->init || own->summarize) && (own->baselines.count || own->format))
        return "--init and --summarize take neither --baseline nor --format";
    if (!own->init && !own->summarize && !own->budget)
        return "check needs --budget FILE; `trace-tool check --init RUN...` writes one";
    if (!session->operands.count)
        return "no runs: name files or directories, or - for standard input";
    return NULL;
}

/* A budget that cannot be read is a bad budget, and no bad trace. */
static bool read_budget(struct cli_session *session, const char *path, struct cli_budget *file,
                        struct cli_views *views)
{
    struct tt_error *err = &session->err;
    struct tt_input in;
    bool ok =
        tt_input_open(&in, path, NULL, err) && cli_budget_read(file, &in, &session->shared, views);
    tt_input_close(&in);
    if (err->code == TT_ERROR_INPUT)
        err->code = TT_ERROR_USAGE;
    return ok && tt_paths_add(&session->paths, path, err);
}

static bool read_runs(struct cli_session *session, const struct check_options *own,
                      struct cli_runs *runs)
{
    if (!cli_runs_read(runs, session,
                       (struct cli_paths){own->baselines.items, own->baselines.count},
                       (struct cli_paths){session->operands.items, session->operands.count}))
        return false;
    return own->allow_damage || !tt_warnings_show_damage(&runs->summary.warnings) ||
           tt_fail(&session->err, TT_ERROR_DAMAGE,
                   "a run is damaged, and could pass by what it lost; --allow-damage goes on");
}

static bool refuse_empty_runs(const struct tt_summary *summary, bool needs_time,
                              struct tt_error *err)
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

static bool write_file(struct cli_session *session, const struct check_options *own,
                       const struct cli_runs *runs)
{
    const tt_views *views = &runs->views.list;
    return refuse_empty_runs(&runs->summary, own->init, &session->err) &&
           ((own->init
                 ? tt_budget_template_write(session->out, &runs->summary, views->items[0].options)
                 : tt_baseline_write(session->out, &runs->summary, views)) ||
            tt_fail_memory(&session->err));
}

static bool evaluate(struct cli_session *session, const struct check_options *own,
                     const struct cli_runs *runs, const struct tt_budget *budget)
{
    struct tt_check check = {budget, &runs->summary, runs->base, runs->new};
    tt_check_results results = {0};
    bool ok = tt_check_evaluate(&check, &results, &session->err) &&
              cli_write_outcomes(session, own->format, runs, &check, &results);
    session->found_fault = tt_check_results_count(&results, TT_FAIL) > 0;
    free(results.items);
    return ok;
}

static bool run(struct cli_session *session, const void *own_options)
{
    const struct check_options *own = own_options;
    const char *misuse = find_misuse(session, own);
    if (misuse)
        return tt_fail(&session->err, TT_ERROR_USAGE, "%s", misuse);
    bool writes_file = own->init || own->summarize;
    struct cli_runs runs = {0};
    struct cli_budget file = {0};
    uint32_t view;
    bool ok = (!writes_file || cli_views_add(&runs.views, &session->shared, NULL, &view) ||
               tt_fail_memory(&session->err)) &&
              (!own->budget || read_budget(session, own->budget, &file, &runs.views)) &&
              read_runs(session, own, &runs) &&
              (writes_file ? write_file(session, own, &runs)
                           : evaluate(session, own, &runs, &file.budget));
    cli_budget_release(&file);
    cli_runs_release(&runs);
    return ok;
}

const struct cli_command cli_check = {
    .name = "check",
    .summary = "hold runs to a budget, and fail a build that breaks it",
    .operands = "RUN...",
    .examples = "  trace-tool check --init runs/ -o budget.yml\n"
                "  trace-tool check --summarize --budget budget.yml runs/ -o baseline.json\n"
                "  trace-tool check --budget budget.yml --baseline baseline.json new-runs/\n",
    .groups = CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .begins_itself = true,
    .run = run,
};
