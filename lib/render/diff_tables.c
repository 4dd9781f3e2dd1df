#include "render/diff_tables.h"

#include <math.h>

#include "render/diff_verdict.h"
#include "render/trace_cells.h"

static void add_change(struct tt_table *table, const struct tt_project *project,
                       const struct tt_change *change)
{
    const struct tt_summary *summary = project->summary;
    const char *unit = table->unit;
    struct tt_frame_cells entity = tt_change_cells(table, project, change);
    const struct tt_entity_key *key = &change->entity->key;
    struct tt_cell method = tt_text_cell(tt_summary_text(summary, key->method));
    struct tt_cell worker = tt_text_cell(tt_summary_text(summary, key->worker));
    struct tt_cell verdict = tt_word_cell(tt_verdict_name(change->verdict));
    const struct tt_cell row[] = {verdict,
                                  tt_value_text(table, change->base, unit),
                                  tt_value_text(table, change->new, unit),
                                  tt_delta_text(table, change->delta, unit),
                                  tt_growth_text(table, change),
                                  tt_interval_text(table, change, unit),
                                  worker,
                                  key->kind == TT_ENTITY_METHOD ? method
                                                                : (struct tt_cell){TT_CELL_NULL},
                                  entity.name,
                                  entity.location,
                                  entity.url,
                                  entity.line,
                                  tt_value_cell(change->base, unit),
                                  tt_value_cell(change->new, unit),
                                  tt_value_cell(change->delta, unit),
                                  tt_value_cell(change->low, unit),
                                  tt_value_cell(change->high, unit),
                                  verdict,
                                  method,
                                  worker};
    tt_table_add(table, row, table->column_count);
}

static struct tt_table changes_table(const struct tt_comparison *comparison)
{
    static const struct tt_column columns[] = {
        {NULL, "verdict", TT_COLUMN_TEXT},
        {NULL, "base", TT_COLUMN_NUMBER},
        {NULL, "new", TT_COLUMN_NUMBER},
        {NULL, "change", TT_COLUMN_NUMBER},
        {NULL, "%", TT_COLUMN_NUMBER},
        {NULL, "interval", TT_COLUMN_NUMBER},
        {NULL, "worker", TT_COLUMN_TEXT},
        {NULL, "method", TT_COLUMN_TEXT},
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
        {"method"},
        {"worker"},
    };
    const struct tt_query *query = &comparison->query;
    struct tt_table table = {
        .key = "rows", .unit = tt_query_unit(comparison->summary, query), TT_COLUMNS(columns)};
    if (query->kind != TT_ENTITY_REQUEST)
        table.column_count -= 2; /* only requests have a method and a Worker */
    return table;
}

/* With one run on a side there are no verdicts, so every difference counts. */
static bool has_changed(const struct tt_comparison *comparison, const struct tt_change *change)
{
    if (!tt_noise_is_judged(comparison))
        return change->delta != 0;
    return change->verdict <= TT_FASTER ||
           tt_change_is_one_sided(change, comparison->base, comparison->new);
}

static void add_changes(struct tt_verdict_tables *tables, const struct tt_diff *diff,
                        struct tt_audience audience)
{
    enum { UNTESTED = TT_SAME + 1, DIFFERENT, EQUAL };
    struct tt_row_count hidden[] = {[TT_SLOWER] = {"slower"},
                                    [TT_FASTER] = {"faster"},
                                    [TT_UNSURE] = {"unsure"},
                                    [TT_SAME] = {"the same"},
                                    [UNTESTED] = {"too small to test alone"},
                                    [DIFFERENT] = {"with a smaller difference"},
                                    [EQUAL] = {"with no difference"}};
    const struct tt_comparison *comparison = diff->comparison;
    struct tt_table *rows = &tables->rows;
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct tt_change *change = &diff->changes.items[i];
        bool is_wanted = tt_audience_sees_all(audience) || has_changed(comparison, change);
        if (is_wanted && (!audience.limit || rows->row_count < audience.limit)) {
            add_change(rows, &diff->project, change);
            if (change->verdict == TT_SLOWER)
                tt_callers_table_add(&tables->callers, &diff->project, comparison, change,
                                     audience);
        } else if (!tt_noise_is_judged(comparison)) {
            hidden[is_wanted ? DIFFERENT : EQUAL].count++;
        } else {
            bool is_small =
                change->verdict == TT_UNSURE && change->weight == 0 && !isnan(change->delta);
            hidden[is_small ? UNTESTED : change->verdict].count++;
        }
    }
    rows->footnote = tt_hidden_rows_text(rows, hidden, TT_COUNT(hidden));
}

static struct tt_table tabulate_overall(const struct tt_change *overall, const char *unit)
{
    static const struct tt_column columns[] = {{"unit"}, {"base"}, {"new"},    {"delta"},
                                               {"low"},  {"high"}, {"verdict"}};
    struct tt_table table = {.key = "overall", TT_COLUMNS(columns), .is_record = true};
    TT_ADD_ROW(&table, tt_word_cell(unit), tt_value_cell(overall->base, unit),
               tt_value_cell(overall->new, unit), tt_value_cell(overall->delta, unit),
               tt_value_cell(overall->low, unit), tt_value_cell(overall->high, unit),
               tt_word_cell(tt_verdict_name(overall->verdict)));
    return table;
}

static struct tt_cell overall_text(struct tt_table *table, const struct tt_change *overall,
                                   const char *unit)
{
    const char *interval = tt_cell_text(tt_interval_text(table, overall, unit));
    return tt_format_cell(table, "%s: %s to %s (%s%s%s)", tt_verdict_name(overall->verdict),
                          tt_cell_text(tt_value_text(table, overall->base, unit)),
                          tt_cell_text(tt_value_text(table, overall->new, unit)),
                          tt_cell_text(tt_growth_text(table, overall)),
                          *interval ? "; interval " : "", interval);
}

static const char *compared_text(struct tt_table *table, const struct tt_run_set *runs,
                                 const struct tt_diff *diff)
{
    const struct tt_query *query = &diff->comparison->query;
    const char *selection = runs->views.items[query->view].options;
    return tt_sentence(
        table, "the median %s of each %s%s%s%s",
        tt_quantity_text(table, query->measure, tt_query_unit(&runs->summary, query)),
        diff->lacks_routes ? "path, since the baseline file does not have these routes"
                           : diff->noun,
        runs->is_paired ? ", and its change within rounds" : "", *selection ? ", with " : "",
        selection);
}

static struct tt_table tabulate_verdict(const struct tt_diff *diff)
{
    static const struct tt_column columns[] = {{"unit"}, {"metric"}, {"noise_judged"}, {"summary"}};
    const struct tt_comparison *comparison = diff->comparison;
    struct tt_table table = {TT_COLUMNS(columns)};
    table.headline = tt_diff_verdict(&table, diff);
    TT_ADD_ROW(&table, tt_word_cell(tt_query_unit(comparison->summary, &comparison->query)),
               tt_word_cell(tt_measure_name(comparison->query.measure)),
               tt_bool_cell(tt_noise_is_judged(comparison)), tt_word_cell(table.headline));
    return table;
}

bool tt_diff_tables(struct tt_verdict_tables *tables, const struct tt_run_set *runs,
                    const struct tt_comparison *comparison, struct tt_audience audience)
{
    struct tt_diff diff;
    bool ok = tt_diff_init(&diff, runs, comparison);
    if (ok) {
        const char *unit = tt_summary_unit(&runs->summary, 0, TT_MEASURE_TOTAL);
        *tables = (struct tt_verdict_tables){.verdict = tabulate_verdict(&diff),
                                             .rows = changes_table(comparison),
                                             .overall = tabulate_overall(&diff.overall, unit),
                                             .callers = tt_callers_table(runs->is_paired)};
        add_changes(tables, &diff, audience);
        struct tt_command_facts facts = {
            tt_cell_text(overall_text(&tables->verdict, &diff.overall, unit)),
            compared_text(&tables->verdict, runs, &diff)};
        tt_benchmark_tables(tables, runs, facts, audience);
    }
    free(diff.changes.items);
    return ok;
}
