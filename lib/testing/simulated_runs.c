#include "testing/simulated_runs.h"

#include <math.h>
#include <stdio.h>

enum { FUNCTIONS = 200, SLOWED = 2, SAMPLES = 2500, INTERVAL_NS = 1000000 };

const struct tt_machine tt_quiet_machine = {0.05, 0.03, 0.02, 0, 0.02, 0.2};
const struct tt_machine tt_busy_machine = {0.2, 0.15, 0.05, 2, 0.05, 0.2};

/* SplitMix64. */
double tt_simulate_uniform(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) / 0x1p53;
}

static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(1 - tt_simulate_uniform(seed)));
    return radius * cos(2 * M_PI * tt_simulate_uniform(seed));
}

/* Zipf's law gives the second of 200 functions 8.5%; it is raised to a tenth. */
static double usual_samples(size_t rank)
{
    return rank == SLOWED ? SAMPLES / 10.0 : SAMPLES * 0.9 / 5.378 / (double)rank;
}

/* Rank 0 is the run as a whole. */
static bool add_entities(struct tt_summary *summary, size_t runs)
{
    for (size_t rank = 0; rank <= FUNCTIONS; rank++) {
        char name[16];
        snprintf(name, sizeof name, "f%zu", rank);
        struct tt_entity_key key = {0, rank ? TT_ENTITY_FUNCTION : TT_ENTITY_TRACE,
                                    rank ? tt_summary_intern(summary, tt_str_of(name)) : 0};
        for (size_t run = 0; run < runs; run++)
            tt_summary_values(summary, tt_summary_entity(summary, key), run);
    }
    tt_summary_set_unit(summary, 0, tt_str_of("ns"));
    while (summary->runs.count < runs)
        if (!TT_PUSH(&summary->runs,
                     (struct tt_run){.throttling = 1, .sample_interval = INTERVAL_NS}))
            return false;
    return !summary->out_of_memory;
}

static void set_time(struct tt_summary *summary, size_t rank, size_t run, double ns, double capped)
{
    const struct tt_entity *entity = &summary->entities.items[rank];
    for (size_t measure = 0; measure <= TT_MEASURE_TOTAL; measure++) {
        tt_entity_run(entity, run)->of[measure] = llround(ns);
        tt_entity_capped(entity, run)[measure] = llround(capped);
    }
}

static void inline_functions(double *work, double chance, uint64_t *seed)
{
    static const size_t pairs[][2] = {{3, 6}, {4, 12}, {5, 40}}; /* a caller and its callee */
    for (size_t i = 0; i < TT_COUNT(pairs); i++) {
        if (tt_simulate_uniform(seed) < chance) {
            work[pairs[i][0]] += work[pairs[i][1]];
            work[pairs[i][1]] = 0;
        }
    }
}

/* A stall falls on about one sample in five. */
static void simulate_run(struct tt_summary *summary, const struct tt_scenario *scenario, size_t run,
                         double pace, uint64_t *seed)
{
    const struct tt_machine *machine = scenario->machine;
    double work[FUNCTIONS + 1], whole = 0, whole_capped = 0;
    double stalls = machine->stalls * exp(0.3 * normal(seed));
    for (size_t rank = 1; rank <= FUNCTIONS; rank++)
        work[rank] = usual_samples(rank) * pace * exp(machine->function_noise * normal(seed));
    work[SLOWED] *= run < scenario->rounds ? 1 : 1 + scenario->slowdown_of_one;
    inline_functions(work, machine->inlining, seed);
    for (size_t rank = 1; rank <= FUNCTIONS; rank++) {
        double samples = fmax(round(work[rank] + sqrt(work[rank]) * normal(seed)), 0);
        double stalled = stalls * fmax(samples + sqrt(5 * samples) * normal(seed), 0);
        double capped = samples * INTERVAL_NS * (1 + 0.01 * normal(seed));
        set_time(summary, rank, run, capped + stalled * INTERVAL_NS, capped);
        whole += capped + stalled * INTERVAL_NS;
        whole_capped += capped;
    }
    set_time(summary, 0, run, whole, whole_capped);
}

bool tt_simulate_runs(struct tt_summary *summary, struct tt_scenario scenario, uint64_t *seed)
{
    const struct tt_machine *machine = scenario.machine;
    size_t runs = 2 * scenario.rounds;
    if (!summary->runs.count && !add_entities(summary, runs))
        return false;
    size_t wild = scenario.has_wild_run ? (size_t)(tt_simulate_uniform(seed) * (double)runs) : runs;
    double drift = normal(seed);
    for (size_t round = 0; round < scenario.rounds; round++) {
        drift = 0.8 * drift + 0.6 * normal(seed);
        for (size_t run = round; run < runs; run += scenario.rounds) {
            double pace = exp(machine->drift * drift + machine->run_noise * normal(seed));
            if (run == wild || tt_simulate_uniform(seed) < machine->wild_runs)
                pace *= 2 + 2 * tt_simulate_uniform(seed);
            pace *= run == round ? 1 : 1 + scenario.slowdown_of_all;
            simulate_run(summary, &scenario, run, pace, seed);
        }
    }
    return true;
}
