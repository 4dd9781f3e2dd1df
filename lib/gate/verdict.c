#include "gate/verdict.h"

#include "analyze/call_tree.h"

/* A row is tested in several ways, which share its alpha. With the machine's speed divided out, it
 * gets one of the first two parts. */
#define PART_RELATIVE_PAIRED 0.7
#define PART_RELATIVE_UNPAIRED 0.6
#define PART_UNCAPPED 0.4 /* of the rest, if there are capped times */

/* Paired runs are also tested singly, which has twice the degrees of freedom, and so is better if
 * the runs of a round have little in common. They seldom do once the machine's speed is divided
 * out. These parts go to the test by round. */
#define PART_BY_ROUND_DIRECT 0.5
#define PART_BY_ROUND_RELATIVE 0.1

/* At this level, a change that all functions have in common is the program's, not the machine's. */
#define ALPHA_OF_COMMON_CHANGE 0.02

/* The standard deviation of rounding to a whole number. */
#define ROUNDING_ERROR 0.29

/* With fewer runs on a side, a fit to the machine's speed would follow the noise. */
enum { MIN_RUNS_FOR_SPEED = 4 };

static const double *differences_of(struct tt_tester *tester, const double *logs)
{
    size_t rounds = tester->of_rounds.count;
    for (size_t round = 0; round < rounds; round++)
        tester->differences[round] = logs[rounds + round] - logs[round];
    return tester->differences;
}

static struct tt_estimate estimate_change(struct tt_tester *tester, const double *logs,
                                          bool by_round, double resolution, double alpha)
{
    return by_round
               ? tt_estimate(&tester->of_rounds, differences_of(tester, logs), resolution, alpha)
               : tt_estimate(&tester->of_runs, logs, resolution, alpha);
}

static void find_wild_runs(struct tt_tester *tester)
{
    struct tt_comparison how = *tester->comparison;
    how.query = (struct tt_query){how.query.view, TT_ENTITY_TRACE, TT_MEASURE_TOTAL};
    const struct tt_entity *trace =
        tt_summary_find(how.summary, (struct tt_entity_key){how.query.view, TT_ENTITY_TRACE});
    tt_series_logs(&how, (struct tt_members){&trace, trace != NULL}, false, tester->values);
    tt_estimator_find_wild_runs(&tester->of_runs, tester->values);
    if (how.is_paired)
        tt_estimator_find_wild_runs(&tester->of_rounds, differences_of(tester, tester->values));
}

static double sample_size_of(const struct tt_comparison *how, int64_t interval)
{
    const char *unit = tt_summary_unit(how->summary, how->query.view, how->query.measure);
    if (how->query.as_share)
        return 0;
    return strcmp(unit, TT_UNIT_SAMPLES) == 0 ? 1 : (double)interval;
}

bool tt_tester_init(struct tt_tester *tester, const struct tt_comparison *comparison)
{
    const struct tt_query *query = &comparison->query;
    size_t base_count = comparison->base.count, new_count = comparison->new.count;
    int64_t interval = comparison->is_paired ? tt_capped_interval(comparison) : 0;
    bool needs_speed = query->kind == TT_ENTITY_FUNCTION && !query->as_share &&
                       TT_MIN(base_count, new_count) >= MIN_RUNS_FOR_SPEED;
    *tester = (struct tt_tester){comparison,
                                 .has_capped_times = interval > 0,
                                 .sample_size = sample_size_of(comparison, interval),
                                 .values = tt_allocate(base_count + new_count, sizeof(double)),
                                 .others = tt_allocate(base_count + new_count, sizeof(double)),
                                 .differences = tt_allocate(new_count, sizeof(double))};
    bool ok = tester->values && tester->others && tester->differences &&
              tt_estimator_init(&tester->of_runs, base_count, new_count) &&
              (!comparison->is_paired || tt_estimator_init(&tester->of_rounds, 0, new_count)) &&
              (!needs_speed || tt_machine_speed_init(&tester->speed, comparison, interval > 0));
    if (ok)
        find_wild_runs(tester);
    return ok;
}

void tt_tester_release(struct tt_tester *tester)
{
    tt_estimator_release(&tester->of_runs);
    tt_estimator_release(&tester->of_rounds);
    tt_machine_speed_release(&tester->speed);
    free(tester->values);
    free(tester->others);
    free(tester->differences);
}

/* One way to test a row. */
struct test {
    struct tt_medians medians; /* of the values that it used */
    struct tt_estimate estimate;
};

/* One that shows a change, or else the more precise. */
static struct test better_of(struct test a, struct test b)
{
    bool a_shows = tt_estimate_excludes_zero(a.estimate);
    if (a_shows != tt_estimate_excludes_zero(b.estimate))
        return a_shows ? a : b;
    return b.estimate.below < a.estimate.below ? b : a;
}

/* Small numbers of samples are often equal by chance, which must not pass for a lack of noise. */
static struct test test_values(struct tt_tester *tester, struct tt_medians medians, double alpha,
                               double part_by_round)
{
    double size = fmax(medians.base, medians.new) + tt_series_offset(medians);
    double resolution = ROUNDING_ERROR * tester->sample_size / size;
    double round_alpha = tester->comparison->is_paired ? alpha * part_by_round : 0;
    struct test singly = {
        medians, estimate_change(tester, tester->values, false, resolution, alpha - round_alpha)};
    if (round_alpha == 0)
        return singly;
    return better_of(singly, (struct test){medians, estimate_change(tester, tester->values, true,
                                                                    resolution, round_alpha)});
}

/* Leaves the logarithms in the tester's values. */
static struct test test_directly(struct tt_tester *tester, struct tt_members members, bool capped,
                                 double alpha)
{
    struct tt_medians medians = tt_series_logs(tester->comparison, members, capped, tester->values);
    return test_values(tester, medians, alpha, PART_BY_ROUND_DIRECT);
}

static bool others_changed(struct tt_tester *tester)
{
    struct tt_welch welch = estimate_change(tester, tester->others, tester->comparison->is_paired,
                                            0, ALPHA_OF_COMMON_CHANGE)
                                .welch;
    return fabs(welch.difference) >
           welch.error * tt_student_critical(ALPHA_OF_COMMON_CHANGE, welch.df);
}

/* Dividing out the machine's speed can only add a finding. It cannot see a change to everything, so
 * it never shows that a row is the same. Nor may it turn a change of the other functions into the
 * opposite change of this one, so it must agree in sign with `direct`. */
static struct test test_relative(struct tt_tester *tester, const struct tt_entity *function,
                                 struct test direct, double alpha)
{
    tt_divide_out_speed(&tester->speed, function, tester->values, tester->others);
    struct test relative = test_values(tester, direct.medians, alpha, PART_BY_ROUND_RELATIVE);
    bool is_finding = tt_estimate_excludes_zero(relative.estimate) &&
                      relative.estimate.welch.difference * direct.estimate.welch.difference > 0 &&
                      !others_changed(tester);
    return is_finding ? relative : direct;
}

static enum tt_verdict verdict_of(const struct tt_change *change, double min_change)
{
    double least = min_change * change->base;
    if (change->low > 0 && change->delta > 0 && change->delta >= least)
        return TT_SLOWER;
    if (change->high < 0 && change->delta < 0 && change->delta <= -least)
        return TT_FASTER;
    return change->low >= -least && change->high <= least ? TT_SAME : TT_UNSURE;
}

/* See struct tt_precision. The test's times may be capped, and those of the change are not. */
static double scale_of(const struct tt_change *change, struct tt_medians used)
{
    if (used.base > 0 && change->base > 0)
        return (used.base + tt_series_offset(used)) * (change->base / used.base);
    return change->base + tt_series_offset((struct tt_medians){change->base, change->new});
}

/* The medians of paired runs hold the noise that pairing removes, so there the estimate stands in
 * for their difference. Otherwise the interval is widened to include that difference. */
static void set_interval(const struct tt_comparison *how, struct tt_change *change,
                         struct test test)
{
    double scale = scale_of(change, test.medians), difference = test.estimate.welch.difference;
    if (how->is_paired && change->base > 0 && change->new > 0) {
        double delta = fmax(scale * expm1(difference), -change->base);
        change->delta = how->query.as_share ? delta : round(delta);
        change->new = change->base + change->delta;
    }
    double low = scale * expm1(difference - test.estimate.below);
    change->low = fmin(fmax(low, -change->base), change->delta);
    change->high = fmax(scale * expm1(difference + test.estimate.above), change->delta);
}

void tt_test_change(struct tt_tester *tester, struct tt_members members, struct tt_change *change)
{
    const struct tt_comparison *how = tester->comparison;
    const struct tt_entity *function = members.count == 1 ? members.items[0] : NULL;
    double alpha = how->alpha * change->weight, relative_alpha = 0;
    if (tt_machine_speed_is_known(&tester->speed, function))
        relative_alpha = alpha * (how->is_paired ? PART_RELATIVE_PAIRED : PART_RELATIVE_UNPAIRED);
    double capped_alpha =
        tester->has_capped_times ? (alpha - relative_alpha) * (1 - PART_UNCAPPED) : 0;

    struct test direct =
        test_directly(tester, members, false, alpha - relative_alpha - capped_alpha);
    struct test best = direct;
    if (isnan(direct.estimate.below))
        return;
    if (capped_alpha > 0) {
        direct = test_directly(tester, members, true, capped_alpha);
        best = better_of(best, direct);
    }
    change->precision = (struct tt_precision){best.estimate, scale_of(change, best.medians)};
    if (relative_alpha > 0)
        best = better_of(best, test_relative(tester, function, direct, relative_alpha));
    set_interval(how, change, best);
    change->verdict = verdict_of(change, how->min_change);
}
