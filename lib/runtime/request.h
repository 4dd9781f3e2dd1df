/* Requests, put together from each producer's events. */
#ifndef TT_RUNTIME_REQUEST_H
#define TT_RUNTIME_REQUEST_H

#include "model/trace.h"

/* What a request's latency is made of. An instant counts once, for the first that applies. */
enum tt_request_part {
    TT_REQUEST_CPU,   /* its JavaScript is running */
    TT_REQUEST_QUEUE, /* it could go on, but the thread is busy with something else */
    TT_REQUEST_FETCH,
    TT_REQUEST_TIMER,
    TT_REQUEST_IO,
    TT_REQUEST_PARTS
};

enum tt_request_outcome {
    TT_OUTCOME_DONE,
    TT_OUTCOME_FAILED,     /* it threw, or the network failed */
    TT_OUTCOME_UNFINISHED, /* when the recording ended */
    TT_OUTCOME_CUT,        /* its end was lost in a gap */
};

/* What was not recorded is TT_NONE, or for an id 0. */
struct tt_request {
    int64_t ts;
    int64_t dur; /* TT_NONE unless its end was recorded */
    int64_t seen_until;
    int64_t status;
    int64_t parts[TT_REQUEST_PARTS];
    uint32_t url, route; /* strings */
    uint32_t caller;     /* its index in the list, from 1 */
    uint32_t track;
    const struct tt_event *event; /* that names it */
    enum tt_request_outcome outcome;
    bool outgoing; /* sent by the traced program, not served by it */
};

typedef TT_VECTOR(struct tt_request) tt_requests;

/* A request that lasts as long as `event`, of which nothing else is known yet. */
struct tt_request tt_request_of(const struct tt_trace *trace, uint32_t track,
                                const struct tt_event *event);

/* The path of a URL, without its query. A part of `url`, or static text. */
struct tt_str tt_route_of(struct tt_str url);

/* Each appends one producer's requests, without their routes, given tt_roles_of(). A caller began
 * no later than its callee, and comes before it. False when memory runs out. */
bool tt_workerd_requests(const struct tt_trace *trace, const uint8_t *roles, tt_requests *requests);
bool tt_node_requests(const struct tt_trace *trace, const uint8_t *roles, tt_requests *requests);
bool tt_chrome_requests(const struct tt_trace *trace, const uint8_t *roles, tt_requests *requests);

/* The same for server and client spans. A request has a route if its span names one. */
bool tt_span_requests(const struct tt_trace *trace, tt_requests *requests);

#endif
