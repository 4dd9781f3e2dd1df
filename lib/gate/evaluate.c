#include "gate/evaluate.h"

#include <math.h>

#include "analyze/call_tree.h"
#include "base/sort.h"
#include "gate/student.h"

enum { FEWEST_RUNS = 3 };

const char *tt_status_name(enum tt_status status)
{
    static const char *const names[TT_STATUSES] = {"fail", "warn", "unsure", "skip", "pass"};
    return names[status];
}

size_t tt_outcomes_count(const tt_outcomes *outcomes, enum tt_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < outcomes->count; i++)
        count += outcomes->items[i].status == status;
    return count;
}

static bool has_few_runs(const struct tt_trial *trial)
{
    return trial->base.count < FEWEST_RUNS || trial->new.count < FEWEST_RUNS;
}

static const char *find_objection(const struct tt_trial *trial, const struct tt_limit *limit)
{
    const char *unit = tt_summary_unit(trial->summary, limit->rule->view, limit->measure);
    if (limit->unit == TT_LIMIT_NS && strcmp(unit, "ns") != 0)
        return "the limit is a time, and these runs measure something else";
    if (limit->unit == TT_LIMIT_NUMBER && limit->value > 0 && strcmp(unit, "ns") == 0)
        return "these runs measure time, so the limit needs a unit: ns, us, ms or s";
    if (limit->unit == TT_LIMIT_NUMBER && strcmp(unit, TT_UNIT_MICROSAMPLES) == 0)
        return "these runs have counts with fractions, on which a limit must be a percentage";
    if (!limit->is_growth)
        return NULL;
    if (!trial->base.count)
        return "max_growth needs --baseline";
    if (has_few_runs(trial) && !limit->rule->allows_single_run)
        return "max_growth needs 3 runs a side or more to tell growth from noise; record more, or "
               "accept false alarms with `single_run: true`";
    if (tt_summary_mixes_throttling(trial->summary) && !limit->rule->compares_shares)
        return "the runs differ in CPU throttling, so their times cannot be compared; record them "
               "alike, or say `shares: true`";
    return NULL;
}

struct tt_question tt_limit_question(const struct tt_limit *limit)
{
    const struct tt_rule *rule = limit->rule;
    bool as_share = limit->is_growth ? rule->compares_shares : limit->unit == TT_LIMIT_FRACTION;
    return (struct tt_question){rule->view, rule->family, limit->measure, as_share, rule->names};
}

/* The limits that can fail a build share one alpha, so more rules bring no more false alarms. */
struct tt_comparison tt_trial_comparison(const struct tt_trial *trial, const struct tt_limit *limit)
{
    double peers = 0;
    for (size_t i = 0; i < trial->budget->limits.count; i++) {
        const struct tt_limit *other = &trial->budget->limits.items[i];
        peers += other->is_growth && other->rule->only_warns == limit->rule->only_warns;
    }
    double min_change =
        limit->unit == TT_LIMIT_FRACTION ? fmin(limit->value, TT_DEFAULT_MIN_CHANGE) : 0;
    return (struct tt_comparison){
        trial->summary,           trial->base, trial->new, tt_limit_question(limit),
        TT_ALPHA_OF_ROWS / peers, min_change};
}

static enum tt_status status_of_breach(const struct tt_limit *limit)
{
    return limit->rule->only_warns ? TT_WARN : TT_FAIL;
}

/* These two list an outcome for each subject that the limit can be applied to, and otherwise leave
 * the reason in `lack`. */

static bool judge_medians(const struct tt_trial *trial, const struct tt_limit *limit,
                          tt_outcomes *all, enum tt_lack *lack)
{
    const struct tt_summary *summary = trial->summary;
    struct tt_question question = tt_limit_question(limit);
    double *values = tt_allocate(trial->new.count, sizeof *values);
    bool ok = values != NULL;
    for (size_t i = 0; ok && i < summary->subjects.count; i++) {
        const struct tt_subject *subject = &summary->subjects.items[i];
        if (!tt_question_covers(summary, &question, subject) ||
            !tt_subject_is_present(subject, trial->new))
            continue;
        double value =
            tt_median(values, tt_question_values(summary, &question, subject, trial->new, values));
        struct tt_outcome outcome = {limit,
                                     value > limit->value ? status_of_breach(limit) : TT_PASS,
                                     .value = value, .change.subject = subject};
        *lack = TT_LACKS_FIGURE;
        ok = isnan(value) || TT_PUSH(all, outcome);
    }
    free(values);
    return ok;
}

static struct tt_outcome judge_change(const struct tt_trial *trial, const struct tt_limit *limit,
                                      const struct tt_change *change)
{
    struct tt_outcome outcome = {limit, TT_PASS, .change = *change};
    outcome.value = limit->unit == TT_LIMIT_FRACTION ? tt_change_growth(change) : change->delta;
    if (outcome.value > limit->value)
        outcome.status = change->verdict == TT_SLOWER || has_few_runs(trial)
                             ? status_of_breach(limit)
                             : TT_NOT_SURE;
    return outcome;
}

static bool judge_growth(const struct tt_trial *trial, const struct tt_limit *limit,
                         tt_outcomes *all, enum tt_lack *lack)
{
    struct tt_comparison comparison = tt_trial_comparison(trial, limit);
    tt_changes changes = {0};
    const struct tt_change *untested = NULL; /* which shows that the rule does match */
    bool ok = tt_compare(&comparison, &changes);
    for (size_t i = 0; ok && i < changes.count; i++) {
        const struct tt_change *change = &changes.items[i];
        if (!tt_subject_is_present(change->subject, trial->new))
            continue;
        if (isnan(change->delta))
            *lack = isnan(change->new) ? TT_LACKS_FIGURE : TT_LACKS_BASE;
        else if (change->weight > 0)
            ok = TT_PUSH(all, judge_change(trial, limit, change));
        else if (!untested)
            untested = change;
    }
    if (ok && untested && !all->count)
        ok = TT_PUSH(all, judge_change(trial, limit, untested));
    free(changes.items);
    return ok;
}

/* The first of the runs that a limit looks at in which its selection holds nothing, or SIZE_MAX.
 * Its zeros would pull the median down. What is counted needs no total: it may all be on async
 * tracks. */
static size_t find_unselected_run(const struct tt_trial *trial, const struct tt_limit *limit)
{
    size_t first = limit->is_growth ? trial->base.first : trial->new.first;
    for (size_t run = first; run < trial->new.first + trial->new.count; run++)
        if (!tt_family_has(limit->rule->family, TT_MEASURE_COUNT) &&
            !tt_summary_whole(trial->summary, limit->rule->view, run))
            return run;
    return SIZE_MAX;
}

static int worst_first(const void *a, const void *b, const void *summary)
{
    const struct tt_outcome *x = a, *y = b;
    int order = TT_COMPARE(x->status, y->status);
    if (!order)
        order = TT_COMPARE(y->value, x->value);
    return order ? order : tt_subject_compare(summary, x->change.subject, y->change.subject);
}

static bool judge_limit(const struct tt_trial *trial, const struct tt_limit *limit,
                        tt_outcomes *outcomes)
{
    struct tt_outcome unjudged = {limit,
                                  limit->rule->is_optional ? TT_SKIP : status_of_breach(limit),
                                  TT_LACKS_MATCH, find_unselected_run(trial, limit), NAN};
    tt_outcomes all = {0};
    bool ok = true;
    if (unjudged.run != SIZE_MAX)
        unjudged.lack = TT_LACKS_SELECTION;
    else
        ok =
            (limit->is_growth ? judge_growth : judge_medians)(trial, limit, &all, &unjudged.lack) &&
            tt_sort(all.items, all.count, sizeof *all.items, worst_first, trial->summary);
    for (size_t i = 0; ok && i < all.count && (i == 0 || all.items[i].status != TT_PASS); i++)
        ok = TT_PUSH(outcomes, all.items[i]);
    ok = ok && (all.count || TT_PUSH(outcomes, unjudged));
    free(all.items);
    return ok;
}

bool tt_judge(const struct tt_trial *trial, tt_outcomes *outcomes, struct tt_error *err)
{
    const struct tt_budget *budget = trial->budget;
    for (size_t run = 0; run < trial->summary->runs.count; run++)
        if (trial->summary->runs.items[run].is_empty &&
            !TT_PUSH(outcomes, (struct tt_outcome){NULL, TT_FAIL, TT_LACKS_EVENTS, run, NAN}))
            return tt_fail_memory(err);
    for (size_t i = 0; i < budget->limits.count; i++) {
        const struct tt_limit *limit = &budget->limits.items[i];
        const char *objection = find_objection(trial, limit);
        if (objection)
            return tt_fail(err, TT_ERROR_USAGE, "%s:%u:%u: %s", budget->path, (unsigned)limit->line,
                           (unsigned)limit->column, objection);
        if (!judge_limit(trial, limit, outcomes))
            return tt_fail_memory(err);
    }
    return err->code == TT_OK;
}
