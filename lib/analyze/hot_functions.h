/* The function of the user's own in which each request, and each route, ran the longest. */
#ifndef TT_ANALYZE_HOT_FUNCTIONS_H
#define TT_ANALYZE_HOT_FUNCTIONS_H

#include "runtime/request.h"

/* Sets `hottest` and `hottest_of_route` in the whole list of a trace's requests. Time in a library
 * or the runtime goes to the user's function that called it, and a callee's time is its caller's
 * too. Only the requests that `counts` has, by index from 0, count for their route. False when
 * memory runs out. */
bool tt_find_hot_functions(const struct tt_trace *trace, tt_requests *requests, const bool *counts);

/* By stack, the innermost function of the user's own, or 0. The caller frees it. NULL without
 * memory. */
uint32_t *tt_find_own_functions(const struct tt_trace *trace);

#endif
