/* Threads that a producer writes twice or makes up, whose time would count twice. */
#ifndef TT_RUNTIME_DUPLICATE_THREADS_H
#define TT_RUNTIME_DUPLICATE_THREADS_H

#include "model/trace.h"

/* One run can write both a trace log and a .cpuprofile for each thread, under different ids. Moves
 * such a profile to the thread of the log, so that its time counts once. For a finished trace. */
void tt_node_join_profiles(struct tt_trace *trace);

/* clang adds a made-up thread for each name, with one slice, "Total NAME", that sums the real ones.
 * Makes those tracks async, so that rankings do not count the time again. For a finished trace. */
void tt_clang_set_totals_aside(struct tt_trace *trace);

#endif
