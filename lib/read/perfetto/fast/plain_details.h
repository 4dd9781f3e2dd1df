/* The fast path for the last fields of a plain event: annotations, and at most one flow that it
 * continues and one that it terminates. */
#ifndef TT_READ_PERFETTO_FAST_PLAIN_DETAILS_H
#define TT_READ_PERFETTO_FAST_PLAIN_DETAILS_H

#include "read/perfetto/sequence.h"

/* Adds what is needed of `fields`, and sets `detail` to its id. False, having changed nothing, if
 * they hold anything else. */
bool pf_read_plain_details(struct pf_reader *reader, const struct pf_sequence *sequence,
                           struct tt_str fields, uint32_t frame, int64_t ts, uint32_t *detail);

#endif
