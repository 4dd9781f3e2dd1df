/* Which function of the base is which of the new side, where their keys do not say: an anonymous
 * function whose line has changed, and a function that was renamed or moved. trace-tool-diff(1) has
 * the rules. */
#ifndef TT_GATE_COUNTERPARTS_H
#define TT_GATE_COUNTERPARTS_H

#include "gate/summary.h"

/* For a view by function. Sets `is_told_apart`, and gives the base's values of each such function
 * to its counterpart, which leaves the old entity in no run. `base` may be empty, and `new` follows
 * it. False when memory runs out. */
bool tt_match_counterparts(struct tt_summary *summary, uint32_t view, struct tt_side base,
                           struct tt_side new);

#endif
