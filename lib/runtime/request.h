/* Requests, put together from each producer's events. */
#ifndef TT_RUNTIME_REQUEST_H
#define TT_RUNTIME_REQUEST_H

#include "runtime/request_activity.h"

enum tt_request_outcome {
    TT_OUTCOME_DONE,
    TT_OUTCOME_FAILED,     /* it threw, or the network failed */
    TT_OUTCOME_UNFINISHED, /* when the recording ended */
    TT_OUTCOME_CUT,        /* its end was lost in a gap, or cannot be told from another's */
};

enum tt_request_kind {
    TT_REQUEST_HTTP,
    TT_REQUEST_RPC,
    TT_REQUEST_ALARM,
    TT_REQUEST_SCHEDULED,
    TT_REQUEST_WEBSOCKET,
    TT_REQUEST_OTHER_EVENT, /* of a Worker, such as a queue's batch */
};

struct tt_hot_spot {
    uint32_t frame; /* or 0 */
    int64_t self;
};

/* What was not recorded is TT_NONE, or for an id 0. */
struct tt_request {
    int64_t ts;
    int64_t dur; /* TT_NONE unless its end was recorded */
    int64_t seen_until;
    int64_t status;
    int64_t parts[TT_REQUEST_PARTS];
    int64_t cpu_after;  /* how long it ran after its response, as in waitUntil() */
    int64_t callee_cpu; /* how long the requests that it made to other Workers ran */
    struct tt_hot_spot hottest, hottest_of_route; /* see analyze/hot_functions.h */
    /* Strings. The path is its own, as in /users/12, and the route is what it shares with others.
     * The method is HTTP's, or the name of the one that an RPC calls. */
    uint32_t url, path, route, method, worker;
    uint32_t
        exact_route; /* with no pattern and no guess: the one that a span states, or the path */
    enum tt_request_kind kind;
    uint32_t caller; /* its index in the list, from 1 */
    uint32_t track;
    const struct tt_event *event; /* that names it */
    enum tt_request_outcome outcome;
    bool outgoing; /* sent by the traced program, not served by it */
};

typedef TT_VECTOR(struct tt_request) tt_requests;

/* Nobody waits for an alarm or a cron, however long it takes. */
static inline bool tt_request_is_timed_job(const struct tt_request *request)
{
    return request->kind == TT_REQUEST_ALARM || request->kind == TT_REQUEST_SCHEDULED;
}

/* Someone outside the traced program waits for its answer. */
static inline bool tt_request_is_from_client(const struct tt_request *request)
{
    return !request->caller && !request->outgoing && !tt_request_is_timed_job(request);
}

/* A request whose end is not known counts for as long as it was seen. */
static inline int64_t tt_request_length(const struct tt_request *request)
{
    return tt_subtract(request->seen_until, request->ts);
}

static inline bool tt_request_failed(const struct tt_request *request)
{
    enum { SERVER_ERROR = 500 };
    return request->outcome == TT_OUTCOME_FAILED || request->status >= SERVER_ERROR;
}

/* Every request runs a little after its response. People are shown that only where it matters. */
static inline bool tt_request_ran_on(const struct tt_request *request)
{
    enum { NOTICEABLE_NS = 500000 };
    return request->cpu_after >= NOTICEABLE_NS;
}

static inline struct tt_interval tt_request_interval(const struct tt_request *request)
{
    return (struct tt_interval){request->ts, request->seen_until};
}

/* The time in which its caller waits for it. */
static inline struct tt_request_activity tt_call_activity(const struct tt_request *callee)
{
    return (struct tt_request_activity){tt_request_interval(callee), callee->caller,
                                        TT_REQUEST_FETCH, callee->url};
}

/* A request that lasts as long as `event`, of which nothing else is known yet. */
struct tt_request tt_request_of(const struct tt_trace *trace, uint32_t track,
                                const struct tt_event *event);

/* How paths are grouped into routes. Zero guesses. */
struct tt_route_rules {
    tt_texts patterns;
    bool exact;
};

/* Appends every request of a trace that was read with `requests` among its needs. A caller comes
 * before its callees. Each request becomes the owner of its events. What served requests did
 * goes into `activities`, unless that is NULL. False when memory runs out. */
bool tt_find_requests(struct tt_trace *trace, const struct tt_route_rules *rules,
                      tt_requests *requests, tt_request_activities *activities);

/* Each appends one producer's requests, without their routes, given tt_roles_of(). A caller began
 * no later than its callee, and comes before it. False when memory runs out. */
bool tt_workerd_requests(struct tt_trace *trace, const uint8_t *roles, tt_requests *requests,
                         tt_request_activities *activities);
bool tt_node_requests(struct tt_trace *trace, const uint8_t *roles, tt_requests *requests,
                      tt_request_activities *activities);
bool tt_chrome_requests(const struct tt_trace *trace, const uint8_t *roles, tt_requests *requests);

/* The same for server and client spans. A request has a route if its span names one. */
bool tt_span_requests(const struct tt_trace *trace, tt_requests *requests,
                      tt_request_activities *activities);

#endif
