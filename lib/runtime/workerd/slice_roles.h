/* Which slices on workerd's thread span an await. */
#ifndef TT_RUNTIME_WORKERD_SLICE_ROLES_H
#define TT_RUNTIME_WORKERD_SLICE_ROLES_H

#include "runtime/workerd/contexts.h"

enum tt_slice_role {
    TT_SLICE_UNKNOWN, /* stays on the thread, until it is seen to span an await */
    TT_SLICE_SYNC,
    TT_SLICE_START_UP,
    TT_SLICE_DISPATCH, /* hands a request to a Worker; outside a turn, it came from a socket */
    /* The event loop runs these itself, so nothing that is open around them is running. */
    TT_SLICE_CALLBACK,
    TT_SLICE_EARLY_STAGE,  /* of a request; it ends with the next stage */
    TT_SLICE_MIDDLE_STAGE, /* another stage follows before the request ends */
    TT_SLICE_LAST_STAGE,
    TT_SLICE_CONNECTION, /* around a request, in the releases that have no track for it */
    /* These span an await, as stages and connections do. */
    TT_SLICE_REQUEST,
    TT_SLICE_ALARM,
    TT_SLICE_IN_ALARM,
    TT_SLICE_SERVER,
    TT_SLICE_OTHER_AWAITED,
};

static inline bool tt_slice_is_awaited(enum tt_slice_role role)
{
    return role > TT_SLICE_CALLBACK;
}

static inline bool tt_slice_is_stage(enum tt_slice_role role)
{
    return role >= TT_SLICE_EARLY_STAGE && role <= TT_SLICE_LAST_STAGE;
}

static inline bool tt_slice_is_outermost(enum tt_slice_role role)
{
    return role >= TT_SLICE_CALLBACK && role <= TT_SLICE_CONNECTION;
}

bool tt_slice_needs_flows(struct tt_str name);

/* The flow that ties a request's stages to it; the blank one for any other event. */
const struct tt_flow *tt_request_flow(const struct tt_trace *trace, const struct tt_event *begin);

struct tt_slice_roles {
    uint8_t *of_frame;              /* enum tt_slice_role */
    TT_VECTOR(bool) has_last_stage; /* for each request in turn; one that is cancelled has none */
    /* Up to mid-2026, the slices of a request and its stages cover only the calls that start them.
     */
    bool requests_return_at_once;
    bool lost_names; /* the requests were told by their flows */
};

/* Fills zeroed roles from a thread's begins and ends, by name and by what they are seen to do. The
 * caller frees both lists. False when memory runs out. */
bool tt_find_slice_roles(const struct tt_trace *trace, const tt_events *events,
                         struct tt_stated_slices turns, struct tt_slice_roles *roles);

#endif
