/* A sample lasts until the next one, so on a busy machine it includes the time in which its thread
 * was kept from the CPU. That time falls on a few samples, and is most of a profile's noise. */
#ifndef TT_GATE_SAMPLE_CAP_H
#define TT_GATE_SAMPLE_CAP_H

#include "model/trace.h"

/* Shortens each sample to at most twice the median interval of its thread, or 1 ms more than that
 * interval if that is longer. `interval` gets the longest median, or 0 if the trace has no timed
 * samples. False when memory runs out. */
bool tt_cap_samples(struct tt_trace *trace, int64_t *interval);

#endif
