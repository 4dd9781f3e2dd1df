/* The length of a slice that never ended is a guess, so a result that rests on such slices says so.
 */
#ifndef TT_ANALYZE_UNFINISHED_TIME_H
#define TT_ANALYZE_UNFINISHED_TIME_H

#include "model/trace.h"

struct tt_unfinished_time {
    int64_t self;
    int64_t longest; /* of the times that were added */
    uint32_t longest_frame;
};

/* Adds self time of an unfinished slice. */
void tt_unfinished_time_add(struct tt_unfinished_time *time, const struct tt_trace *trace,
                            uint32_t frame, int64_t self);

/* Warns if it is a large share of `whole`, and only once for a trace. */
void tt_unfinished_time_check(const struct tt_unfinished_time *time, struct tt_trace *trace,
                              int64_t whole);

#endif
