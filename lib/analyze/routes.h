/* The latency of requests by route. */
#ifndef TT_ANALYZE_ROUTES_H
#define TT_ANALYZE_ROUTES_H

#include "analyze/requests.h"
#include "analyze/stats.h"

/* Requests share a row if they agree in all but the latency. */
struct tt_route {
    uint32_t name;           /* a string; 0 if the URLs were not recorded */
    uint32_t method, worker; /* strings, or 0 */
    enum tt_request_kind kind;
    bool outgoing;
    struct tt_hot_spot hottest;
    struct tt_series latency;
};

typedef TT_VECTOR(struct tt_route) tt_routes;

/* Fills a zeroed list, highest p99 first. Release it even when memory runs out. */
bool tt_group_routes(const tt_requests *requests, tt_routes *routes);
void tt_routes_release(tt_routes *routes);

/* A pattern that would make one route of many. */
struct tt_route_suggestion {
    struct tt_str before, after; /* the segment that varies; they borrow from the trace */
    size_t count;                /* of routes; 0 if there is no suggestion */
};

/* Looks for a segment with many values that are each seldom used, such as a title. This depends on
 * the traffic, so it may advise but must never name a route. False when memory runs out. */
bool tt_suggest_route_pattern(const struct tt_trace *trace, const tt_routes *routes,
                              struct tt_route_suggestion *suggestion);

#endif
