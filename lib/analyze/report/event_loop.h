/* An event loop that records no tasks, as Node's does not. Its blocks are inferred: from a profile,
 * or from the thread's CPU clock. Start-up, before the loop has first waited, is no block. */
#ifndef TT_ANALYZE_REPORT_EVENT_LOOP_H
#define TT_ANALYZE_REPORT_EVENT_LOOP_H

#include "analyze/report/cpu_use.h"

/* Set the first three members and zero the rest, which are indexes of the whole trace. Each is made
 * when a thread first needs it, and serves all later ones. */
struct tt_loop_finder {
    const struct tt_selection *selection;
    const uint8_t *roles;
    struct tt_report *report; /* which has its requests */

    struct tt_stack_origin *origins;       /* by stack */
    TT_VECTOR(struct tt_arrival) arrivals; /* by process, then by time */
    int64_t *first_steps;                  /* by thread */
    struct tt_map routes;                  /* of the requests that were served, by their start */
};

/* Appends a thread's blocks to the report in order of time, with no split yet. `busy` gets the time
 * in which its CPU clock shows that it was at work, if it does. False when memory runs out. */
bool tt_report_loop(struct tt_loop_finder *finder, uint32_t track, const struct tt_cpu_use *cpu,
                    struct tt_window *busy);

void tt_loop_finder_release(struct tt_loop_finder *finder);

#endif
