/* From one trace to the summary of one run. It touches nothing but its arguments. */
#ifndef TT_GATE_MEASURE_H
#define TT_GATE_MEASURE_H

#include "gate/summary.h"

/* Fills a zeroed summary, which keeps nothing of `trace`. Release it even if this fails. Measuring
 * `with_capped_times` shortens the trace's samples. */
bool tt_measure_run(struct tt_trace *trace, const char *name, const tt_views *views,
                    bool with_capped_times, struct tt_summary *summary, struct tt_error *err);

#endif
