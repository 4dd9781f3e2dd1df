/* How samples become time, for every format that records only the timestamp of each. */
#ifndef TT_MODEL_SAMPLE_TIMES_H
#define TT_MODEL_SAMPLE_TIMES_H

#include "model/trace.h"

/* Sorts the samples by time, and makes each last until the next. The last gets the mean interval,
 * cut at `end` unless that is TT_NONE. */
void tt_samples_measure(struct tt_trace *trace, tt_samples *samples, int64_t end);

/* Moves measured samples into another list of them, which stays in order. */
void tt_samples_give(struct tt_trace *trace, tt_samples *from, tt_samples *to);

#endif
