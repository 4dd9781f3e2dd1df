/* What we know of the files that Node writes. */
#ifndef TT_RUNTIME_NODE_H
#define TT_RUNTIME_NODE_H

#include "model/trace.h"

/* One run can write both a trace log and a .cpuprofile for each thread, under different ids. Moves
 * such a profile to the thread of the log, so that its time counts once. For a finished trace. */
void tt_node_adopt_profiles(struct tt_trace *trace);

#endif
