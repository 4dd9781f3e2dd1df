#include "gate/estimate.h"

#include "testing/testing.h"

static struct tt_estimate estimate(const double *series, size_t base_count, size_t new_count,
                                   const double *totals)
{
    struct tt_estimator estimator;
    ck_assert(tt_estimator_init(&estimator, base_count, new_count));
    if (totals)
        tt_estimator_find_wild_runs(&estimator, totals);
    struct tt_estimate result = tt_estimate(&estimator, series, 0, 0.01);
    tt_estimator_release(&estimator);
    return result;
}

/* The mean is 0.2, with a standard error of 0.1 / sqrt(3). For 2 degrees of freedom, the t that is
 * passed on one side with the chance p is (1 - 2p) / sqrt(2p (1 - p)), and p is 0.9 * 0.8 * 1%. */
START_TEST(differences_match_a_worked_case)
{
    struct tt_estimate result = estimate((const double[]){0.1, NAN, 0.2, 0.3}, 0, 4, NULL);
    ck_assert_double_eq_tol(result.welch.difference, 0.2, 1e-12);
    ck_assert_double_eq_tol(result.below, 0.1 / sqrt(3) * 0.9856 / sqrt(0.0144 * 0.9928), 1e-6);
    ck_assert(isnan(estimate((const double[]){1, NAN, 2, 3}, 2, 2, NULL).below));
}
END_TEST

START_TEST(a_value_far_from_both_sides_is_left_out)
{
    static const double series[] = {0, 0.02, -0.02, 0.01, -0.01, 0.7, 0.72, 3, 0.68, 0.7};
    struct tt_estimate result = estimate(series, 5, 5, NULL);
    ck_assert_double_eq_tol(result.welch.difference, 0.7, 1e-12);
    ck_assert(tt_estimate_excludes_zero(result));
}
END_TEST

START_TEST(a_value_like_the_other_side_stays_unless_its_run_is_wild)
{
    static const double series[] = {0, 0.02, -0.02, 0.7, 0, 0.7, 0.72, 0.7, 0.68, 0.7};
    static const double totals[] = {0, 0.02, -0.02, 0.7, 0, 0.1, 0.12, 0.1, 0.08, 0.1};
    ck_assert(!tt_estimate_excludes_zero(estimate(series, 5, 5, NULL)));
    ck_assert(tt_estimate_excludes_zero(estimate(series, 5, 5, totals)));
}
END_TEST

TT_RUN_TESTS(differences_match_a_worked_case, a_value_far_from_both_sides_is_left_out,
             a_value_like_the_other_side_stays_unless_its_run_is_wild)
