#include "gate/stopping.h"

#include "testing/simulated_runs.h"
#include "testing/testing.h"

enum { TRIALS = 50, MAX_ROUNDS = 20 };

struct outcomes {
    int settled, alarms, unsure; /* trials, by what is reported at the end */
    size_t fewest_rounds;
};

/* Returns whether the rounds are settled, and notes what would be reported of them. */
typedef bool look_fn(const struct tt_comparison *how, bool *has_alarm, bool *is_unsure);

static bool look_at_diff(const struct tt_comparison *how, bool *has_alarm, bool *is_unsure)
{
    tt_changes rows = {0};
    bool is_settled;
    ck_assert(tt_comparison_is_settled(how, &is_settled));
    if (!is_settled && how->new.count < MAX_ROUNDS)
        return false;
    ck_assert(tt_compare(how, &rows));
    *has_alarm = rows.items[0].verdict <= TT_FASTER;
    for (size_t i = 0; i < rows.count; i++)
        *is_unsure |= rows.items[i].verdict == TT_UNSURE &&
                      tt_change_could_hide(&rows.items[i], how->min_change * rows.items[i].base);
    free(rows.items);
    return is_settled;
}

static bool look_at_check(const struct tt_comparison *how, bool *has_alarm, bool *is_unsure)
{
    struct tt_rule rule = {.kind = TT_ENTITY_FUNCTION};
    struct tt_threshold limit = {&rule, TT_MEASURE_SELF, true, TT_THRESHOLD_FRACTION, 0.1};
    struct tt_budget budget = {.thresholds = {&limit, 1}};
    struct tt_check check = {&budget, how->summary, how->base, how->new, how->alpha, true};
    tt_check_results results = {0};
    struct tt_error err = {0};
    bool is_settled;
    ck_assert(tt_check_is_settled(&check, &is_settled, &err));
    if (!is_settled && how->new.count < MAX_ROUNDS)
        return false;
    ck_assert(tt_check_evaluate(&check, &results, &err));
    *has_alarm = !tt_check_passed(&check, &results);
    *is_unsure = false;
    for (size_t i = 0; !*has_alarm && i < results.count; i++)
        *is_unsure |= results.items[i].status == TT_NOT_SURE;
    free(results.items);
    return is_settled;
}

static struct outcomes record(const struct tt_machine *machine, double slowdown, look_fn *look)
{
    struct tt_summary summary = {0};
    struct outcomes outcomes = {.fewest_rounds = MAX_ROUNDS};
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        struct tt_comparison how = {&summary,
                                    {0, 0},
                                    {MAX_ROUNDS, 0},
                                    {0, TT_ENTITY_FUNCTION, TT_MEASURE_SELF},
                                    TT_ALPHA_OF_ROWS,
                                    0.1,
                                    true};
        bool is_settled = false, has_alarm = false, is_unsure = false;
        ck_assert(
            tt_simulate_runs(&summary, (struct tt_scenario){machine, MAX_ROUNDS, slowdown}, &seed));
        while (!is_settled && how.new.count < MAX_ROUNDS) {
            how.base.count = ++how.new.count;
            is_settled = look(&how, &has_alarm, &is_unsure);
        }
        ck_assert(!(is_settled && is_unsure));
        outcomes.settled += is_settled;
        outcomes.alarms += has_alarm;
        outcomes.unsure += is_unsure;
        outcomes.fewest_rounds = TT_MIN(outcomes.fewest_rounds, how.new.count);
    }
    tt_summary_release(&summary);
    return outcomes;
}

static const struct tt_machine steady_machine = {0.05, 0.01, 0.01};

START_TEST(identical_code_settles_without_an_alarm)
{
    look_fn *const looks[] = {look_at_diff, look_at_check};
    for (size_t i = 0; i < TT_COUNT(looks); i++) {
        struct outcomes outcomes = record(&steady_machine, 0, looks[i]);
        ck_assert_int_ge(outcomes.settled, TRIALS * 8 / 10);
        ck_assert_int_le(outcomes.alarms, TRIALS / 50);
    }
}
END_TEST

START_TEST(a_clear_failure_settles_a_check_however_noisy_the_rest_is)
{
    struct outcomes outcomes = record(&tt_busy_machine, 1, look_at_check);
    ck_assert_int_eq(outcomes.settled, TRIALS);
    ck_assert_int_eq(outcomes.alarms, TRIALS);
    ck_assert_uint_eq(outcomes.fewest_rounds, TT_MIN_ROUNDS);
}
END_TEST

START_TEST(noise_that_could_hide_growth_settles_nothing)
{
    struct outcomes outcomes = record(&tt_busy_machine, 0, look_at_check);
    ck_assert_int_le(outcomes.settled, TRIALS / 5);
    ck_assert_int_ge(outcomes.unsure, TRIALS * 4 / 5);
}
END_TEST

TT_RUN_TESTS(identical_code_settles_without_an_alarm,
             a_clear_failure_settles_a_check_however_noisy_the_rest_is,
             noise_that_could_hide_growth_settles_nothing)
