/* A short form of `make bench-gate`, and cases that a rate cannot show. */
#include "gate/compare.h"

#include "testing/simulated_runs.h"
#include "testing/testing.h"

enum { TRIALS = 200 };

/* In percent. */
struct rates {
    double alarms,
        others; /* of any row or the overall time, and of rows other than the slowed one */
    double found_one, found_all, same;
};

static void add_trial(const struct tt_comparison *how, struct rates *rates)
{
    tt_changes rows = {0};
    struct tt_change overall;
    bool has_others = false;
    ck_assert(tt_compare(how, &rows) && tt_compare_overall(*how, &overall));
    for (size_t i = 0; i < rows.count; i++) {
        const struct tt_change *row = &rows.items[i];
        struct tt_str name = tt_summary_text(how->summary, row->entity->key.name);
        bool is_slowed = !row->small_functions && tt_str_is(name, TT_SIMULATED_FUNCTION);
        rates->found_one += 100.0 / TRIALS * (is_slowed && row->verdict == TT_SLOWER);
        rates->same += 100.0 / TRIALS * (is_slowed && row->verdict == TT_SAME);
        has_others |= !is_slowed && row->verdict <= TT_FASTER;
    }
    rates->alarms +=
        100.0 / TRIALS * (rows.items[0].verdict <= TT_FASTER || overall.verdict <= TT_FASTER);
    rates->others += 100.0 / TRIALS * has_others;
    rates->found_all += 100.0 / TRIALS * (overall.verdict == TT_SLOWER);
    free(rows.items);
}

static struct rates simulate(struct tt_scenario scenario, bool is_paired)
{
    struct tt_summary summary = {0};
    struct tt_comparison how = {&summary,
                                {0, scenario.rounds},
                                {scenario.rounds, scenario.rounds},
                                {0, TT_ENTITY_FUNCTION, TT_MEASURE_SELF},
                                TT_ALPHA_OF_ROWS,
                                TT_DEFAULT_MIN_CHANGE,
                                is_paired};
    struct rates rates = {0};
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        ck_assert(tt_simulate_runs(&summary, scenario, &seed));
        add_trial(&how, &rates);
    }
    tt_summary_release(&summary);
    return rates;
}

START_TEST(identical_code_seldom_raises_an_alarm)
{
    double sum = simulate((struct tt_scenario){&tt_quiet_machine, 3}, false).alarms +
                 simulate((struct tt_scenario){&tt_busy_machine, 6}, false).alarms +
                 simulate((struct tt_scenario){&tt_quiet_machine, 4}, true).alarms +
                 simulate((struct tt_scenario){&tt_busy_machine, 12}, true).alarms;
    ck_assert_double_le(sum / 4, 2);
}
END_TEST

START_TEST(rounds_show_a_small_change_on_a_busy_machine)
{
    struct rates rates = simulate((struct tt_scenario){&tt_busy_machine, 20, 0.15}, true);
    ck_assert_double_ge(rates.found_one, 85);
    ck_assert_double_le(rates.others, 3);
}
END_TEST

START_TEST(a_wild_run_does_not_hide_a_doubling)
{
    ck_assert_double_ge(
        simulate((struct tt_scenario){&tt_quiet_machine, 6, 1, 0, true}, false).found_one, 95);
    ck_assert_double_ge(
        simulate((struct tt_scenario){&tt_busy_machine, 6, 1, 0, true}, false).found_one, 95);
}
END_TEST

START_TEST(a_slowdown_of_everything_is_not_divided_out)
{
    struct rates rates = simulate((struct tt_scenario){&tt_quiet_machine, 20, 0, 0.1}, true);
    ck_assert_double_ge(rates.found_all, 90);
    ck_assert_double_eq(rates.same, 0);
    ck_assert_double_ge(
        simulate((struct tt_scenario){&tt_quiet_machine, 20, 0, 0.3}, true).found_one, 95);
}
END_TEST

/* Everything else takes a quarter less time, so this function's share grows by a third. */
START_TEST(a_function_is_not_slower_because_the_others_are_faster)
{
    struct tt_scenario scenario = {&tt_quiet_machine, 12, 1.0 / 3, -0.25};
    ck_assert_double_le(simulate(scenario, true).found_one, 2);
    ck_assert_double_le(simulate(scenario, false).found_one, 2);
}
END_TEST

TT_RUN_TESTS(identical_code_seldom_raises_an_alarm, rounds_show_a_small_change_on_a_busy_machine,
             a_wild_run_does_not_hide_a_doubling, a_slowdown_of_everything_is_not_divided_out,
             a_function_is_not_slower_because_the_others_are_faster)
