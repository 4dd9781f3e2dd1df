/* workerd takes no samples while a Worker is not running. If each sample lasted until the next, as
 * in other profiles, the function that ran last would be charged for every wait. */
#ifndef TT_RUNTIME_SAMPLE_GAPS_H
#define TT_RUNTIME_SAMPLE_GAPS_H

#include "model/trace.h"

#define TT_UNSAMPLED "(unsampled)"

/* Shortens the samples of each workerd profile that stands alone to the time that they are evidence
 * of, fills the gaps with the idle frame "(unsampled)", and warns. For a classified trace. */
void tt_mark_sample_gaps(struct tt_trace *trace);

/* V8 takes an extra sample whenever it deoptimizes code, which a function can do on every call.
 * Each would give that function the time of what runs next. `profile` says only how many a stack
 * has, so that many are dropped from `samples` at even steps. The first sample always stays. */
void tt_drop_extra_samples(struct tt_trace *trace, const struct tt_thread *profile,
                           tt_samples *samples);

/* Only shortens them, for the samples of one profile, which must have some. */
void tt_shorten_samples_before_gaps(struct tt_trace *trace, const tt_samples *samples);

/* The middle of the largest group of nearly equal times, which are in order; 0 if there are none.
 */
int64_t tt_commonest_time(const int64_t *sorted, size_t count);

static inline bool tt_sample_is_gap(const struct tt_thread *thread, const struct tt_sample *sample)
{
    return thread->is_workerd_profile && !sample->count;
}

#endif
