/* Made-up rounds of a program on a noisy machine, for the gate's tests and its benchmark. The
 * program has 200 functions, whose times follow Zipf's law. */
#ifndef TT_TESTING_SIMULATED_RUNS_H
#define TT_TESTING_SIMULATED_RUNS_H

#include "gate/summary.h"

/* The function that `slowdown_of_one` applies to. It has a tenth of the time. */
#define TT_SIMULATED_FUNCTION "f2"

/* Noise is a standard deviation, as a fraction. A run also has the noise of 2,500 samples. */
struct tt_machine {
    double drift;          /* of its speed, which changes slowly from round to round */
    double run_noise;      /* of its speed, from one run to the next */
    double function_noise; /* of each function in each run */
    double stalls;         /* time off the CPU, as a multiple of the running time */
    double wild_runs;      /* the chance that a run takes 2 to 4 times as long */
    double inlining;       /* the chance that a run inlines one of three functions in another */
};

extern const struct tt_machine tt_quiet_machine, tt_busy_machine;

struct tt_scenario {
    const struct tt_machine *machine;
    size_t rounds;
    double slowdown_of_one, slowdown_of_all;
    bool has_wild_run; /* one more, on either side */
};

/* Fills a zeroed summary, or refills it for as many rounds, with the base runs and then the new
 * runs. False when memory runs out. */
bool tt_simulate_runs(struct tt_summary *summary, struct tt_scenario scenario, uint64_t *seed);

/* A random number from 0 up to 1. */
double tt_simulate_uniform(uint64_t *seed);

#endif
