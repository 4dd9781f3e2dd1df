/* Real rounds, from which a trial draws some at random. */
#ifndef CLI_DEV_BENCH_RECORDED_ROUNDS_H
#define CLI_DEV_BENCH_RECORDED_ROUNDS_H

#include "gate/run_set.h"
#include "testing/simulated_runs.h"

struct recorded_rounds {
    struct tt_run_set runs; /* those of base/, then same/, then slower/ */
    size_t count;
    const char *function; /* the one that does 15% more work in slower/ */
};

#define RECORDED_SLOWDOWN 0.15

/* Fills zeroed rounds, or ends the program. */
void read_recorded_rounds(struct recorded_rounds *rounds, const char *directory);

/* As tt_simulate_runs(), for at most `rounds->count` rounds. What the recordings do not hold, a
 * wild run or another slowdown, is made by multiplying their times. */
void draw_rounds(struct tt_summary *summary, const struct recorded_rounds *rounds,
                 struct tt_scenario scenario, uint64_t *seed);

#endif
