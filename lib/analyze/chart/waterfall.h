/* The requests of a server's chart: a row each for some, and the rest in brief. */
#ifndef TT_ANALYZE_CHART_WATERFALL_H
#define TT_ANALYZE_CHART_WATERFALL_H

#include "analyze/chart/counter_plot.h"
#include "analyze/chart/request_choice.h"
#include "analyze/chart/thread_use.h"

enum { TT_ROW_FUNCTIONS = 5 };

/* The most that a stretch of a request was spent on. Any may be zero. */
struct tt_causes {
    struct tt_time_sum subject; /* a string: what it waited for */
    /* If it was queued, or what it did is not known: what ran on its thread meanwhile. */
    struct tt_time_sum owner, function; /* a string, and a frame */
};

struct tt_request_phase {
    struct tt_interval interval;
    enum tt_request_part part;
    struct tt_causes causes;
};

struct tt_request_row {
    struct tt_request request; /* its `caller` is an index of no list */
    uint32_t depth;            /* how many callers stand above it */
    uint32_t thread;           /* on which it runs, or 0 */
    size_t other_calls;        /* that have no row */

    TT_VECTOR(struct tt_request_phase) phases; /* they cover the request, in order */
    int64_t parts[TT_ACTIVITY_PARTS];          /* their sums, which agree with `requests` */
    struct tt_causes causes[TT_ACTIVITY_PARTS];

    TT_VECTOR(struct tt_interval) turns;            /* also those after its response */
    struct tt_time_sum functions[TT_ROW_FUNCTIONS]; /* frames that ran in those */
};

struct tt_waterfall {
    TT_VECTOR(struct tt_request_row) rows; /* by time, with each call under its caller */
    const struct tt_request_row *slowest;  /* of those with an end, or NULL */
    struct tt_interval interval;           /* of all the requests */
    size_t served, failed;                 /* how many have no caller, and of those */

    /* Of the requests that have no row. */
    size_t other_count;
    tt_requests others;       /* slowest first; there may be more */
    struct tt_plot in_flight; /* how many with no caller are open */
};

struct tt_waterfall_limits {
    size_t rows; /* see tt_choose_requests() */
    size_t others;
};

/* Fills a zeroed waterfall, whose plot lies within `bounds`. It has no rows unless the selection
 * has a request that was served. False when memory runs out; release it even then. */
bool tt_waterfall(const struct tt_selection *selection, struct tt_waterfall_limits limits,
                  struct tt_interval bounds, struct tt_waterfall *waterfall);
void tt_waterfall_release(struct tt_waterfall *waterfall);

#endif
