/* What we know of `clang -ftime-trace`. */
#ifndef TT_RUNTIME_CLANG_H
#define TT_RUNTIME_CLANG_H

#include "model/trace.h"

/* clang adds a made-up thread for each name, with one slice, "Total NAME", that sums the real ones.
 * Makes those tracks async, so that rankings do not count the time again. For a finished trace. */
void tt_clang_set_totals_aside(struct tt_trace *trace);

#endif
