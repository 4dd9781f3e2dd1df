#include "command.h"
#include "gate/stopping.h"
#include "render/diff_tables.h"
#include "verdicts.h"

static const struct cli_diff_options defaults = {CLI_DIFF_DEFAULTS};

#define AT(member) offsetof(struct cli_diff_options, member)

static const struct cli_option options[] = {
    {"vs", 0, NULL, CLI_DIVIDER, AT(divider), "separate the base runs from the new runs"},
    {"paired", 0, NULL, CLI_FLAG, AT(paired),
     "treat the Nth run of each side as one round, recorded together"},
    {"by", 0, TT_GROUPING_NAMES, CLI_CHOICE, AT(by),
     "choose what to group by; route compares requests (default: function)"},
    {"measure", 0, "self|total|count|p50|p95|p99|max", CLI_CHOICE, AT(measure),
     "choose the value to compare (default: self, or p99 for routes)"},
    {"shares", 0, NULL, CLI_FLAG, AT(shares),
     "compare shares of each run's total, which suits runs from different machines"},
    {"min-change", 0, "PERCENT", CLI_PERCENT, AT(min_change),
     "ignore changes below PERCENT (default: 5)"},
    CLI_LIMIT_OPTION(AT(limit)),
    {0},
};

bool cli_diff_query(const struct cli_diff_options *own, struct tt_query *query,
                    struct tt_error *err)
{
    bool by_route = own->by == TT_BY_ROUTE;
    enum tt_measure default_measure = by_route ? TT_MEASURE_P99 : TT_MEASURE_SELF;
    query->measure = own->measure == TT_MEASURES ? default_measure : own->measure;
    query->kind = query->measure <= TT_MEASURE_TOTAL ? TT_ENTITY_FUNCTION : TT_ENTITY_SLICE;
    if (by_route)
        query->kind = TT_ENTITY_REQUEST;
    query->as_share = own->shares;
    if (!tt_entity_kind_has(query->kind, query->measure))
        return tt_fail(err, TT_ERROR_USAGE, "a route has no self time; try --measure p99");
    return !own->shares || tt_has_share(query->kind, query->measure) ||
           tt_fail(err, TT_ERROR_USAGE,
                   "--shares works only with the self or total time of functions");
}

bool cli_diff_read(struct cli_session *session, const struct cli_diff_options *own,
                   struct cli_sides sides, struct tt_run_set *runs,
                   struct tt_comparison *comparison)
{
    struct tt_query *query = &comparison->query;
    struct tt_view view = cli_session_view(session);
    if (own->by != TT_BY_ROUTE)
        view.filters.by = own->by;
    view.is_compared = true;
    view.compares_functions = query->kind == TT_ENTITY_FUNCTION || runs->stacks;
    view.skips_slices = query->kind != TT_ENTITY_SLICE;
    view.skips_functions = !view.skips_slices && !runs->stacks;
    runs->is_paired = own->paired;
    runs->are_temporary = sides.are_temporary;
    if (!tt_views_add(&runs->views, view, &query->view))
        return tt_fail_memory(&session->err);
    if (!cli_runs_read(runs, session, sides.base, sides.new))
        return false;
    *comparison = (struct tt_comparison){&runs->summary,   runs->base,      runs->new,  *query,
                                         TT_ALPHA_OF_ROWS, own->min_change, own->paired};
    struct tt_side all = {0, runs->summary.runs.count};
    if (query->kind == TT_ENTITY_REQUEST && session->shared.filters.routes.patterns.count &&
        tt_summary_lacks(&runs->summary, query->view, all) & TT_LACKS_ROUTES)
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "the baseline file was not summarized with these route patterns; write it "
                       "again, giving `trace-tool check --summarize` the same options");
    return tt_run_set_require_metric(runs, query->view, query->kind == TT_ENTITY_REQUEST,
                                     &session->err);
}

static bool compare(struct cli_session *session, const struct cli_diff_options *own,
                    const struct tt_run_set *runs, const struct tt_comparison *comparison,
                    bool *is_settled)
{
    if (is_settled)
        return tt_comparison_is_settled(comparison, is_settled) || tt_fail_memory(&session->err);
    struct tt_verdict_tables tables;
    return tt_diff_tables(&tables, runs, comparison, cli_session_audience(session, own->limit))
               ? cli_runs_write(session, &tables)
               : tt_fail_memory(&session->err);
}

bool cli_diff_sides(struct cli_session *session, const struct cli_diff_options *own,
                    struct cli_sides sides)
{
    struct tt_comparison comparison = {0};
    if (!cli_diff_query(own, &comparison.query, &session->err))
        return false;
    if (!sides.new.count)
        return true;
    struct tt_run_set runs = {0};
    bool ok = cli_diff_read(session, own, sides, &runs, &comparison) &&
              compare(session, own, &runs, &comparison, sides.is_settled);
    tt_run_set_release(&runs);
    return ok;
}

static bool run(struct cli_session *session, const void *own_options)
{
    const struct cli_diff_options *own = own_options;
    const tt_texts *operands = &session->operands;
    size_t base_count = own->divider ? own->divider - 1 : operands->count == 2;
    if (!base_count || base_count == operands->count)
        return tt_fail(
            &session->err, TT_ERROR_USAGE,
            "diff needs runs to compare: use `diff BASE NEW`, or `diff BASE... --vs NEW...`");
    return cli_diff_sides(
        session, own,
        (struct cli_sides){{operands->items, base_count},
                           {operands->items + base_count, operands->count - base_count}});
}

const struct cli_command cli_diff = {
    .name = "diff",
    .summary = "show what changed between runs, and whether it is more than noise",
    .operands = "BASE NEW | BASE... --vs NEW...",
    .examples = "  trace-tool diff before.cpuprofile after.cpuprofile\n"
                "  trace-tool diff --paired --format markdown main-runs/ branch-runs/\n"
                "  trace-tool diff --by route baseline.json --vs run-*.perfetto\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .begins_itself = true,
    .run = run,
};
