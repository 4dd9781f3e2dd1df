#include "commands/outcomes.h"

#include <math.h>

#include "base/nearest.h"
#include "commands/changes.h"
#include "render/ci_annotations.h"

static const struct tt_column columns[] = {
    {NULL, "status", TT_COLUMN_TEXT},
    {NULL, "value", TT_COLUMN_NUMBER},
    {NULL, "limit", TT_COLUMN_NUMBER},
    {NULL, "of", TT_COLUMN_TEXT},
    {NULL, "name", TT_COLUMN_TEXT},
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
};

/* An outcome in words, whose text is in a table. */
struct wording {
    const char *name, *unit;
    struct tt_cell what, value, threshold, message;
};

static const char *unit_of(const struct tt_check *check, const struct tt_threshold *threshold)
{
    if (threshold->unit == TT_THRESHOLD_FRACTION)
        return threshold->is_growth ? CLI_RATIO : CLI_SHARE;
    return tt_summary_unit(check->summary, threshold->rule->view, threshold->measure);
}

static const char *unit_of_change(const struct tt_check *check,
                                  const struct tt_threshold *threshold)
{
    struct tt_query query = tt_threshold_query(threshold);
    return cli_query_unit(check->summary, &query);
}

static struct tt_cell explain_no_match(struct tt_table *table, const struct tt_check *check,
                                       const struct tt_rule *rule)
{
    const struct tt_summary *summary = check->summary;
    struct tt_nearest nearest = {.typed = tt_str_of(rule->name)};
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (entity->key.view == rule->view && entity->key.kind == rule->kind &&
            tt_entity_is_present(entity, check->new))
            tt_nearest_consider(&nearest, tt_summary_text(summary, entity->key.name));
    }
    const char *kind = tt_entity_kind_name(rule->kind);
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
    if (result->missing == TT_MISSING_MATCH)
        return explain_no_match(table, check, threshold->rule);
    return tt_format_cell(table, "the %s records no %s for %s",
                          result->missing == TT_MISSING_BASE ? "baseline" : "candidate",
                          tt_measure_name(threshold->measure), threshold->rule->title);
}

static struct tt_cell explain_growth(struct tt_table *table, const struct tt_check *check,
                                     const struct tt_check_result *result,
                                     const struct wording *words)
{
    const struct tt_change *change = &result->change;
    const char *unit = unit_of_change(check, result->threshold);
    const char *interval = cli_text_of(cli_interval_text(table, change, unit));
    return tt_format_cell(
        table, "%s: %s went from %s to %s (%s, limit %s): %s%s%s", words->name,
        tt_measure_name(result->threshold->measure),
        cli_text_of(cli_value_text(table, change->base, unit)),
        cli_text_of(cli_value_text(table, change->new, unit)), cli_text_of(words->value),
        cli_text_of(words->threshold), tt_verdict_name(change->verdict),
        *interval ? ", with the interval " : ", and noise was not judged", interval);
}

static struct wording put_in_words(struct tt_table *table, const struct tt_check *check,
                                   const struct tt_check_result *result)
{
    const struct tt_threshold *threshold = result->threshold;
    const struct tt_entity *entity = result->change.entity;
    if (!threshold)
        return (struct wording){"trace", "", tt_text_cell(tt_str_of("events")),
                                .message = explain_missing(table, check, result)};
    const char *measure = tt_measure_name(threshold->measure), *unit = unit_of(check, threshold);
    const char *name =
        entity ? tt_summary_text(check->summary, entity->key.name).ptr : threshold->rule->name;
    struct tt_cell (*text)(struct tt_table *, double, const char *) =
        threshold->is_growth ? cli_delta_text : cli_value_text;
    struct wording words = {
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
                           cli_text_of(words.value), result->status == TT_PASS ? "within" : "over",
                           cli_text_of(words.threshold));
    return words;
}

static struct tt_cell word_cell(bool applies, const char *word)
{
    return tt_text_cell(tt_str_of(applies ? word : ""));
}

static void add_row(struct tt_table *table, const struct tt_check *check,
                    const struct tt_check_result *result, const struct wording *words)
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
    TT_ADD_ROW(table, status, words->value, words->threshold, words->what, name, line,
               word_cell(true, threshold->rule->title), line, name,
               cli_entity_cells(table, check->summary, result->change.entity).url,
               word_cell(true, result->threshold ? tt_measure_name(threshold->measure) : "events"),
               word_cell(result->threshold, threshold->is_growth ? "max_growth" : "max"),
               word_cell(true, words->unit), cli_value_cell(threshold->value, words->unit),
               cli_value_cell(result->value, words->unit), status,
               cli_value_cell(change->base, unit), cli_value_cell(change->new, unit),
               cli_value_cell(change->low, unit), cli_value_cell(change->high, unit),
               word_cell(has_change, tt_verdict_name(change->verdict)), words->message);
}

static struct tt_table tabulate_facts(const struct tt_check *check, const tt_check_results *results)
{
    static const struct tt_column facts[] = {
        {"passed"}, {NULL, "verdict"}, {NULL, "budget"}, {NULL, "baseline"}, {NULL, "candidate"}};
    struct tt_table table = {TT_COLUMNS(facts)};
    bool passed = !tt_check_results_count(results, TT_FAIL);
    const char *verdict = passed ? "passed" : "FAILED", *separator = ": ";
    for (enum tt_status status = 0; status < TT_STATUSES; status++) {
        size_t count = tt_check_results_count(results, status);
        if (count)
            verdict = cli_text_of(tt_format_cell(&table, "%s%s%zu %s", verdict, separator, count,
                                                 tt_status_name(status)));
        separator = count ? ", " : separator;
    }
    TT_ADD_ROW(&table, tt_bool_cell(passed), word_cell(true, verdict),
               word_cell(true, check->budget->path),
               cli_side_text(&table, check->summary, check->base),
               cli_side_text(&table, check->summary, check->new));
    return table;
}

static bool is_breach(const struct tt_check_result *result)
{
    return result->status <= TT_WARN && !result->missing;
}

/* A limit on growth that passes for want of certainty says so too. */
static bool needs_explaining(const struct tt_check_result *result)
{
    return result->missing || (result->threshold->is_growth &&
                               (result->status != TT_PASS || result->change.verdict == TT_UNSURE));
}

static bool write_tables(struct cli_session *session, const struct cli_runs *runs,
                         const struct tt_check *check, const tt_check_results *results)
{
    static const struct tt_column note_columns[] = {{NULL, "notes", TT_COLUMN_TEXT}};
    struct tt_table facts = tabulate_facts(check, results), grouping = cli_runs_table(runs);
    struct tt_table rows = {.key = "rows", TT_COLUMNS(columns)}, callers = cli_callers_table();
    struct tt_table notes = {.key = "notes", TT_COLUMNS(note_columns)};
    for (size_t i = 0; i < results->count; i++) {
        const struct tt_check_result *result = &results->items[i];
        struct wording words = put_in_words(&rows, check, result);
        add_row(&rows, check, result, &words);
        if (needs_explaining(result))
            TT_ADD_ROW(&notes, words.message);
        if (is_breach(result) && result->threshold->is_growth) {
            struct tt_comparison comparison = tt_check_comparison(check, result->threshold);
            cli_add_callers(&callers, &comparison, result->change.entity);
        }
    }
    /* Programs find the notes in the rows, as their messages. */
    bool for_people =
        session->shared.format == TT_FORMAT_TABLE || session->shared.format == TT_FORMAT_MARKDOWN;
    session->style.width = 0; /* a log must show all of a name */
    if (for_people)
        return cli_session_write(
            session, (struct tt_table *[]){&facts, &rows, &notes, &callers, &grouping}, 5);
    tt_table_release(&notes);
    return cli_session_write(session, (struct tt_table *[]){&facts, &rows, &callers, &grouping}, 4);
}

static bool write_annotations(struct cli_session *session, enum cli_check_format format,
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
        struct wording words = put_in_words(&text, check, result);
        list[i] = (struct tt_annotation){
            levels[result->status], rule ? rule->line : 0, rule ? rule->title : "trace",
            cli_text_of(tt_format_cell(&text, "%s %s", words.name, cli_text_of(words.what))),
            cli_text_of(words.message)};
    }
    bool ok = list && !text.out_of_memory;
    struct tt_annotations all = {check->budget->path, list, results->count};
    if (ok)
        (format == CLI_FORMAT_JUNIT ? tt_write_junit : tt_write_github)(session->out, &all);
    free(list);
    tt_table_release(&text);
    return ok || tt_fail_memory(&session->err);
}

bool cli_write_outcomes(struct cli_session *session, enum cli_check_format format,
                        const struct cli_runs *runs, const struct tt_check *check,
                        const tt_check_results *results)
{
    if (format >= CLI_FORMAT_JUNIT)
        return write_annotations(session, format, check, results);
    session->shared.format = (enum tt_format)format;
    return write_tables(session, runs, check, results);
}
