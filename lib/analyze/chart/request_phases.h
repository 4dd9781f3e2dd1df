/* Divides one row of a waterfall into phases, and finds their causes. */
#ifndef TT_ANALYZE_CHART_REQUEST_PHASES_H
#define TT_ANALYZE_CHART_REQUEST_PHASES_H

#include "analyze/chart/waterfall.h"

/* Takes what tt_each_phase() gives for the row's request. Both are false when memory runs out. */
bool tt_row_add_phase(struct tt_request_row *row, struct tt_request_activity phase);

/* Fills in the rest, once the row has all its phases. */
bool tt_row_finish(struct tt_request_row *row, const struct tt_thread_use *use);

#endif
