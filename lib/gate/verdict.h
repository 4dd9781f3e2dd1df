/* Tests one row of a comparison. trace-tool-diff(1) states the method. */
#ifndef TT_GATE_VERDICT_H
#define TT_GATE_VERDICT_H

#include "gate/machine_speed.h"
#include "gate/series.h"

struct tt_tester {
    const struct tt_comparison *comparison;
    struct tt_estimator of_runs, of_rounds; /* the second only if the runs are paired */
    struct tt_machine_speed
        speed; /* has no references unless the times of functions are compared */
    bool has_capped_times;
    double sample_size;      /* what one sample adds to a value, or 0 if that is not known */
    double *values, *others; /* for each run: of the row, and of the other functions */
    double *differences;     /* for each round */
};

/* False when memory runs out. Release it even then. */
bool tt_tester_init(struct tt_tester *tester, const struct tt_comparison *comparison);
void tt_tester_release(struct tt_tester *tester);

/* Gives a change that has its medians and its weight an interval and a verdict. */
void tt_test_change(struct tt_tester *tester, struct tt_members members, struct tt_change *change);

#endif
