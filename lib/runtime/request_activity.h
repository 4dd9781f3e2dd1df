/* What requests were doing over time, which may be several things at once. */
#ifndef TT_RUNTIME_REQUEST_ACTIVITY_H
#define TT_RUNTIME_REQUEST_ACTIVITY_H

#include "model/trace.h"

/* What a request's latency is made of. An instant counts once, for the first that applies. */
enum tt_request_part {
    TT_REQUEST_CPU,   /* its JavaScript is running */
    TT_REQUEST_QUEUE, /* it could go on, but the thread is busy with something else */
    TT_REQUEST_FETCH,
    TT_REQUEST_TIMER,
    TT_REQUEST_IO,
    TT_REQUEST_PARTS,

    /* Tables have no column for these. */
    TT_REQUEST_SPAN = TT_REQUEST_PARTS, /* one of its own spans is open, which may run or wait */
    TT_REQUEST_UNKNOWN,
    TT_ACTIVITY_PARTS
};

struct tt_request_activity {
    struct tt_interval interval;
    uint32_t request; /* its index, from 1 */
    enum tt_request_part part;
    uint32_t subject; /* a string for what it waits for, such as a URL; or 0 */
};

typedef TT_VECTOR(struct tt_request_activity) tt_request_activities;

/* Skips one that has no request or takes no time. `all` is NULL if nobody wants them. This and the
 * others are false when memory runs out. */
bool tt_add_activity(tt_request_activities *all, struct tt_request_activity activity);

typedef bool tt_phase_fn(void *context, struct tt_request_activity phase);

/* Visits the phases of each request in order: stretches that do not overlap, each with the first
 * part that applies. Of several activities of that part, the one that ends last is the subject. */
bool tt_each_phase(const tt_request_activities *all, size_t requests, tt_phase_fn *visit,
                   void *context);

#endif
