/* A row's value in each run of a comparison, and its logarithms, which are what is tested: noise
 * and slowdowns both multiply a time. */
#ifndef TT_GATE_SERIES_H
#define TT_GATE_SERIES_H

#include "gate/compare.h"

/* The entities whose values add up to a row. */
struct tt_members {
    const struct tt_entity *const *items;
    size_t count;
};

struct tt_medians {
    double base, new; /* NAN if no run of the side has the value */
};

/* The longest sampling interval of the runs, or 0 unless the query has capped times in them all. */
int64_t tt_capped_interval(const struct tt_comparison *comparison);

/* `scratch` has room for both sides. */
struct tt_medians tt_series_medians(const struct tt_comparison *comparison,
                                    struct tt_members members, bool capped, double *scratch);

/* What is added to a row's values, so that 0 has a logarithm. */
static inline double tt_series_offset(struct tt_medians medians)
{
    double size = fmax(medians.base, medians.new);
    return size > 0 ? size / 10 : 1;
}

/* Fills `logs` for the base runs and then the new runs, with NAN where a run has no value. */
struct tt_medians tt_series_logs(const struct tt_comparison *comparison, struct tt_members members,
                                 bool capped, double *logs);

#endif
