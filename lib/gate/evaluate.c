#include "gate/evaluate.h"

#include <math.h>

#include "analyze/call_tree.h"
#include "base/sort.h"
#include "gate/request_rows.h"
#include "gate/student.h"

const char *tt_status_name(enum tt_status status)
{
    static const char *const names[TT_STATUSES] = {"fail", "warn", "unsure", "skip", "pass"};
    return names[status];
}

bool tt_check_result_fails(const struct tt_check *check, const struct tt_check_result *result)
{
    return result->status == TT_FAIL || (result->status == TT_NOT_SURE && check->fails_unsure &&
                                         !result->threshold->rule->only_warns);
}

bool tt_check_passed(const struct tt_check *check, const tt_check_results *results)
{
    for (size_t i = 0; i < results->count; i++)
        if (tt_check_result_fails(check, &results->items[i]))
            return false;
    return true;
}

static bool has_few_runs(const struct tt_check *check)
{
    return check->base.count < TT_MIN_RUNS || check->new.count < TT_MIN_RUNS;
}

static const char *find_problem(const struct tt_check *check, const struct tt_threshold *threshold)
{
    const char *unit = tt_summary_unit(check->summary, threshold->rule->view, threshold->measure);
    if (threshold->unit == TT_THRESHOLD_NS && strcmp(unit, "ns") != 0)
        return "the limit is a time, but these runs do not measure time";
    if (threshold->unit == TT_THRESHOLD_BYTES && strcmp(unit, "bytes") != 0)
        return "the limit is a size, but this is not measured in bytes";
    if (threshold->unit == TT_THRESHOLD_NUMBER && threshold->value > 0 && strcmp(unit, "ns") == 0)
        return "these runs measure time, so the limit needs a unit: ns, us, ms or s";
    if (threshold->unit == TT_THRESHOLD_NUMBER && strcmp(unit, TT_UNIT_MICROSAMPLES) == 0)
        return "these runs have fractional counts, so the limit must be a percentage";
    if (!threshold->is_growth)
        return NULL;
    if (!check->base.count)
        return "max_growth needs --baseline";
    if (has_few_runs(check) && !threshold->rule->allows_single_run)
        return "max_growth needs at least 3 runs on each side to tell growth from noise; record "
               "more, or accept false alarms with `single_run: true`";
    if (tt_summary_mixes_throttling(check->summary) && !threshold->rule->compares_shares)
        return "the runs differ in CPU throttling, so their times cannot be compared; record them "
               "with the same throttling, or set `shares: true`";
    return NULL;
}

/* The name "(anonymous)" cannot pick out one function, so it means their sum. A maximum is
 * always on the sum, which stored budgets rely on, and which bounds each of them too. */
struct tt_query tt_threshold_query(const struct tt_threshold *threshold)
{
    const struct tt_rule *rule = threshold->rule;
    bool as_share =
        threshold->is_growth ? rule->compares_shares : threshold->unit == TT_THRESHOLD_FRACTION;
    bool sums_anonymous = !threshold->is_growth || (rule->names && !rule->is_pattern);
    return (struct tt_query){rule->view, rule->kind,  threshold->measure,
                             as_share,   rule->names, .sums_anonymous = sums_anonymous};
}

/* The limits that can fail a build share one alpha, so more rules bring no more false alarms. */
struct tt_comparison tt_check_comparison(const struct tt_check *check,
                                         const struct tt_threshold *threshold)
{
    double peers = 0;
    for (size_t i = 0; i < check->budget->thresholds.count; i++) {
        const struct tt_threshold *other = &check->budget->thresholds.items[i];
        peers += other->is_growth && other->rule->only_warns == threshold->rule->only_warns;
    }
    double min_change = threshold->unit == TT_THRESHOLD_FRACTION
                            ? fmin(threshold->value, TT_DEFAULT_MIN_CHANGE)
                            : 0;
    return (struct tt_comparison){
        check->summary,       check->base, check->new,      tt_threshold_query(threshold),
        check->alpha / peers, min_change,  check->is_paired};
}

static enum tt_status exceeded_status(const struct tt_threshold *threshold)
{
    return threshold->rule->only_warns ? TT_WARN : TT_FAIL;
}

/* The next functions add a result for each entity that the limit can be applied to. If there is
 * none, `missing` says why. */

static bool evaluate_medians(const struct tt_check *check, const struct tt_threshold *threshold,
                             const bool *chosen, tt_check_results *all, enum tt_missing *missing)
{
    const struct tt_summary *summary = check->summary;
    struct tt_query query = tt_threshold_query(threshold);
    query.chosen = chosen;
    double *values = tt_allocate(check->new.count, sizeof *values);
    bool ok = values != NULL;
    for (size_t i = 0; ok && i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (!tt_query_covers(summary, &query, entity) || !tt_entity_is_present(entity, check->new))
            continue;
        double value =
            tt_median(values, tt_query_values(summary, &query, entity, check->new, values));
        struct tt_check_result result = {
            threshold, value > threshold->value ? exceeded_status(threshold) : TT_PASS,
            .value = value, .change.entity = entity};
        *missing = TT_MISSING_VALUE;
        ok = isnan(value) || TT_PUSH(all, result);
    }
    free(values);
    return ok;
}

/* A limit is on each function. If small functions together exceed this, one of them does. */
double tt_allowed_growth(const struct tt_threshold *threshold, const struct tt_change *change)
{
    return threshold->value * (threshold->unit == TT_THRESHOLD_FRACTION
                                   ? change->base
                                   : (double)TT_MAX(change->small_functions, 1));
}

static struct tt_check_result evaluate_change(const struct tt_check *check,
                                              const struct tt_threshold *threshold,
                                              const struct tt_change *change)
{
    struct tt_check_result result = {threshold, TT_PASS, .change = *change};
    result.value = threshold->unit == TT_THRESHOLD_FRACTION
                       ? tt_change_growth(change)
                       : change->delta / (double)TT_MAX(change->small_functions, 1);
    if (result.value > threshold->value)
        result.status = change->verdict == TT_SLOWER || has_few_runs(check)
                            ? exceeded_status(threshold)
                            : TT_NOT_SURE;
    else if (!has_few_runs(check) &&
             tt_change_could_hide(change, tt_allowed_growth(threshold, change)))
        result.status = TT_NOT_SURE;
    return result;
}

/* A path with a random id is absent from the base too, but it is in only one run. */
static bool is_new_row(const struct tt_check *check, const struct tt_change *change)
{
    return isnan(change->base) && !tt_entity_is_present(change->entity, check->base) &&
           2 * tt_entity_count_runs(change->entity, check->new) > check->new.count;
}

static struct tt_check_result evaluate_new_row(const struct tt_threshold *threshold,
                                               const struct tt_change *change)
{
    return (struct tt_check_result){threshold, threshold->rule->is_optional ? TT_SKIP : TT_NOT_SURE,
                                    TT_MISSING_IN_BASE, .value = INFINITY, .change = *change};
}

static bool evaluate_growth(const struct tt_check *check, const struct tt_threshold *threshold,
                            const bool *chosen, tt_check_results *all, enum tt_missing *missing)
{
    struct tt_comparison comparison = tt_check_comparison(check, threshold);
    comparison.query.chosen = chosen;
    tt_changes changes = {0};
    const struct tt_change *untested = NULL; /* which shows that the rule does match */
    bool ok = tt_compare(&comparison, &changes);
    for (size_t i = 0; ok && i < changes.count; i++) {
        const struct tt_change *change = &changes.items[i];
        if (!change->small_functions && !tt_entity_is_present(change->entity, check->new))
            continue;
        if (isnan(change->delta))
            *missing = isnan(change->new) ? TT_MISSING_VALUE : TT_MISSING_BASE;
        else if (change->weight > 0)
            ok = TT_PUSH(all, evaluate_change(check, threshold, change));
        else if (!untested)
            untested = change;
    }
    if (ok && untested && !all->count)
        ok = TT_PUSH(all, evaluate_change(check, threshold, untested));
    for (size_t i = 0; ok && all->count && i < changes.count; i++)
        if (is_new_row(check, &changes.items[i]))
            ok = TT_PUSH(all, evaluate_new_row(threshold, &changes.items[i]));
    free(changes.items);
    return ok;
}

static struct tt_side runs_of(const struct tt_check *check, const struct tt_threshold *threshold)
{
    size_t first = threshold->is_growth ? check->base.first : check->new.first;
    return (struct tt_side){first, check->new.first + check->new.count - first};
}

/* The first run in which a limit's filters select nothing, or SIZE_MAX. Its zeros would pull the
 * median down. Slices and requests are exempt: they may all be on async tracks, with no total. */
static size_t find_unselected_run(const struct tt_check *check,
                                  const struct tt_threshold *threshold)
{
    struct tt_side runs = runs_of(check, threshold);
    for (size_t run = runs.first; run < runs.first + runs.count; run++)
        if (!tt_entity_kind_has(threshold->rule->kind, TT_MEASURE_COUNT) &&
            !tt_summary_total(check->summary, threshold->rule->view, run))
            return run;
    return SIZE_MAX;
}

static bool seems_to_exceed(const struct tt_check_result *result)
{
    return result->value > result->threshold->value;
}

/* Of the rows that are within the limit but too noisy, the one that could hide the most is worst.
 */
static int worst_first(const void *a, const void *b, const void *summary)
{
    const struct tt_check_result *x = a, *y = b;
    int order = TT_COMPARE(x->status, y->status);
    if (!order)
        order = TT_COMPARE(seems_to_exceed(y), seems_to_exceed(x));
    if (!order && x->status == TT_NOT_SURE && !seems_to_exceed(x))
        order = TT_COMPARE(tt_change_detectable(&y->change), tt_change_detectable(&x->change));
    if (!order)
        order = TT_COMPARE(y->value, x->value);
    return order ? order : tt_entity_compare(summary, x->change.entity, y->change.entity);
}

static bool evaluate_threshold(const struct tt_check *check, const struct tt_threshold *threshold,
                               const bool *chosen, tt_check_results *results)
{
    struct tt_check_result unevaluated = {
        threshold, threshold->rule->is_optional ? TT_SKIP : exceeded_status(threshold),
        TT_MISSING_MATCH, find_unselected_run(check, threshold), NAN};
    tt_check_results all = {0};
    bool ok = true;
    if (unevaluated.run != SIZE_MAX)
        unevaluated.missing = TT_MISSING_SELECTION;
    else
        ok = (threshold->is_growth ? evaluate_growth : evaluate_medians)(
                 check, threshold, chosen, &all, &unevaluated.missing) &&
             tt_sort(all.items, all.count, sizeof *all.items, worst_first, check->summary);
    for (size_t i = 0, judged = 0; ok && i < all.count; i++) {
        const struct tt_check_result *result = &all.items[i];
        if (seems_to_exceed(result) || !judged)
            ok = TT_PUSH(results, *result);
        judged += !result->missing;
    }
    ok = ok && (all.count || TT_PUSH(results, unevaluated));
    free(all.items);
    return ok;
}

static bool check_threshold(const struct tt_check *check, const struct tt_threshold *threshold,
                            tt_check_results *results, struct tt_error *err)
{
    struct tt_check_result skipped = {threshold, TT_SKIP, TT_MISSING_BASELINE, .value = NAN};
    if (threshold->is_growth && threshold->rule->skips_without_baseline && !check->base.count)
        return TT_PUSH(results, skipped) || tt_fail_memory(err);
    struct tt_request_rows rows = {0};
    const char *problem = find_problem(check, threshold);
    bool ok = threshold->rule->kind != TT_ENTITY_REQUEST ||
              tt_choose_rows_to_check(check->summary, threshold, runs_of(check, threshold), &rows);
    if (!problem && rows.lacks_routes)
        problem = "this rule is about routes, and the baseline file has only paths or was written "
                  "with other route options; write it again with `trace-tool check --summarize` "
                  "and this budget, or give the rule `per: path`";
    ok = ok && (problem || evaluate_threshold(check, threshold, rows.chosen, results));
    free(rows.chosen);
    if (!ok)
        return tt_fail_memory(err);
    return !problem || tt_fail(err, TT_ERROR_USAGE, "%s:%u:%u: %s", check->budget->path,
                               (unsigned)threshold->line, (unsigned)threshold->column, problem);
}

bool tt_check_evaluate(const struct tt_check *check, tt_check_results *results,
                       struct tt_error *err)
{
    const struct tt_budget *budget = check->budget;
    for (size_t run = 0; run < check->summary->runs.count; run++)
        if (check->summary->runs.items[run].is_empty &&
            !TT_PUSH(results, (struct tt_check_result){NULL, TT_FAIL, TT_MISSING_EVENTS, run, NAN}))
            return tt_fail_memory(err);
    for (size_t i = 0; i < budget->thresholds.count; i++)
        if (!check_threshold(check, &budget->thresholds.items[i], results, err))
            return false;
    return err->code == TT_OK;
}
