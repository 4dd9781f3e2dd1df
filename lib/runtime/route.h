/* Routes: the groups of paths that one handler serves. */
#ifndef TT_RUNTIME_ROUTE_H
#define TT_RUNTIME_ROUTE_H

#include "base/map.h"
#include "runtime/request.h"

/* The path of a URL, without its query. A part of `url`, or static text. */
struct tt_str tt_route_of(struct tt_str url);

/* "fetch", "rpc" and so on. */
const char *tt_request_kind_name(enum tt_request_kind kind);

/* What the requests of one route have in common. */
static inline struct tt_key tt_route_key(const struct tt_request *request)
{
    return (struct tt_key){(uint64_t)request->route << 32 | request->method, request->worker,
                           (uint64_t)request->kind << 1 | request->outgoing};
}

/* A pattern that is not valid is a usage error. */
bool tt_route_rules_check(const struct tt_route_rules *rules, struct tt_error *err);

/* Sets each request's path and routes. The route is the first pattern that matches, or else the one
 * that the request came with, or else a guess. Only HTTP requests are regrouped. Warns of patterns
 * that match nothing. False when memory runs out. */
bool tt_assign_routes(struct tt_trace *trace, const struct tt_route_rules *rules,
                      tt_requests *requests);

#endif
