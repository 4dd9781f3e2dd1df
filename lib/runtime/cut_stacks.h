/* V8 samples only the innermost 255 frames of a stack. trace-tool-formats(7) has the rules. */
#ifndef TT_RUNTIME_CUT_STACKS_H
#define TT_RUNTIME_CUT_STACKS_H

#include "model/trace.h"

/* Warns of the samples that have lost their callers. With `rejoin`, it gives them back those that
 * the samples around them show. For a classified trace. */
void tt_check_cut_stacks(struct tt_trace *trace, bool rejoin);

#endif
