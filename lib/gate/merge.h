/* Joins summaries, and so decides which function of one run is which of another. */
#ifndef TT_GATE_MERGE_H
#define TT_GATE_MERGE_H

#include "gate/summary.h"

/* Appends the runs of `from`, which was made with the same list of views. Differing units are a
 * usage error. */
bool tt_summary_merge(struct tt_summary *into, const struct tt_summary *from, struct tt_error *err);

/* Damage adds up. Advice, such as too few samples, is about one run, and is given for the first. */
void tt_warnings_merge(struct tt_warnings *into, const struct tt_warnings *from);

#endif
