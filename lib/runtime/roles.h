/* The events that mean something particular to requests, findings and symbols. */
#ifndef TT_RUNTIME_ROLES_H
#define TT_RUNTIME_ROLES_H

#include "model/builder.h"

enum tt_role {
    TT_ROLE_NONE,
    TT_ROLE_SCRIPT, /* gives a script's URL, its text, or its source map's URL */
    TT_ROLE_LOST,   /* its name was lost, so only its arguments say what it is */

    /* workerd */
    TT_ROLE_WORKER_START,
    TT_ROLE_REQUEST,
    TT_ROLE_REQUEST_QUEUED,
    TT_ROLE_REQUEST_THREW,
    TT_ROLE_DISPATCH_REQUEST,
    TT_ROLE_ALARM,
    TT_ROLE_RESPONSE,
    TT_ROLE_UPGRADE,
    TT_ROLE_TURN,
    TT_ROLE_CALL_SENT,
    TT_ROLE_CALL_RECEIVED,
    /* The rest are on a context's child tracks: operations, or with `kind: request` its request. */
    TT_ROLE_FETCH,
    TT_ROLE_TIMER,
    TT_ROLE_OBJECT_CALL,
    TT_ROLE_RPC_CALL,     /* on either side, so it may be no wait */
    TT_ROLE_AWAIT_SCRIPT, /* the runtime waits for the handler, which covers all its other waits */
    TT_ROLE_OTHER_WAIT,

    /* Node */
    TT_ROLE_HTTP_SERVED,
    TT_ROLE_HTTP_SENT,
    TT_ROLE_HTTP_TURN,
    TT_ROLE_POOL_JOB, /* from submission to completion */
    TT_ROLE_POOL_RUN,
    TT_ROLE_PROMISE,
    TT_ROLE_LOOP_STEP, /* recorded around every callback, or on every turn of the event loop */

    /* Chrome */
    TT_ROLE_RESOURCE_PLANNED,
    TT_ROLE_RESOURCE_SENT,
    TT_ROLE_RESOURCE_ANSWERED,
    TT_ROLE_RESOURCE_FINISHED,
    TT_ROLE_DISPATCH,

    /* V8, with the size of the heap before and after */
    TT_ROLE_MINOR_GC,
    TT_ROLE_MAJOR_GC,
};

/* Tells the builder what to read of these events. */
tt_keep_fn tt_role_keeps;

/* The enum tt_role of each frame, by id, which the caller frees. NULL when memory runs out. */
uint8_t *tt_roles_of(const struct tt_trace *trace);

struct tt_role_event {
    int64_t ts;
    const struct tt_event *event;
    uint32_t track;
    enum tt_role role;
};

typedef TT_VECTOR(struct tt_role_event) tt_role_events;

#define TT_ROLE(name) (UINT64_C(1) << TT_ROLE_##name)
#define TT_WORKERD_REQUEST_ROLES (TT_ROLE(OTHER_WAIT) * 2 - TT_ROLE(REQUEST))

/* Lists the events that have certain roles, from all tracks, in order of time. `wanted` is a union
 * of TT_ROLE(), and `roles` is from tt_roles_of(). False without memory. */
bool tt_list_role_events(const struct tt_trace *trace, const uint8_t *roles, uint64_t wanted,
                         tt_role_events *found);

#endif
