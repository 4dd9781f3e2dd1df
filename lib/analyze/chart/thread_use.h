/* Whose code a thread ran within some stretches of time. */
#ifndef TT_ANALYZE_CHART_THREAD_USE_H
#define TT_ANALYZE_CHART_THREAD_USE_H

#include "base/map.h"
#include "runtime/request.h"

struct tt_time_sum {
    int64_t time;
    uint32_t id;
};

/* Sums of time by id. A zeroed one is empty. */
struct tt_time_sums {
    TT_VECTOR(struct tt_time_sum) list;
    struct tt_map indexes; /* from 1 */
};

/* Ignores the id 0. Every function here that returns a bool is false when memory runs out. */
bool tt_time_sums_add(struct tt_time_sums *sums, uint32_t id, int64_t time);

/* Moves the `count` largest sums to `top`, which must be zeroed, and frees the rest. */
void tt_time_sums_finish(struct tt_time_sums *sums, struct tt_time_sum *top, size_t count);

struct tt_turn {
    struct tt_interval interval;
    uint32_t owner; /* a string: the route that it works for, or else its own name */
};

typedef TT_VECTOR(struct tt_turn) tt_turns;

struct tt_thread_use {
    const struct tt_trace *trace;
    uint32_t *own_functions; /* by stack */
    tt_turns *turns;         /* by thread, in order */
    uint32_t *threads;       /* by request, from 1: where it runs, or 0 */
};

/* `requests` is the whole list from tt_find_requests(). Release `use` even if this fails. */
bool tt_thread_use_init(struct tt_thread_use *use, const struct tt_trace *trace,
                        const tt_requests *requests);
void tt_thread_use_release(struct tt_thread_use *use);

/* Adds the time of each turn's owner. */
bool tt_sum_turns(const struct tt_thread_use *use, uint32_t thread, struct tt_interval within,
                  struct tt_time_sums *owners);

/* Adds the time of each frame of the user's own, with that of the libraries that it calls. */
bool tt_sum_functions(const struct tt_thread_use *use, uint32_t thread, struct tt_interval within,
                      struct tt_time_sums *frames);

#endif
