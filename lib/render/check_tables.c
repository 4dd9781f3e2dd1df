#include "render/check_tables.h"

#include <math.h>

#include "render/check_text.h"
#include "render/trace_cells.h"

static const struct tt_column columns[] = {
    {NULL, "status", TT_COLUMN_TEXT},
    {NULL, "value", TT_COLUMN_NUMBER},
    {NULL, "limit", TT_COLUMN_NUMBER},
    {NULL, "of", TT_COLUMN_TEXT},
    {NULL, "base", TT_COLUMN_NUMBER},
    {NULL, "new", TT_COLUMN_NUMBER},
    {NULL, "interval", TT_COLUMN_NUMBER},
    {NULL, "name", TT_COLUMN_TEXT},
    {NULL, "location", TT_COLUMN_TEXT},
    {NULL, "worker", TT_COLUMN_TEXT},
    {NULL, "rule at line", TT_COLUMN_NUMBER},
    {"rule"},
    {"line"},
    {"name"},
    {"url"},
    {"metric"},
    {"bound"},
    {"unit"},
    {"limit"},
    {"value"},
    {"status"},
    {"base"},
    {"new"},
    {"low"},
    {"high"},
    {"verdict"},
    {"message"},
    {"worker"},
};

static void add_row(struct tt_table *table, const struct tt_check *check,
                    const struct tt_project *project, const struct tt_check_result *result,
                    const struct tt_result_text *words)
{
    static const struct tt_rule no_rule = {"trace"};
    static const struct tt_threshold no_threshold = {&no_rule, .value = NAN};
    static const struct tt_change no_change = {NULL, NAN, NAN, NAN, NAN, NAN};
    const struct tt_threshold *threshold = result->threshold ? result->threshold : &no_threshold;
    bool has_change = threshold->is_growth && !result->missing;
    const struct tt_change *change = has_change ? &result->change : &no_change;
    const char *unit = tt_change_unit(check, threshold);
    struct tt_cell status = tt_word_cell(tt_status_name(result->status));
    struct tt_cell line = tt_integer_cell(result->threshold ? threshold->rule->line : TT_NONE);
    struct tt_cell name = tt_word_cell(words->name);
    const struct tt_entity *entity = result->change.entity;
    struct tt_frame_cells frame = tt_change_cells(table, project, &result->change);
    struct tt_cell worker =
        tt_text_cell(tt_summary_text(check->summary, entity ? entity->key.worker : 0));
    TT_ADD_ROW(table, status, words->value, words->threshold, words->what,
               tt_value_text(table, change->base, unit), tt_value_text(table, change->new, unit),
               tt_interval_text(table, change, unit), name, frame.location, worker, line,
               tt_word_cell(threshold->rule->title), line, name, frame.url,
               tt_word_cell(result->threshold ? tt_measure_name(threshold->measure) : "events"),
               tt_word_cell(!result->threshold     ? NULL
                            : threshold->is_growth ? "max_growth"
                                                   : "max"),
               tt_word_cell(words->unit), tt_value_cell(threshold->value, words->unit),
               tt_value_cell(result->value, words->unit), status, tt_value_cell(change->base, unit),
               tt_value_cell(change->new, unit), tt_value_cell(change->low, unit),
               tt_value_cell(change->high, unit),
               tt_word_cell(has_change ? tt_verdict_name(change->verdict) : NULL), words->message,
               worker);
}

static void add_result(struct tt_verdict_tables *tables, const struct tt_check *check,
                       const struct tt_project *project, const struct tt_check_result *result,
                       struct tt_audience audience)
{
    struct tt_table *rows = &tables->rows;
    struct tt_result_text words = tt_describe_result(rows, check, project, result);
    add_row(rows, check, project, result, &words);
    if (audience.is_people && (result->missing || words.precision))
        TT_ADD_ROW(&tables->notes, tt_word_cell(tt_status_name(result->status)),
                   result->missing ? words.message
                                   : tt_format_cell(rows, "%s: %s",
                                                    tt_change_title(rows, project, &result->change),
                                                    words.precision));
    if (result->status <= TT_WARN && !result->missing && result->threshold->is_growth) {
        struct tt_comparison comparison = tt_check_comparison(check, result->threshold);
        tt_callers_table_add(&tables->callers, project, &comparison, &result->change, audience);
    }
}

/* On a noisy machine a limit is unsure of many functions, and its worst speaks for them.
 * `is_unsure` says of each limit whether that one is listed already. */
static bool needs_attention(const struct tt_check *check, const struct tt_check_result *result,
                            bool *is_unsure)
{
    if (result->status <= TT_WARN || tt_check_result_fails(check, result))
        return true;
    if (result->threshold->is_growth &&
        tt_change_is_one_sided(&result->change, check->base, check->new))
        return true;
    if (result->status != TT_NOT_SURE)
        return false;
    bool *is_listed = &is_unsure[result->threshold - check->budget->thresholds.items];
    bool is_first = !*is_listed;
    *is_listed = true;
    return is_first;
}

static void add_results(struct tt_verdict_tables *tables, const struct tt_check *check,
                        const struct tt_project *project, const tt_check_results *results,
                        struct tt_audience audience)
{
    struct tt_row_count hidden[TT_STATUSES] = {[TT_FAIL] = {"failed"},
                                               [TT_WARN] = {"with a warning"},
                                               [TT_NOT_SURE] = {"unsure"},
                                               [TT_SKIP] = {"skipped"},
                                               [TT_PASS] = {"passed"}};
    struct tt_table *rows = &tables->rows;
    bool *is_unsure = tt_allocate(check->budget->thresholds.count, sizeof *is_unsure);
    rows->out_of_memory |= !is_unsure;
    for (size_t i = 0; is_unsure && i < results->count; i++) {
        const struct tt_check_result *result = &results->items[i];
        if (tt_audience_sees_all(audience) ||
            (rows->row_count < audience.limit && needs_attention(check, result, is_unsure)))
            add_result(tables, check, project, result, audience);
        else
            hidden[result->status].count++;
    }
    rows->footnote = tt_hidden_rows_text(rows, hidden, TT_COUNT(hidden));
    free(is_unsure);
}

bool tt_check_tables(struct tt_verdict_tables *tables, const struct tt_run_set *runs,
                     const struct tt_check *check, const tt_check_results *results,
                     struct tt_audience audience)
{
    static const struct tt_column verdict_columns[] = {{"passed"}, {"summary"}};
    static const struct tt_column note_columns[] = {{NULL, "status"}, {NULL, "note"}};
    tt_check_results ranked = {0};
    bool ok = tt_rank_results(check, results, &ranked);
    if (ok) {
        struct tt_project project;
        tt_project_init(&project, check->summary, check->base, check->new);
        *tables = (struct tt_verdict_tables){.verdict = {TT_COLUMNS(verdict_columns)},
                                             .rows = {.key = "rows", TT_COLUMNS(columns)},
                                             .callers = tt_callers_table(runs->is_paired)};
        if (audience.is_people) /* programs have the same messages in the rows */
            tables->notes = (struct tt_table){.key = "notes", TT_COLUMNS(note_columns)};
        struct tt_table *verdict = &tables->verdict;
        verdict->headline = tt_check_verdict(verdict, check, &project, results, ranked.items);
        TT_ADD_ROW(verdict, tt_bool_cell(tt_check_passed(check, results)),
                   tt_word_cell(verdict->headline));
        add_results(tables, check, &project, audience.is_people ? &ranked : results, audience);
        tt_benchmark_tables(tables, runs, (struct tt_command_facts){.budget = check->budget->path},
                            audience);
    }
    free(ranked.items);
    return ok;
}

static struct tt_annotation annotate(struct tt_table *text, const struct tt_check *check,
                                     const struct tt_project *project,
                                     const struct tt_check_result *result)
{
    static const enum tt_annotation_level levels[TT_STATUSES] = {[TT_FAIL] = TT_ANNOTATION_ERROR,
                                                                 [TT_WARN] = TT_ANNOTATION_WARNING,
                                                                 [TT_NOT_SURE] =
                                                                     TT_ANNOTATION_NOTICE,
                                                                 [TT_SKIP] = TT_ANNOTATION_SKIPPED,
                                                                 [TT_PASS] = TT_ANNOTATION_PASSED};
    const struct tt_rule *rule = result->threshold ? result->threshold->rule : NULL;
    struct tt_result_text words = tt_describe_result(text, check, project, result);
    const char *location = tt_cell_text(tt_change_cells(text, project, &result->change).location);
    const char *name = *location ? tt_change_title(text, project, &result->change) : words.name;
    const char *message = tt_cell_text(words.message);
    return (struct tt_annotation){
        levels[tt_check_result_fails(check, result) ? TT_FAIL : result->status],
        rule ? rule->line : 0, rule ? rule->title : "trace",
        tt_sentence(text, "%s %s", name, tt_cell_text(words.what)),
        *location ? tt_sentence(text, "%s (%s)", message, location) : message};
}

bool tt_write_check_annotations(struct tt_output *out, tt_annotation_writer *write,
                                const struct tt_check *check, const tt_check_results *results)
{
    struct tt_project project;
    tt_project_init(&project, check->summary, check->base, check->new);
    struct tt_table text = {0};
    tt_check_results ranked = {0};
    struct tt_annotation *list = tt_allocate(results->count, sizeof *list);
    bool ok = list && tt_rank_results(check, results, &ranked);
    for (size_t i = 0; ok && i < ranked.count; i++)
        list[i] = annotate(&text, check, &project, &ranked.items[i]);
    ok = ok && !text.out_of_memory;
    if (ok)
        write(out, &(struct tt_annotations){check->budget->path, list, ranked.count});
    free(list);
    free(ranked.items);
    tt_table_release(&text);
    return ok;
}
