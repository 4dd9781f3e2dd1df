/* The simulation whose figures trace-tool-diff(1) gives. */
#include "gate/compare.h"

#include <math.h>

#include "testing/testing.h"

enum { TRIALS = 1000, RUNS = 6, FUNCTIONS = 200, SLOWED = 2 };

struct world {
    double noise, slowdown_of_one, slowdown_of_all;
};

struct tally {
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

static void record(struct tt_summary *summary, struct world world, size_t run, uint64_t *seed)
{
    double pace = jitter(seed, world.noise) * (run < RUNS ? 1 : 1 + world.slowdown_of_all);
    int64_t whole = 0;
    for (uint32_t rank = 1; rank <= FUNCTIONS; rank++) {
        double slowdown = run >= RUNS && rank == SLOWED ? world.slowdown_of_one : 0;
        whole += values(summary, rank, run)[TT_MEASURE_SELF] =
            llround(usual_time(rank) * pace * jitter(seed, world.noise) * (1 + slowdown));
    }
    values(summary, 0, run)[TT_MEASURE_TOTAL] = whole;
}

static void evaluate(const struct tt_summary *summary, struct tally *tally)
{
    struct tt_comparison how = {summary,          {0, RUNS},
                                {RUNS, RUNS},     {0, TT_ENTITY_FUNCTION, TT_MEASURE_SELF},
                                TT_ALPHA_OF_ROWS, TT_DEFAULT_MIN_CHANGE};
    tt_changes rows = {0}, overall = {0};
    ck_assert(tt_compare(&how, &rows));
    how.query = (struct tt_query){0, TT_ENTITY_TRACE, TT_MEASURE_TOTAL};
    how.alpha = TT_ALPHA_OVERALL;
    ck_assert(tt_compare(&how, &overall));
    tally->alarms += rows.items[0].verdict <= TT_FASTER || overall.items[0].verdict <= TT_FASTER;
    tally->found_all += overall.items[0].verdict == TT_SLOWER;
    for (size_t i = 0; i < rows.count; i++)
        tally->found_one +=
            rows.items[i].entity->key.line == SLOWED && rows.items[i].verdict == TT_SLOWER;
    free(rows.items);
    free(overall.items);
}

static struct tally simulate(struct world world)
{
    struct tt_summary summary = {0};
    struct tally tally = {0};
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t run = 0; run < RUNS + RUNS; run++)
            record(&summary, world, run, &seed);
        evaluate(&summary, &tally);
    }
    tt_summary_release(&summary);
    return tally;
}

START_TEST(identical_code_seldom_raises_an_alarm)
{
    ck_assert_int_le(simulate((struct world){0.05}).alarms, TRIALS / 50);
    ck_assert_int_le(simulate((struct world){0.15}).alarms, TRIALS / 50);
}
END_TEST

START_TEST(slowdowns_are_found)
{
    ck_assert_int_ge(simulate((struct world){0.05, 0.3}).found_one, TRIALS * 9 / 10);
    ck_assert_int_ge(simulate((struct world){0.05, 0, 0.3}).found_all, TRIALS * 9 / 10);
}
END_TEST

TT_RUN_TESTS(identical_code_seldom_raises_an_alarm, slowdowns_are_found)
