/* A tab's trace: as DevTools' Performance panel records it, with a mark for each step. */
#ifndef TT_RECORD_CHROMIUM_TRACE_H
#define TT_RECORD_CHROMIUM_TRACE_H

#include "record/chromium_tab.h"

/* V8 samples for a trace at this interval only. For another one, the inspector's profilers run
 * instead, and their profiles are written into the trace. */
enum { TT_TRACE_INTERVAL_NS = 100000 };

/* Each is false after filling the recorder's error. */
bool tt_tab_start_trace(struct tt_tab *tab);

/* Also saves the heap profiles and the sampled scripts. */
bool tt_tab_save_trace(struct tt_tab *tab);

#endif
