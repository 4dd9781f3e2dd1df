/* A confidence interval for a difference of logarithms, which a few wild values cannot widen. */
#ifndef TT_GATE_ESTIMATE_H
#define TT_GATE_ESTIMATE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "gate/student.h"

/* The interval reaches `below` and `above` the difference. Both are NAN if there were too few
 * values. It is shorter below, since growth matters more. */
struct tt_estimate {
    struct tt_welch welch;
    double alpha; /* the chance that the interval misses */
    double below, above;
};

static inline bool tt_estimate_excludes_zero(struct tt_estimate estimate)
{
    return estimate.welch.difference > estimate.below ||
           estimate.welch.difference < -estimate.above;
}

/* What to expect `below` to be with `factor` times as many runs. */
double tt_estimate_below_with(struct tt_estimate estimate, double factor);

/* Works on a series: a value for each base run and then for each new run, with NAN where a run has
 * none. Paired rounds have only new values, which are their differences. */
struct tt_estimator {
    size_t base_count, count;
    bool *is_wild_run;
    double *scratch;
};

/* False when memory runs out. Release it even then. */
bool tt_estimator_init(struct tt_estimator *estimator, size_t base_count, size_t new_count);
void tt_estimator_release(struct tt_estimator *estimator);

/* Notes which runs are wild as a whole, from the series of their totals. */
void tt_estimator_find_wild_runs(struct tt_estimator *estimator, const double *totals);

/* Each value is taken to be uncertain by at least `resolution`. */
struct tt_estimate tt_estimate(struct tt_estimator *estimator, const double *series,
                               double resolution, double alpha);

#endif
