/* Routes: the groups of paths that one handler serves. */
#ifndef TT_RUNTIME_ROUTE_H
#define TT_RUNTIME_ROUTE_H

#include "runtime/request.h"

/* The path of a URL, without its query. A part of `url`, or static text. */
struct tt_str tt_route_of(struct tt_str url);

/* Sets each request's path and route. False when memory runs out. */
bool tt_assign_routes(struct tt_trace *trace, const struct tt_route_rules *rules,
                      tt_requests *requests);

#endif
