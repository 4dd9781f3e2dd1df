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
    struct tt_cell what, value, limit, message;
};

static const char *unit_of(const struct tt_trial *trial, const struct tt_limit *limit)
{
    if (limit->unit == TT_LIMIT_FRACTION)
        return limit->is_growth ? CLI_RATIO : CLI_SHARE;
    return tt_summary_unit(trial->summary, limit->rule->view, limit->measure);
}

static const char *unit_of_change(const struct tt_trial *trial, const struct tt_limit *limit)
{
    struct tt_question question = tt_limit_question(limit);
    return cli_question_unit(trial->summary, &question);
}

static struct tt_cell explain_no_match(struct tt_table *table, const struct tt_trial *trial,
                                       const struct tt_rule *rule)
{
    const struct tt_summary *summary = trial->summary;
    struct tt_nearest nearest = {.typed = tt_str_of(rule->name)};
    for (size_t i = 0; i < summary->subjects.count; i++) {
        const struct tt_subject *subject = &summary->subjects.items[i];
        if (subject->is.view == rule->view && subject->is.family == rule->family &&
            tt_subject_is_present(subject, trial->new))
            tt_nearest_consider(&nearest, tt_summary_text(summary, subject->is.name));
    }
    const char *family = tt_family_name(rule->family);
    if (nearest.count)
        return tt_format_cell(table, "no %s matches %s; did you mean '%.*s'?", family, rule->name,
                              TT_STR_ARGS(nearest.words[0]));
    return tt_format_cell(table, "no %s matches %s%s", family, rule->name,
                          rule->is_optional ? "" : "; if that may be, say `optional: true`");
}

static struct tt_cell explain_lack(struct tt_table *table, const struct tt_trial *trial,
                                   const struct tt_outcome *outcome)
{
    const struct tt_summary *summary = trial->summary;
    const struct tt_limit *limit = outcome->limit;
    if (!limit || outcome->lack == TT_LACKS_SELECTION)
        return tt_format_cell(table, "%s has %s",
                              tt_summary_text(summary, summary->runs.items[outcome->run].name).ptr,
                              limit ? "no time that this rule selects" : "no events");
    if (outcome->lack == TT_LACKS_MATCH)
        return explain_no_match(table, trial, limit->rule);
    return tt_format_cell(table, "the %s records no %s for %s",
                          outcome->lack == TT_LACKS_BASE ? "baseline" : "candidate",
                          tt_measure_name(limit->measure), limit->rule->title);
}

static struct tt_cell explain_growth(struct tt_table *table, const struct tt_trial *trial,
                                     const struct tt_outcome *outcome, const struct wording *words)
{
    const struct tt_change *change = &outcome->change;
    const char *unit = unit_of_change(trial, outcome->limit);
    const char *interval = cli_text_of(cli_interval_text(table, change, unit));
    return tt_format_cell(
        table, "%s: %s went from %s to %s (%s, limit %s): %s%s%s", words->name,
        tt_measure_name(outcome->limit->measure),
        cli_text_of(cli_figure_text(table, change->base, unit)),
        cli_text_of(cli_figure_text(table, change->new, unit)), cli_text_of(words->value),
        cli_text_of(words->limit), tt_verdict_name(change->verdict),
        *interval ? ", with the interval " : ", and noise was not judged", interval);
}

static struct wording put_in_words(struct tt_table *table, const struct tt_trial *trial,
                                   const struct tt_outcome *outcome)
{
    const struct tt_limit *limit = outcome->limit;
    const struct tt_subject *subject = outcome->change.subject;
    if (!limit)
        return (struct wording){"trace", "", tt_text_cell(tt_str_of("events")),
                                .message = explain_lack(table, trial, outcome)};
    const char *measure = tt_measure_name(limit->measure), *unit = unit_of(trial, limit);
    const char *name =
        subject ? tt_summary_text(trial->summary, subject->is.name).ptr : limit->rule->name;
    struct tt_cell (*text)(struct tt_table *, double, const char *) =
        limit->is_growth ? cli_delta_text : cli_figure_text;
    struct wording words = {
        *name ? name : limit->rule->title, unit,
        tt_format_cell(table, "%s%s", measure, limit->is_growth ? " growth" : ""),
        isinf(outcome->value) ? tt_text_cell(tt_str_of("new")) : text(table, outcome->value, unit),
        text(table, limit->value, unit)};
    if (outcome->lack)
        words.message = explain_lack(table, trial, outcome);
    else if (limit->is_growth)
        words.message = explain_growth(table, trial, outcome, &words);
    else
        words.message =
            tt_format_cell(table, "%s: %s is %s, %s the limit of %s", words.name, measure,
                           cli_text_of(words.value), outcome->status == TT_PASS ? "within" : "over",
                           cli_text_of(words.limit));
    return words;
}

static struct tt_cell word_cell(bool applies, const char *word)
{
    return tt_text_cell(tt_str_of(applies ? word : ""));
}

static void add_row(struct tt_table *table, const struct tt_trial *trial,
                    const struct tt_outcome *outcome, const struct wording *words)
{
    static const struct tt_rule no_rule = {"trace"};
    static const struct tt_limit no_limit = {&no_rule, .value = NAN};
    static const struct tt_change no_change = {NULL, NAN, NAN, NAN, NAN, NAN};
    const struct tt_limit *limit = outcome->limit ? outcome->limit : &no_limit;
    bool has_change = limit->is_growth && !outcome->lack;
    const struct tt_change *change = has_change ? &outcome->change : &no_change;
    const char *unit = unit_of_change(trial, limit);
    struct tt_cell status = word_cell(true, tt_status_name(outcome->status));
    struct tt_cell line = tt_integer_cell(outcome->limit ? limit->rule->line : TT_NONE);
    struct tt_cell name = word_cell(true, words->name);
    TT_ADD_ROW(table, status, words->value, words->limit, words->what, name, line,
               word_cell(true, limit->rule->title), line, name,
               cli_subject_cells(table, trial->summary, outcome->change.subject).url,
               word_cell(true, outcome->limit ? tt_measure_name(limit->measure) : "events"),
               word_cell(outcome->limit, limit->is_growth ? "max_growth" : "max"),
               word_cell(true, words->unit), cli_figure_cell(limit->value, words->unit),
               cli_figure_cell(outcome->value, words->unit), status,
               cli_figure_cell(change->base, unit), cli_figure_cell(change->new, unit),
               cli_figure_cell(change->low, unit), cli_figure_cell(change->high, unit),
               word_cell(has_change, tt_verdict_name(change->verdict)), words->message);
}

static struct tt_table tabulate_facts(const struct tt_trial *trial, const tt_outcomes *outcomes)
{
    static const struct tt_column facts[] = {
        {"passed"}, {NULL, "verdict"}, {NULL, "budget"}, {NULL, "baseline"}, {NULL, "candidate"}};
    struct tt_table table = {TT_COLUMNS(facts)};
    bool passed = !tt_outcomes_count(outcomes, TT_FAIL);
    const char *verdict = passed ? "passed" : "FAILED", *separator = ": ";
    for (enum tt_status status = 0; status < TT_STATUSES; status++) {
        size_t count = tt_outcomes_count(outcomes, status);
        if (count)
            verdict = cli_text_of(tt_format_cell(&table, "%s%s%zu %s", verdict, separator, count,
                                                 tt_status_name(status)));
        separator = count ? ", " : separator;
    }
    TT_ADD_ROW(&table, tt_bool_cell(passed), word_cell(true, verdict),
               word_cell(true, trial->budget->path),
               cli_side_text(&table, trial->summary, trial->base),
               cli_side_text(&table, trial->summary, trial->new));
    return table;
}

static bool is_breach(const struct tt_outcome *outcome)
{
    return outcome->status <= TT_WARN && !outcome->lack;
}

/* A limit on growth that passes for want of certainty says so too. */
static bool needs_explaining(const struct tt_outcome *outcome)
{
    return outcome->lack || (outcome->limit->is_growth &&
                             (outcome->status != TT_PASS || outcome->change.verdict == TT_UNSURE));
}

static bool write_tables(struct cli_session *session, const struct cli_runs *runs,
                         const struct tt_trial *trial, const tt_outcomes *outcomes)
{
    static const struct tt_column note_columns[] = {{NULL, "notes", TT_COLUMN_TEXT}};
    struct tt_table facts = tabulate_facts(trial, outcomes), grouping = cli_runs_table(runs);
    struct tt_table rows = {.key = "rows", TT_COLUMNS(columns)}, callers = cli_callers_table();
    struct tt_table notes = {.key = "notes", TT_COLUMNS(note_columns)};
    for (size_t i = 0; i < outcomes->count; i++) {
        const struct tt_outcome *outcome = &outcomes->items[i];
        struct wording words = put_in_words(&rows, trial, outcome);
        add_row(&rows, trial, outcome, &words);
        if (needs_explaining(outcome))
            TT_ADD_ROW(&notes, words.message);
        if (is_breach(outcome) && outcome->limit->is_growth) {
            struct tt_comparison comparison = tt_trial_comparison(trial, outcome->limit);
            cli_add_callers(&callers, &comparison, outcome->change.subject);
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
                              const struct tt_trial *trial, const tt_outcomes *outcomes)
{
    static const enum tt_annotation_level levels[TT_STATUSES] = {[TT_FAIL] = TT_ANNOTATION_ERROR,
                                                                 [TT_WARN] = TT_ANNOTATION_WARNING,
                                                                 [TT_NOT_SURE] =
                                                                     TT_ANNOTATION_NOTICE,
                                                                 [TT_SKIP] = TT_ANNOTATION_SKIPPED,
                                                                 [TT_PASS] = TT_ANNOTATION_PASSED};
    struct tt_table text = {0};
    struct tt_annotation *list = tt_allocate(outcomes->count, sizeof *list);
    for (size_t i = 0; list && i < outcomes->count; i++) {
        const struct tt_outcome *outcome = &outcomes->items[i];
        const struct tt_rule *rule = outcome->limit ? outcome->limit->rule : NULL;
        struct wording words = put_in_words(&text, trial, outcome);
        list[i] = (struct tt_annotation){
            levels[outcome->status], rule ? rule->line : 0, rule ? rule->title : "trace",
            cli_text_of(tt_format_cell(&text, "%s %s", words.name, cli_text_of(words.what))),
            cli_text_of(words.message)};
    }
    bool ok = list && !text.out_of_memory;
    struct tt_annotations all = {trial->budget->path, list, outcomes->count};
    if (ok)
        (format == CLI_FORMAT_JUNIT ? tt_write_junit : tt_write_github)(session->out, &all);
    free(list);
    tt_table_release(&text);
    return ok || tt_fail_memory(&session->err);
}

bool cli_write_outcomes(struct cli_session *session, enum cli_check_format format,
                        const struct cli_runs *runs, const struct tt_trial *trial,
                        const tt_outcomes *outcomes)
{
    if (format >= CLI_FORMAT_JUNIT)
        return write_annotations(session, format, trial, outcomes);
    session->shared.format = (enum tt_format)format;
    return write_tables(session, runs, trial, outcomes);
}
