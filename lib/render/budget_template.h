/* A commented budget to start from, which the runs it was made from pass. */
#ifndef TT_RENDER_BUDGET_TEMPLATE_H
#define TT_RENDER_BUDGET_TEMPLATE_H

#include "gate/summary.h"
#include "io/output.h"

/* The summary has one view, made by `options`. False when memory runs out. */
bool tt_budget_template_write(struct tt_output *out, const struct tt_summary *summary,
                              const char *options);

#endif
