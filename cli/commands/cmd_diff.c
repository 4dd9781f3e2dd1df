#include <math.h>

#include "command.h"
#include "commands/changes.h"

enum { BY_ROUTE = TT_GROUPINGS };

struct diff_options {
    size_t divider;
    int by;                  /* a grouping, or BY_ROUTE */
    enum tt_measure measure; /* TT_MEASURES until it is given */
    bool shares;
    double min_change;
    size_t limit;
};

static const struct diff_options defaults = {
    .measure = TT_MEASURES, .min_change = TT_DEFAULT_MIN_CHANGE, .limit = CLI_DEFAULT_ROWS};

#define AT(member) offsetof(struct diff_options, member)

static const struct cli_option options[] = {
    {"vs", 0, NULL, CLI_DIVIDER, AT(divider), "stands between the base's runs and the new ones"},
    {"by", 0, CLI_GROUPINGS "|route", CLI_CHOICE, AT(by),
     "what a row is; a route stands for its requests"},
    {"measure", 0, "self|total|count|p50|p95|p99|max", CLI_CHOICE, AT(measure),
     "the figure to compare (self; p99 for routes)"},
    {"shares", 0, NULL, CLI_FLAG, AT(shares), "compare shares of the run, as between machines"},
    {"min-change", 0, "PERCENT", CLI_PERCENT, AT(min_change), "call anything less the same (5%)"},
    CLI_LIMIT_OPTION(AT(limit)),
    {0},
};

static void add_change(struct tt_table *table, const struct tt_summary *summary,
                       const struct tt_change *change)
{
    const char *unit = table->unit;
    struct tt_frame_cells entity = cli_entity_cells(table, summary, change->entity);
    struct tt_cell verdict = tt_text_cell(tt_str_of(tt_verdict_name(change->verdict)));
    TT_ADD_ROW(table, verdict, cli_value_text(table, change->base, unit),
               cli_value_text(table, change->new, unit), cli_delta_text(table, change->delta, unit),
               cli_growth_text(table, change), cli_interval_text(table, change, unit), entity.name,
               entity.location, entity.url, entity.line, cli_value_cell(change->base, unit),
               cli_value_cell(change->new, unit), cli_value_cell(change->delta, unit),
               cli_value_cell(change->low, unit), cli_value_cell(change->high, unit), verdict);
}

static struct tt_table tabulate_changes(const struct tt_comparison *comparison,
                                        const tt_changes *changes, size_t limit)
{
    static const struct tt_column columns[] = {
        {NULL, "verdict", TT_COLUMN_TEXT},
        {NULL, "base", TT_COLUMN_NUMBER},
        {NULL, "new", TT_COLUMN_NUMBER},
        {NULL, "change", TT_COLUMN_NUMBER},
        {NULL, "%", TT_COLUMN_NUMBER},
        {NULL, "interval", TT_COLUMN_NUMBER},
        {"name", "name", TT_COLUMN_TEXT},
        {NULL, "location", TT_COLUMN_LOCATION},
        {"url"},
        {"line"},
        {"base"},
        {"new"},
        {"delta"},
        {"low"},
        {"high"},
        {"verdict"},
    };
    const struct tt_query *query = &comparison->query;
    struct tt_table table = {
        .key = "rows", .unit = cli_query_unit(comparison->summary, query), TT_COLUMNS(columns)};
    size_t shown = tt_shown_rows(changes->count, limit);
    for (size_t i = 0; i < shown; i++)
        add_change(&table, comparison->summary, &changes->items[i]);
    if (shown < changes->count)
        table.title = tt_format_cell(&table, "The top %zu rows (-n 0 shows all)", shown).text.ptr;
    return table;
}

static struct tt_table tabulate_overall(const struct tt_change *overall, const char *unit)
{
    static const struct tt_column columns[] = {{"unit"}, {"base"}, {"new"},    {"delta"},
                                               {"low"},  {"high"}, {"verdict"}};
    struct tt_table table = {.key = "overall", TT_COLUMNS(columns), .is_record = true};
    TT_ADD_ROW(&table, tt_text_cell(tt_str_of(unit)), cli_value_cell(overall->base, unit),
               cli_value_cell(overall->new, unit), cli_value_cell(overall->delta, unit),
               cli_value_cell(overall->low, unit), cli_value_cell(overall->high, unit),
               tt_text_cell(tt_str_of(tt_verdict_name(overall->verdict))));
    return table;
}

static struct tt_cell overall_text(struct tt_table *table, const struct tt_change *overall,
                                   const char *unit)
{
    const char *interval = cli_text_of(cli_interval_text(table, overall, unit));
    return tt_format_cell(table, "%s: %s to %s (%s%s%s)", tt_verdict_name(overall->verdict),
                          cli_text_of(cli_value_text(table, overall->base, unit)),
                          cli_text_of(cli_value_text(table, overall->new, unit)),
                          cli_text_of(cli_growth_text(table, overall)),
                          *interval ? "; interval " : "", interval);
}

static struct tt_cell verdict_text(struct tt_table *table, const struct tt_comparison *comparison,
                                   const tt_changes *changes)
{
    size_t counts[TT_SAME + 1] = {0};
    for (size_t i = 0; i < changes->count; i++)
        counts[changes->items[i].verdict]++;
    if (!changes->count)
        return tt_format_cell(table, "none: the runs hold no %s to compare",
                              tt_entity_kind_name(comparison->query.kind));
    if (comparison->base.count < 2 || comparison->new.count < 2)
        return tt_format_cell(table, "none: noise cannot be judged from one run; record 6 a side");
    return tt_format_cell(table, "%zu slower, %zu faster", counts[TT_SLOWER], counts[TT_FASTER]);
}

static const char *row_noun(enum tt_entity_kind kind)
{
    return kind == TT_ENTITY_REQUEST ? "route" : kind == TT_ENTITY_SLICE ? "slice" : "row";
}

static struct tt_table tabulate_facts(const struct cli_runs *runs,
                                      const struct tt_comparison *comparison,
                                      const tt_changes *changes, const struct tt_change *overall)
{
    static const struct tt_column columns[] = {
        {"unit"},           {"metric"},          {"noise_judged"},  {NULL, "compared"},
        {NULL, "baseline"}, {NULL, "candidate"}, {NULL, "overall"}, {NULL, "verdict"},
    };
    const struct tt_summary *summary = comparison->summary;
    const struct tt_query *query = &comparison->query;
    const char *measure = tt_measure_name(query->measure);
    const char *selection = runs->views.list.items[query->view].options;
    struct tt_table table = {TT_COLUMNS(columns)};
    TT_ADD_ROW(
        &table, tt_text_cell(tt_str_of(cli_query_unit(summary, query))),
        tt_text_cell(tt_str_of(measure)), tt_bool_cell(runs->base.count > 1 && runs->new.count > 1),
        tt_format_cell(&table, "the median %s%s of each %s%s%s", measure,
                       query->as_share ? " share" : "", row_noun(query->kind),
                       *selection ? ", with " : "", selection),
        cli_side_text(&table, summary, runs->base), cli_side_text(&table, summary, runs->new),
        overall_text(&table, overall, tt_summary_unit(summary, 0, TT_MEASURE_TOTAL)),
        verdict_text(&table, comparison, changes));
    return table;
}

/* Whoever compares shares does not trust the runs' times, so those are shown but not judged. */
static bool compare_overall(struct tt_comparison comparison, struct tt_change *overall)
{
    bool is_tested = !comparison.query.as_share;
    tt_changes changes = {0};
    comparison.query = (struct tt_query){0, TT_ENTITY_TRACE, TT_MEASURE_TOTAL};
    comparison.alpha = TT_ALPHA_OVERALL;
    bool ok = tt_compare(&comparison, &changes);
    if (ok)
        *overall = changes.items[0];
    if (!is_tested) {
        overall->low = overall->high = NAN;
        overall->verdict = TT_UNSURE;
    }
    free(changes.items);
    return ok;
}

static bool write_diff(struct cli_session *session, const struct diff_options *own,
                       const struct cli_runs *runs, const struct tt_query *query)
{
    const struct tt_comparison comparison = {&runs->summary, runs->base,       runs->new,
                                             *query,         TT_ALPHA_OF_ROWS, own->min_change};
    tt_changes changes = {0};
    struct tt_change overall;
    if (!tt_compare(&comparison, &changes) || !compare_overall(comparison, &overall)) {
        free(changes.items);
        return tt_fail_memory(&session->err);
    }
    struct tt_table facts = tabulate_facts(runs, &comparison, &changes, &overall);
    struct tt_table rows = tabulate_changes(&comparison, &changes, own->limit);
    struct tt_table whole =
        tabulate_overall(&overall, tt_summary_unit(&runs->summary, 0, TT_MEASURE_TOTAL));
    struct tt_table callers = cli_callers_table(), grouping = cli_runs_table(runs);
    for (size_t i = 0; i < rows.row_count && changes.items[i].verdict == TT_SLOWER; i++)
        cli_add_callers(&callers, &comparison, changes.items[i].entity);
    free(changes.items);
    struct tt_table *tables[] = {&facts, &rows, &whole, &callers, &grouping};
    return cli_session_write(session, tables, TT_COUNT(tables));
}

static bool build_query(const struct diff_options *own, struct tt_query *query,
                        struct tt_error *err)
{
    bool by_route = own->by == BY_ROUTE;
    enum tt_measure usual = by_route ? TT_MEASURE_P99 : TT_MEASURE_SELF;
    query->measure = own->measure == TT_MEASURES ? usual : own->measure;
    query->kind = query->measure <= TT_MEASURE_TOTAL ? TT_ENTITY_FUNCTION : TT_ENTITY_SLICE;
    if (by_route)
        query->kind = TT_ENTITY_REQUEST;
    query->as_share = own->shares;
    if (!tt_entity_kind_has(query->kind, query->measure))
        return tt_fail(err, TT_ERROR_USAGE, "a route has no self time; try --measure p99");
    return !own->shares || tt_has_share(query->kind, query->measure) ||
           tt_fail(err, TT_ERROR_USAGE, "--shares needs the self or total time of functions");
}

static bool run(struct cli_session *session, const void *own_options)
{
    const struct diff_options *own = own_options;
    const tt_texts *operands = &session->operands;
    size_t base_count = own->divider ? own->divider - 1 : operands->count == 2;
    if (!base_count || base_count == operands->count)
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "name two sides: `diff BASE NEW`, or `diff BASE... --vs NEW...`");
    struct tt_query query = {0};
    if (!build_query(own, &query, &session->err))
        return false;
    if (own->by != BY_ROUTE)
        session->shared.filters.by = (enum tt_grouping)own->by;

    struct cli_runs runs = {0};
    bool ok = cli_views_add(&runs.views, &session->shared, NULL, &query.view) ||
              tt_fail_memory(&session->err);
    if (ok)
        runs.views.list.items[query.view].is_compared = true;
    ok = ok &&
         cli_runs_read(
             &runs, session, (struct cli_paths){operands->items, base_count},
             (struct cli_paths){operands->items + base_count, operands->count - base_count}) &&
         write_diff(session, own, &runs, &query);
    cli_runs_release(&runs);
    return ok;
}

const struct cli_command cli_diff = {
    .name = "diff",
    .summary = "show what changed between runs, and whether it is more than noise",
    .operands = "BASE NEW | BASE... --vs NEW...",
    .examples = "  trace-tool diff before.cpuprofile after.cpuprofile\n"
                "  trace-tool diff --format markdown main-runs/ branch-runs/\n"
                "  trace-tool diff --by route baseline.json --vs run-*.perfetto\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .begins_itself = true,
    .run = run,
};
