/* The tables of requests and of routes, which `requests` and `report` share. */
#ifndef TT_RENDER_REQUEST_TABLE_H
#define TT_RENDER_REQUEST_TABLE_H

#include "analyze/requests.h"
#include "render/table.h"

/* Returns the table with no rows yet. */
struct tt_table tt_request_table(const char *key);

/* Adds the request at `index`. Its id is `index` plus 1. */
void tt_request_table_add(struct tt_table *table, const struct tt_trace *trace,
                          const tt_requests *requests, size_t index, uint32_t depth);

/* Such as "99 requests, 1 failed, 2 unfinished". It lasts as long as the table. */
const char *tt_request_count_text(struct tt_table *table, const tt_requests *requests);

/* The latency of the `limit` slowest routes, or of all with 0. */
struct tt_table tt_route_table(const struct tt_trace *trace, const tt_requests *requests,
                               size_t limit, bool suggests_pattern);

#endif
