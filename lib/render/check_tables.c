#include "render/check_tables.h"

#include <math.h>

#include "base/nearest.h"
#include "gate/request_rows.h"
#include "render/diff_tables.h"

static const struct tt_column columns[] = {
    {NULL, "status", TT_COLUMN_TEXT},
    {NULL, "value", TT_COLUMN_NUMBER},
    {NULL, "limit", TT_COLUMN_NUMBER},
    {NULL, "of", TT_COLUMN_TEXT},
    {NULL, "name", TT_COLUMN_TEXT},
    {NULL, "location", TT_COLUMN_TEXT},
    {NULL, "worker", TT_COLUMN_TEXT},
    {NULL, "line", TT_COLUMN_NUMBER},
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

/* A result as text, which a table owns. */
struct result_text {
    const char *name, *unit;
    struct tt_cell what, value, threshold, message;
};

static const char *unit_of(const struct tt_check *check, const struct tt_threshold *threshold)
{
    if (threshold->unit == TT_THRESHOLD_FRACTION)
        return threshold->is_growth ? TT_UNIT_RATIO : TT_UNIT_SHARE;
    return tt_summary_unit(check->summary, threshold->rule->view, threshold->measure);
}

static const char *unit_of_change(const struct tt_check *check,
                                  const struct tt_threshold *threshold)
{
    struct tt_query query = tt_threshold_query(threshold);
    return tt_query_unit(check->summary, &query);
}

static const char *name_of(struct tt_table *table, const struct tt_summary *summary,
                           const struct tt_entity *entity)
{
    if (entity->key.kind != TT_ENTITY_METHOD)
        return tt_summary_text(summary, entity->key.name).ptr;
    struct tt_output name = {TT_TO_MEMORY};
    tt_write_rule_name(&name, summary, entity);
    struct tt_cell cell = tt_format_cell(table, "%.*s", TT_STR_ARGS(tt_output_text(&name)));
    table->out_of_memory |= name.failure != 0;
    tt_output_release(&name);
    return tt_cell_text(cell);
}

static struct tt_cell explain_no_match(struct tt_table *table, const struct tt_check *check,
                                       const struct tt_rule *rule)
{
    const struct tt_summary *summary = check->summary;
    struct tt_nearest nearest = {.typed = tt_str_of(rule->name)};
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        bool has_kind = rule->kind == TT_ENTITY_REQUEST
                            ? tt_entity_kind_is_request(entity->key.kind)
                            : entity->key.kind == rule->kind;
        if (entity->key.view == rule->view && has_kind && tt_entity_is_present(entity, check->new))
            tt_nearest_consider(&nearest, tt_str_of(name_of(table, summary, entity)));
    }
    const char *kind = tt_entity_kind_name(rule->kind);
    if (rule->per && nearest.count && tt_str_is(nearest.words[0], rule->name))
        return tt_format_cell(table, "no %s matches %s; remove `per` from the rule",
                              rule->per == TT_PER_PATH ? "path" : "route", rule->name);
    if (nearest.count)
        return tt_format_cell(table, "no %s matches %s; did you mean '%.*s'?", kind, rule->name,
                              TT_STR_ARGS(nearest.words[0]));
    return tt_format_cell(table, "no %s matches %s%s", kind, rule->name,
                          rule->is_optional ? "" : "; if that may be, say `optional: true`");
}

static struct tt_cell explain_missing(struct tt_table *table, const struct tt_check *check,
                                      const struct tt_check_result *result)
{
    const struct tt_summary *summary = check->summary;
    const struct tt_threshold *threshold = result->threshold;
    if (!threshold || result->missing == TT_MISSING_SELECTION)
        return tt_format_cell(table, "%s has %s",
                              tt_summary_text(summary, summary->runs.items[result->run].name).ptr,
                              threshold ? "no time that this rule selects" : "no events");
    if (result->missing == TT_MISSING_BASELINE)
        return tt_format_cell(table, "%s: growth is checked only with --baseline",
                              threshold->rule->title);
    if (result->missing == TT_MISSING_IN_BASE)
        return tt_format_cell(table, "%s is new, with a %s of %s, so its growth cannot be judged",
                              name_of(table, summary, result->change.entity),
                              tt_measure_name(threshold->measure),
                              tt_cell_text(tt_value_text(table, result->change.new,
                                                         unit_of_change(check, threshold))));
    if (result->missing == TT_MISSING_MATCH)
        return explain_no_match(table, check, threshold->rule);
    return tt_format_cell(table, "the %s records no %s for %s",
                          result->missing == TT_MISSING_BASE ? "baseline" : "candidate",
                          tt_measure_name(threshold->measure), threshold->rule->title);
}

static struct tt_cell explain_growth(struct tt_table *table, const struct tt_check *check,
                                     const struct tt_check_result *result,
                                     const struct result_text *words)
{
    const struct tt_change *change = &result->change;
    const char *unit = unit_of_change(check, result->threshold);
    const char *interval = tt_cell_text(tt_interval_text(table, change, unit));
    struct tt_cell went = tt_format_cell(
        table, "%s: %s went from %s to %s (%s, limit %s): %s%s%s", words->name,
        tt_measure_name(result->threshold->measure),
        tt_cell_text(tt_value_text(table, change->base, unit)),
        tt_cell_text(tt_value_text(table, change->new, unit)), tt_cell_text(words->value),
        tt_cell_text(words->threshold), tt_verdict_name(change->verdict),
        *interval ? ", with the interval " : ", and noise was not judged", interval);
    double allowed = tt_allowed_growth(result->threshold, change);
    if (result->status != TT_NOT_SURE || !(tt_change_detectable(change) > allowed))
        return went;
    struct tt_comparison comparison = tt_check_comparison(check, result->threshold);
    return tt_format_cell(table, "%s; %s", tt_cell_text(went),
                          tt_precision_text(table, &comparison, change, allowed, words->unit));
}

static struct result_text describe_result(struct tt_table *table, const struct tt_check *check,
                                          const struct tt_check_result *result)
{
    const struct tt_threshold *threshold = result->threshold;
    const struct tt_entity *entity = result->change.entity;
    if (!threshold)
        return (struct result_text){"trace", "", tt_text_cell(tt_str_of("events")),
                                    .message = explain_missing(table, check, result)};
    const char *measure = tt_measure_name(threshold->measure), *unit = unit_of(check, threshold);
    const char *name = entity ? name_of(table, check->summary, entity) : threshold->rule->name;
    if (result->change.small_functions)
        name = tt_cell_text(tt_change_cells(table, check->summary, &result->change).name);
    struct tt_cell (*text)(struct tt_table *, double, const char *) =
        threshold->is_growth ? tt_delta_text : tt_value_text;
    struct result_text words = {
        *name ? name : threshold->rule->title, unit,
        tt_format_cell(table, "%s%s", measure, threshold->is_growth ? " growth" : ""),
        isinf(result->value) ? tt_text_cell(tt_str_of("new")) : text(table, result->value, unit),
        text(table, threshold->value, unit)};
    if (result->missing)
        words.message = explain_missing(table, check, result);
    else if (threshold->is_growth)
        words.message = explain_growth(table, check, result, &words);
    else
        words.message =
            tt_format_cell(table, "%s: %s is %s, %s the limit of %s", words.name, measure,
                           tt_cell_text(words.value), result->status == TT_PASS ? "within" : "over",
                           tt_cell_text(words.threshold));
    return words;
}

static struct tt_cell word_cell(bool applies, const char *word)
{
    return tt_text_cell(tt_str_of(applies ? word : ""));
}

static void add_row(struct tt_table *table, const struct tt_check *check,
                    const struct tt_check_result *result, const struct result_text *words)
{
    static const struct tt_rule no_rule = {"trace"};
    static const struct tt_threshold no_threshold = {&no_rule, .value = NAN};
    static const struct tt_change no_change = {NULL, NAN, NAN, NAN, NAN, NAN};
    const struct tt_threshold *threshold = result->threshold ? result->threshold : &no_threshold;
    bool has_change = threshold->is_growth && !result->missing;
    const struct tt_change *change = has_change ? &result->change : &no_change;
    const char *unit = unit_of_change(check, threshold);
    struct tt_cell status = word_cell(true, tt_status_name(result->status));
    struct tt_cell line = tt_integer_cell(result->threshold ? threshold->rule->line : TT_NONE);
    struct tt_cell name = word_cell(true, words->name);
    const struct tt_entity *entity = result->change.entity;
    bool is_request = threshold->rule->kind == TT_ENTITY_REQUEST;
    struct tt_cell url = tt_change_cells(table, check->summary, &result->change).url;
    struct tt_cell worker =
        tt_text_cell(tt_summary_text(check->summary, entity ? entity->key.worker : 0));
    TT_ADD_ROW(table, status, words->value, words->threshold, words->what, name,
               is_request ? url : (struct tt_cell){TT_CELL_NULL}, worker, line,
               word_cell(true, threshold->rule->title), line, name, url,
               word_cell(true, result->threshold ? tt_measure_name(threshold->measure) : "events"),
               word_cell(result->threshold, threshold->is_growth ? "max_growth" : "max"),
               word_cell(true, words->unit), tt_value_cell(threshold->value, words->unit),
               tt_value_cell(result->value, words->unit), status, tt_value_cell(change->base, unit),
               tt_value_cell(change->new, unit), tt_value_cell(change->low, unit),
               tt_value_cell(change->high, unit),
               word_cell(has_change, tt_verdict_name(change->verdict)), words->message, worker);
}

static struct tt_table tabulate_facts(const struct tt_check *check, const tt_check_results *results)
{
    static const struct tt_column facts[] = {
        {"passed"}, {NULL, "verdict"}, {NULL, "budget"}, {NULL, "baseline"}, {NULL, "candidate"}};
    struct tt_table table = {TT_COLUMNS(facts)};
    bool passed = tt_check_passed(check, results);
    const char *verdict = passed ? "passed" : "FAILED", *separator = ": ";
    for (enum tt_status status = 0; status < TT_STATUSES; status++) {
        size_t count = tt_check_results_count(results, status);
        if (count)
            verdict = tt_cell_text(tt_format_cell(&table, "%s%s%zu %s", verdict, separator, count,
                                                  tt_status_name(status)));
        separator = count ? ", " : separator;
    }
    TT_ADD_ROW(&table, tt_bool_cell(passed), word_cell(true, verdict),
               word_cell(true, check->budget->path),
               tt_side_text(&table, check->summary, check->base),
               tt_side_text(&table, check->summary, check->new));
    return table;
}

static bool exceeds_limit(const struct tt_check_result *result)
{
    return result->status <= TT_WARN && !result->missing;
}

static bool needs_note(const struct tt_check_result *result)
{
    return result->missing || (result->threshold->is_growth &&
                               (result->status != TT_PASS || isnan(result->change.low)));
}

void tt_check_tables(struct tt_check_tables *tables, const struct tt_run_set *runs,
                     const struct tt_check *check, const tt_check_results *results)
{
    static const struct tt_column note_columns[] = {{NULL, "notes", TT_COLUMN_TEXT}};
    *tables = (struct tt_check_tables){.facts = tabulate_facts(check, results),
                                       .rows = {.key = "rows", TT_COLUMNS(columns)},
                                       .callers = tt_callers_table(),
                                       .runs = tt_runs_table(runs),
                                       .notes = {.key = "notes", TT_COLUMNS(note_columns)}};
    for (size_t i = 0; i < results->count; i++) {
        const struct tt_check_result *result = &results->items[i];
        struct result_text words = describe_result(&tables->rows, check, result);
        add_row(&tables->rows, check, result, &words);
        if (needs_note(result))
            TT_ADD_ROW(&tables->notes, words.message);
        if (exceeds_limit(result) && result->threshold->is_growth) {
            struct tt_comparison comparison = tt_check_comparison(check, result->threshold);
            tt_callers_table_add(&tables->callers, &comparison, &result->change);
        }
    }
}

bool tt_write_check_annotations(struct tt_output *out, tt_annotation_writer *write,
                                const struct tt_check *check, const tt_check_results *results)
{
    static const enum tt_annotation_level levels[TT_STATUSES] = {[TT_FAIL] = TT_ANNOTATION_ERROR,
                                                                 [TT_WARN] = TT_ANNOTATION_WARNING,
                                                                 [TT_NOT_SURE] =
                                                                     TT_ANNOTATION_NOTICE,
                                                                 [TT_SKIP] = TT_ANNOTATION_SKIPPED,
                                                                 [TT_PASS] = TT_ANNOTATION_PASSED};
    struct tt_table text = {0};
    struct tt_annotation *list = tt_allocate(results->count, sizeof *list);
    for (size_t i = 0; list && i < results->count; i++) {
        const struct tt_check_result *result = &results->items[i];
        const struct tt_rule *rule = result->threshold ? result->threshold->rule : NULL;
        struct result_text words = describe_result(&text, check, result);
        list[i] = (struct tt_annotation){
            levels[tt_check_result_fails(check, result) ? TT_FAIL : result->status],
            rule ? rule->line : 0, rule ? rule->title : "trace",
            tt_cell_text(tt_format_cell(&text, "%s %s", words.name, tt_cell_text(words.what))),
            tt_cell_text(words.message)};
    }
    bool ok = list && !text.out_of_memory;
    struct tt_annotations all = {check->budget->path, list, results->count};
    if (ok)
        write(out, &all);
    free(list);
    tt_table_release(&text);
    return ok;
}
