/* Seeded random traces and filters, for tests of what must hold of all of them. */
#ifndef TT_TESTING_RANDOM_H
#define TT_TESTING_RANDOM_H

#include "select/selection.h"
#include "testing/testing.h"

/* Trace Event JSON with slices that overlap, tie, never end or never began, on the threads 0 and 1.
 * An odd seed adds samples. */
struct tt_str tt_random_events(uint64_t seed);

/* OTLP with children that overlap, outlive their parent, or name one that is missing or is their
 * own. */
struct tt_str tt_random_spans(uint64_t seed);

/* Any but those that choose events, which leave frames out of totals that still hold them. */
struct tt_filters tt_random_filters(const struct tt_trace *trace, uint64_t *seed);

#endif
