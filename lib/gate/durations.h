/* The durations of a family's subjects, on their way to counts and percentiles. Unlike `stats`, a
 * gate must not overlook what never ended. */
#ifndef TT_GATE_DURATIONS_H
#define TT_GATE_DURATIONS_H

#include "gate/measurer.h"

struct tt_durations {
    tt_integers finished, unfinished;
};

struct tt_duration_tally {
    const struct tt_measurer *measurer;
    size_t first_index;
    TT_VECTOR(struct tt_durations) series; /* by place, from the first */
};

/* For the subjects that are added from now on. */
struct tt_duration_tally tt_tally_begin(const struct tt_measurer *measurer);

/* False when memory runs out, or did while `place` was found. */
bool tt_tally_add(struct tt_duration_tally *tally, uint32_t index, int64_t ns, bool unfinished);

/* Fills in the subjects' figures if `ok`, and releases the tally. False if not, or without memory.
 */
bool tt_tally_end(struct tt_duration_tally *tally, bool ok);

#endif
