/* A commented budget to start from, which the runs it was made from pass. */
#ifndef TT_RENDER_BUDGET_TEMPLATE_H
#define TT_RENDER_BUDGET_TEMPLATE_H

#include "gate/summary.h"
#include "io/output.h"

/* `view` is the only one of the summary. False when memory runs out. */
bool tt_budget_template_write(struct tt_output *out, const struct tt_summary *summary,
                              const struct tt_view *view);

/* Whether it would have rules for requests, which runs with no time on any thread can have too. */
bool tt_budget_template_has_requests(const struct tt_summary *summary);

#endif
