/* The simulation whose results trace-tool-diff(1) gives. */
#include "gate/compare.h"

#include <math.h>

#include "testing/testing.h"

enum { SIMULATIONS = 1000, RUNS = 6, FUNCTIONS = 200, SLOWED = 2 };

struct scenario {
    double noise, slowdown_of_one, slowdown_of_all;
};

struct totals {
    int alarms, found_one, found_all;
};

static double jitter(uint64_t *seed, double noise)
{
    double u = ((double)(tt_test_random(seed) >> 11) + 1) / 0x1p53;
    double v = (double)(tt_test_random(seed) >> 11) / 0x1p53;
    return 1 + noise * sqrt(-2 * log(u)) * cos(2 * M_PI * v);
}

/* Zipf's law gives the second of 200 functions 8.5%; it is raised to a tenth. */
static double usual_time(uint32_t rank)
{
    return rank == SLOWED ? 5.378e9 / 9 : 1e9 / rank;
}

static int64_t *values(struct tt_summary *summary, uint32_t rank, size_t run)
{
    struct tt_entity_key key = {0, rank ? TT_ENTITY_FUNCTION : TT_ENTITY_TRACE, .line = rank};
    return tt_summary_values(summary, tt_summary_entity(summary, key), run)->of;
}

static void record(struct tt_summary *summary, struct scenario scenario, size_t run, uint64_t *seed)
{
    double pace = jitter(seed, scenario.noise) * (run < RUNS ? 1 : 1 + scenario.slowdown_of_all);
    int64_t whole = 0;
    for (uint32_t rank = 1; rank <= FUNCTIONS; rank++) {
        double slowdown = run >= RUNS && rank == SLOWED ? scenario.slowdown_of_one : 0;
        whole += values(summary, rank, run)[TT_MEASURE_SELF] =
            llround(usual_time(rank) * pace * jitter(seed, scenario.noise) * (1 + slowdown));
    }
    values(summary, 0, run)[TT_MEASURE_TOTAL] = whole;
}

static void evaluate(const struct tt_summary *summary, struct totals *totals)
{
    struct tt_comparison how = {summary,          {0, RUNS},
                                {RUNS, RUNS},     {0, TT_ENTITY_FUNCTION, TT_MEASURE_SELF},
                                TT_ALPHA_OF_ROWS, TT_DEFAULT_MIN_CHANGE};
    tt_changes rows = {0}, overall = {0};
    ck_assert(tt_compare(&how, &rows));
    how.query = (struct tt_query){0, TT_ENTITY_TRACE, TT_MEASURE_TOTAL};
    how.alpha = TT_ALPHA_OVERALL;
    ck_assert(tt_compare(&how, &overall));
    totals->alarms += rows.items[0].verdict <= TT_FASTER || overall.items[0].verdict <= TT_FASTER;
    totals->found_all += overall.items[0].verdict == TT_SLOWER;
    for (size_t i = 0; i < rows.count; i++)
        totals->found_one +=
            rows.items[i].entity->key.line == SLOWED && rows.items[i].verdict == TT_SLOWER;
    free(rows.items);
    free(overall.items);
}

static struct totals simulate(struct scenario scenario)
{
    struct tt_summary summary = {0};
    struct totals totals = {0};
    uint64_t seed = 1;
    for (int i = 0; i < SIMULATIONS; i++) {
        for (size_t run = 0; run < RUNS + RUNS; run++)
            record(&summary, scenario, run, &seed);
        evaluate(&summary, &totals);
    }
    tt_summary_release(&summary);
    return totals;
}

START_TEST(identical_code_seldom_raises_an_alarm)
{
    ck_assert_int_le(simulate((struct scenario){0.05}).alarms, SIMULATIONS / 50);
    ck_assert_int_le(simulate((struct scenario){0.15}).alarms, SIMULATIONS / 50);
}
END_TEST

START_TEST(slowdowns_are_found)
{
    ck_assert_int_ge(simulate((struct scenario){0.05, 0.3}).found_one, SIMULATIONS * 9 / 10);
    ck_assert_int_ge(simulate((struct scenario){0.05, 0, 0.3}).found_all, SIMULATIONS * 9 / 10);
}
END_TEST

TT_RUN_TESTS(identical_code_seldom_raises_an_alarm, slowdowns_are_found)
