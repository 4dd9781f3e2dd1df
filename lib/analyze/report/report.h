/* The measurements behind a report. All times are nanoseconds within the selection's window. */
#ifndef TT_ANALYZE_REPORT_REPORT_H
#define TT_ANALYZE_REPORT_REPORT_H

#include "analyze/report/activity.h"
#include "analyze/requests.h"

struct tt_split {
    int64_t parts[TT_PARTS];
    struct tt_hot_spot hottest[TT_PARTS];
};

/* All but the idle part. */
int64_t tt_split_busy(const struct tt_split *split);

/* The sampled function with the most self time or, failing that, a slice with a quarter of it all.
 */
struct tt_hot_spot tt_split_hottest(const struct tt_trace *trace, const struct tt_split *split);

struct tt_thread_report {
    uint32_t thread;
    struct tt_split split;
    int64_t unsampled; /* the part of its idle time that is gaps in a profile, or TT_NONE */
    int64_t awaited;   /* of a worker: how long it ran while its process's main thread was idle */
};

/* A long task, or a block of an event loop. */
struct tt_task {
    struct tt_interval interval; /* whole, whatever the window */
    uint32_t thread;
    uint32_t trigger; /* a string, or 0 */
    bool unfinished;
    struct tt_split split;
};

typedef TT_VECTOR(struct tt_task) tt_tasks;

struct tt_tally {
    uint32_t name; /* a string */
    int64_t count, total, max;
};

struct tt_topic_time {
    int64_t total;
    int64_t peak; /* of the pair below, which has the most */
    uint32_t frame, caller;
};

/* The type of interaction whose first handler was slowest against its later ones. */
struct tt_first_interaction {
    uint32_t type; /* a string, or 0 */
    int64_t first, later_mean, later_count;
};

struct tt_pool_use {
    int64_t jobs, queued, ran, longest_queued;
    uint32_t longest_name; /* a string */
};

struct tt_report {
    int64_t long_task_ns;
    int64_t parts[TT_PARTS];                    /* of all selected threads */
    int64_t script_busy;                        /* of those that are main threads or run script */
    TT_VECTOR(struct tt_thread_report) threads; /* those that run script first, then the busiest */
    tt_tasks long_tasks, blocks;                /* longest first */
    TT_VECTOR(struct tt_tally) timings;         /* largest total first */
    tt_requests requests;

    bool records_gc;
    struct tt_tally gc;
    struct tt_tally minor_gc; /* and all sampled pauses, which cannot be told apart */
    struct tt_tally startup;  /* of workerd's Workers; named for the slowest */
    int64_t promises;         /* made, as Node's async hooks count them */
    struct tt_topic_time topics[TT_TOPICS];
    struct tt_first_interaction interaction;
    struct tt_pool_use pool;
};

/* The trace must have been read with `requests` and `findings` among its needs. Release `report`
 * even if this fails. */
bool tt_report_measure(const struct tt_selection *selection, int64_t long_task_ns,
                       struct tt_report *report);
void tt_report_release(struct tt_report *report);

#endif
