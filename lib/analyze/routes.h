/* The latency of requests by route. */
#ifndef TT_ANALYZE_ROUTES_H
#define TT_ANALYZE_ROUTES_H

#include "analyze/requests.h"
#include "analyze/stats.h"

struct tt_route {
    uint32_t name; /* a string; 0 if the URLs were not recorded */
    bool outgoing;
    struct tt_series latency;
};

typedef TT_VECTOR(struct tt_route) tt_routes;

/* Fills a zeroed list, highest p99 first. Release it even when memory runs out. */
bool tt_group_routes(const tt_requests *requests, tt_routes *routes);
void tt_routes_release(tt_routes *routes);

#endif
