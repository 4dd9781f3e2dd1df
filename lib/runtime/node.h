/* What we know of the traces that `trace-tool record` writes for Node.
 *
 * Beside its CPU profile, a thread has slices for the collector's pauses. With --per-request it
 * also has turns: the stretches in which one request ran, as far as a sample was taken in them. */
#ifndef TT_RUNTIME_NODE_H
#define TT_RUNTIME_NODE_H

#include "model/trace.h"

/* Globs for what Node calls its main thread, and for what the system calls it. */
#define TT_NODE_MAIN_THREAD "JavaScriptMainThread*,node-MainThread"

/* The category of the turns. */
#define TT_NODE_TURNS "node.turn"

/* Makes the samples of each such thread bounded, and has each turn last as long as its samples do.
 * For a finished, classified trace whose profiles have been joined to their threads. */
void tt_node_fit_turns(struct tt_trace *trace);

/* Whether samples cover all of a thread's time, idle or not, and slices only mark parts of it. */
static inline bool tt_thread_is_fully_sampled(const struct tt_thread *thread)
{
    return thread->has_bounded_samples && !thread->runs_workers;
}

#endif
