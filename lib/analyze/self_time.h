/* Self time within the window, for the two things that need no walk through time: the samples of a
 * profile that has no slices, and linked spans. */
#ifndef TT_ANALYZE_SELF_TIME_H
#define TT_ANALYZE_SELF_TIME_H

#include "select/selection.h"

struct tt_stack_sum {
    int64_t self, count;
};

/* Adds each sample to `sums`, which is by stack and starts as zeros. `sampled` is filled with the
 * stacks that may now have a sum. False when memory runs out. */
bool tt_sum_samples(const struct tt_selection *selection, const tt_samples *samples,
                    struct tt_stack_sum *sums, tt_ids *sampled);

/* For each linked span, the part of it that no child covers. The caller frees the list. NULL when
 * memory runs out. */
int64_t *tt_span_self_times(const struct tt_selection *selection);

#endif
