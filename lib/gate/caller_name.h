/* What the caller of a function is called in a summary. "(anonymous)" alone would tell a reader
 * nothing, and its line would differ between the sides. */
#ifndef TT_GATE_CALLER_NAME_H
#define TT_GATE_CALLER_NAME_H

#include "analyze/call_tree.h"
#include "gate/summary.h"

/* "(anonymous) under priceCart" if a named function of its script is close above the node, or else
 * "(anonymous) in cart.js". 0 if the node has a name of its own, or no script. */
uint32_t tt_name_anonymous_caller(struct tt_summary *summary, const struct tt_trace *trace,
                                  const struct tt_tree *calls, uint32_t node);

enum tt_caller_naming { TT_CALLER_NAMED, TT_CALLER_DESCRIBED, TT_CALLER_BARE };

/* Whether a caller has its own name, one of those above, or just "(anonymous)". */
enum tt_caller_naming tt_caller_naming(const struct tt_summary *summary, uint32_t name);

#endif
