#include "render/check_text.h"

#include <math.h>

#include "base/nearest.h"
#include "base/sort.h"

static const char *unit_of(const struct tt_check *check, const struct tt_threshold *threshold)
{
    if (threshold->unit == TT_THRESHOLD_FRACTION)
        return threshold->is_growth ? TT_UNIT_RATIO : TT_UNIT_SHARE;
    return tt_summary_unit(check->summary, threshold->rule->view, threshold->measure);
}

const char *tt_change_unit(const struct tt_check *check, const struct tt_threshold *threshold)
{
    struct tt_query query = tt_threshold_query(threshold);
    return tt_query_unit(check->summary, &query);
}

static struct tt_cell explain_no_match(struct tt_table *table, const struct tt_check *check,
                                       const struct tt_project *project, const struct tt_rule *rule)
{
    const struct tt_summary *summary = check->summary;
    struct tt_nearest nearest = {.typed = tt_str_of(rule->name)};
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        bool has_kind = rule->kind == TT_ENTITY_REQUEST
                            ? tt_entity_kind_is_request(entity->key.kind)
                            : entity->key.kind == rule->kind;
        if (entity->key.view == rule->view && has_kind && tt_entity_is_present(entity, check->new))
            tt_nearest_consider(
                &nearest, tt_str_of(tt_change_name(table, project, &(struct tt_change){entity})));
    }
    const char *kind = tt_entity_kind_name(rule->kind);
    if (rule->per && nearest.count && tt_str_is(nearest.words[0], rule->name))
        return tt_format_cell(table, "no %s matches %s; remove `per` from the rule",
                              rule->per == TT_PER_PATH ? "path" : "route", rule->name);
    if (nearest.count)
        return tt_format_cell(table, "no %s matches %s; did you mean '%.*s'?", kind, rule->name,
                              TT_STR_ARGS(nearest.words[0]));
    return tt_format_cell(
        table, "no %s matches %s%s", kind, rule->name,
        rule->is_optional ? "" : "; if that is expected, add `optional: true` to the rule");
}

static struct tt_cell explain_missing(struct tt_table *table, const struct tt_check *check,
                                      const struct tt_project *project,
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
        return tt_format_cell(
            table, "%s is new (%s: %s), so its growth cannot be judged",
            tt_change_name(table, project, &result->change),
            tt_quantity_text(table, threshold->measure, tt_change_unit(check, threshold)),
            tt_cell_text(
                tt_value_text(table, result->change.new, tt_change_unit(check, threshold))));
    if (result->missing == TT_MISSING_MATCH)
        return explain_no_match(table, check, project, threshold->rule);
    return tt_format_cell(table, "the %s records no %s for %s",
                          result->missing == TT_MISSING_BASE ? "baseline" : "candidate",
                          tt_measure_name(threshold->measure), threshold->rule->title);
}

static struct tt_cell explain_growth(struct tt_table *table, const struct tt_check *check,
                                     const struct tt_check_result *result,
                                     const struct tt_result_text *words)
{
    const struct tt_change *change = &result->change;
    const char *unit = tt_change_unit(check, result->threshold);
    const char *interval = tt_cell_text(tt_interval_text(table, change, unit));
    struct tt_cell went = tt_format_cell(
        table, "%s: %s went from %s to %s (%s, limit %s): %s%s%s", words->name,
        tt_measure_name(result->threshold->measure),
        tt_cell_text(tt_value_text(table, change->base, unit)),
        tt_cell_text(tt_value_text(table, change->new, unit)), tt_cell_text(words->value),
        tt_cell_text(words->threshold), tt_verdict_name(change->verdict),
        *interval ? ", with the interval " : ", and noise was not judged", interval);
    return words->precision ? tt_format_cell(table, "%s; %s", tt_cell_text(went), words->precision)
                            : went;
}

static const char *explain_precision(struct tt_table *table, const struct tt_check *check,
                                     const struct tt_check_result *result, const char *unit)
{
    if (result->status != TT_NOT_SURE || result->missing)
        return NULL;
    double allowed = tt_allowed_growth(result->threshold, &result->change);
    if (!(tt_change_detectable(&result->change) > allowed))
        return NULL;
    struct tt_comparison comparison = tt_check_comparison(check, result->threshold);
    return tt_precision_text(table, &comparison, &result->change, allowed, unit);
}

struct tt_result_text tt_describe_result(struct tt_table *table, const struct tt_check *check,
                                         const struct tt_project *project,
                                         const struct tt_check_result *result)
{
    const struct tt_threshold *threshold = result->threshold;
    const struct tt_entity *entity = result->change.entity;
    if (!threshold)
        return (struct tt_result_text){"trace", "", tt_word_cell("events"),
                                       .message = explain_missing(table, check, project, result)};
    const char *measure = tt_measure_name(threshold->measure), *unit = unit_of(check, threshold);
    const char *name =
        entity ? tt_change_name(table, project, &result->change) : threshold->rule->name;
    struct tt_cell (*text)(struct tt_table *, double, const char *) =
        threshold->is_growth ? tt_delta_text : tt_value_text;
    struct tt_result_text words = {
        *name ? name : threshold->rule->title,
        unit,
        tt_format_cell(table, "%s%s", measure, threshold->is_growth ? " growth" : ""),
        isinf(result->value) ? tt_word_cell("new") : text(table, result->value, unit),
        text(table, threshold->value, unit),
        .precision = explain_precision(table, check, result, unit)};
    if (result->missing)
        words.message = explain_missing(table, check, project, result);
    else if (threshold->is_growth)
        words.message = explain_growth(table, check, result, &words);
    else
        words.message =
            tt_format_cell(table, "%s: %s is %s, %s the limit of %s", words.name, measure,
                           tt_cell_text(words.value), result->status == TT_PASS ? "within" : "over",
                           tt_cell_text(words.threshold));
    return words;
}

/* How many times its limit a result is. What could not be checked may be anything. Among the
 * unsure, that would put small and noisy functions first, so they go by the amount of their growth.
 */
static double severity(const struct tt_check_result *result)
{
    if (result->missing || isnan(result->value))
        return INFINITY;
    if (result->status == TT_NOT_SURE)
        return result->change.delta;
    return result->value == 0 ? 0 : result->value / result->threshold->value;
}

static int worst_first(const void *a, const void *b, const void *check)
{
    const struct tt_check_result *x = a, *y = b;
    int order = TT_COMPARE(tt_check_result_fails(check, y), tt_check_result_fails(check, x));
    if (!order)
        order = TT_COMPARE(x->status, y->status);
    return order ? order : TT_COMPARE(severity(y), severity(x));
}

bool tt_rank_results(const struct tt_check *check, const tt_check_results *results,
                     tt_check_results *ranked)
{
    return TT_APPEND(ranked, results->items, results->count) &&
           tt_sort(ranked->items, ranked->count, sizeof *ranked->items, worst_first, check);
}

/* The verdict */

static const char *summarize_result(struct tt_table *table, const struct tt_check *check,
                                    const struct tt_project *project,
                                    const struct tt_check_result *result)
{
    struct tt_result_text words = tt_describe_result(table, check, project, result);
    if (result->missing || isnan(result->value))
        return tt_cell_text(words.message);
    const struct tt_threshold *threshold = result->threshold;
    const char *subject =
        tt_sentence(table, "the %s of %s",
                    tt_quantity_text(table, threshold->measure, tt_change_unit(check, threshold)),
                    tt_change_title(table, project, &result->change));
    const char *limit = tt_cell_text(tt_value_text(table, threshold->value, words.unit));
    const char *value = tt_cell_text(tt_value_text(table, result->value, words.unit));
    if (words.precision)
        return tt_sentence(table, "for %s, %s", subject, words.precision);
    if (!threshold->is_growth)
        return tt_sentence(table, "%s is %s, over its limit of %s", subject, value, limit);
    const char *new =
        tt_cell_text(tt_value_text(table, result->change.new, tt_change_unit(check, threshold)));
    return tt_sentence(table, "%s grew %s %s against a limit of %s%s", subject,
                       *value ? "by" : "from nothing to", *value ? value : new, limit,
                       result->status == TT_NOT_SURE ? ", which may be noise"
                       : isnan(result->change.low)   ? " (noise was not judged)"
                                                     : "");
}

static const char *count_limits(struct tt_table *table, const tt_check_results *results,
                                enum tt_status status)
{
    size_t count = 0;
    const struct tt_threshold *last = NULL; /* a limit's results are neighbours */
    for (size_t i = 0; i < results->count; i++) {
        if (results->items[i].status == status && results->items[i].threshold != last) {
            last = results->items[i].threshold;
            count++;
        }
    }
    return tt_sentence(table, "%zu limit%s", count, TT_PLURAL(count));
}

static bool ignores_noise(const tt_check_results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct tt_check_result *result = &results->items[i];
        if (!result->missing && result->threshold->is_growth && isnan(result->change.low))
            return true;
    }
    return false;
}

const char *tt_check_verdict(struct tt_table *table, const struct tt_check *check,
                             const struct tt_project *project, const tt_check_results *results,
                             const struct tt_check_result *worst)
{
    size_t failures = 0;
    for (size_t i = 0; i < results->count; i++)
        failures += tt_check_result_fails(check, &results->items[i]);
    const char *reason = summarize_result(table, check, project, worst);
    const char *stop = tt_str_ends_with(tt_str_of(reason), "?") ? "" : ".";
    if (failures > 1)
        return tt_sentence(table, "The check FAILED in %zu places, and the worst is that %s%s",
                           failures, reason, stop);
    if (failures)
        return tt_sentence(table, "The check FAILED: %s%s", reason, stop);
    const char *limits = count_limits(table, results, worst->status);
    if (worst->status == TT_PASS)
        return tt_sentence(table, "The check passed: the runs are within %s%s.", limits,
                           ignores_noise(results) ? ", but noise was not judged" : "");
    return tt_sentence(table, "The check passed, but %s %s: %s%s",
                       worst->status == TT_WARN   ? "warns of"
                       : worst->status == TT_SKIP ? "skipped"
                                                  : "is unsure of",
                       limits, reason, stop);
}
