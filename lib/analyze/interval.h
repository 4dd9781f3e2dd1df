/* Arithmetic on intervals of time. */
#ifndef TT_ANALYZE_INTERVAL_H
#define TT_ANALYZE_INTERVAL_H

#include "model/trace.h"

/* If they have no time in common, the result does not end after its start. */
static inline struct tt_interval tt_interval_intersection(struct tt_interval a,
                                                          struct tt_interval b)
{
    return (struct tt_interval){TT_MAX(a.start, b.start), TT_MIN(a.end, b.end)};
}

#endif
