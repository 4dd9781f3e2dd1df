/* A commented budget to start from, which the runs it was made from pass. */
#ifndef TT_GATE_STARTER_H
#define TT_GATE_STARTER_H

#include "base/output.h"
#include "gate/summary.h"

/* The summary has one view, made by `options`. False when memory runs out. */
bool tt_starter_write(struct tt_output *out, const struct tt_summary *summary, const char *options);

#endif
