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

/* The row that has the values of a function, given its key in one run, with the strings of
 * `summary`. NULL if there is none. */
const struct tt_entity *tt_find_row(struct tt_summary *summary, struct tt_entity_key key,
                                    bool is_base);

#endif
