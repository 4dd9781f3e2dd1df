/* The measurements behind a report. All times are nanoseconds within the selection's window. */
#ifndef TT_ANALYZE_REPORT_REPORT_H
#define TT_ANALYZE_REPORT_REPORT_H

#include "analyze/list/listing.h"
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

/* A sample lasts until the next, but one before a long gap is no evidence of all that time. */
struct tt_cost {
    int64_t time;         /* as every other command counts it */
    int64_t without_gaps; /* between samples */
};

static inline void tt_cost_add(struct tt_cost *sum, struct tt_cost cost)
{
    *sum = (struct tt_cost){tt_add(sum->time, cost.time),
                            tt_add(sum->without_gaps, cost.without_gaps)};
}

struct tt_thread_report {
    uint32_t thread;
    struct tt_split split;
    int64_t unsampled;  /* the part of its idle time that is gaps in a profile, or TT_NONE */
    int64_t awaited;    /* of a worker: how long it ran while its process's main thread was idle */
    int64_t cpu;        /* if it was starved, the part of its busy time that it ran; or TT_NONE */
    bool has_cpu_clock; /* which gave that figure; or else its samples did */
};

/* A long task, or a block of an event loop. */
struct tt_task {
    struct tt_interval interval; /* whole, whatever the window */
    uint32_t thread;
    uint32_t trigger; /* a string, or 0 */
    uint32_t entry;   /* of a sampled block: the frame that `trigger` names */
    bool unfinished;
    bool is_starved; /* as its thread was */
    struct tt_split split;
    struct tt_hot_spot caller; /* see struct tt_activity: the one with the most time */
    struct tt_cost work;       /* its busy time, start-up aside */
};

typedef TT_VECTOR(struct tt_task) tt_tasks;

struct tt_tally {
    uint32_t name; /* a string */
    int64_t count, total, max;
};

/* A function, a slice or a package's label, and what it cost. */
struct tt_culprit {
    struct tt_cost cost;
    uint32_t frame;
    uint32_t caller; /* under which most or all of that was, or 0 */
    uint32_t line;   /* that has the most of it, if only some lines count */
    bool has_other_callers;
};

/* Costliest first. */
struct tt_culprits {
    struct tt_cost total;
    TT_VECTOR(struct tt_culprit) list;
};

/* The heap that grew the most after start-up. Sizes are bytes in use after a collection. */
struct tt_heap_growth {
    bool is_recorded;
    int64_t first, middle, last;
    int64_t duration;            /* from the first to the last */
    int64_t confirmed;           /* by the last full collection, or 0 */
    int64_t allocated, survived; /* of all heaps: between minor collections, and after them */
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
    enum tt_program program;
    int64_t parts[TT_PARTS];                    /* of all selected threads */
    int64_t script_busy;                        /* of those that are main threads or run script */
    TT_VECTOR(struct tt_thread_report) threads; /* those that run script first, then the busiest */
    tt_tasks long_tasks, blocks;                /* longest first */
    TT_VECTOR(struct tt_tally) timings;         /* largest total first */
    tt_requests requests;
    struct tt_culprits hottest; /* by self time after start-up */

    /* `script_busy` is start-up and work. Start-up is listed by the package that was loading. */
    struct tt_culprits startup;
    struct tt_cost work;
    /* These are parts of the work. A package's cost takes in its callees, but for the user's own.
     */
    struct tt_culprits topics[TT_TOPICS];
    struct tt_culprits packages;

    bool has_samples, has_tasks, has_sources;
    bool has_loop; /* blocks would have been seen */
    bool records_gc;
    struct tt_tally gc;
    int64_t *gc_by_thread;       /* the parts of its total */
    int64_t busy_between_pauses; /* of the threads that have pauses or run script */
    struct tt_tally minor_gc;    /* and all sampled pauses, which cannot be told apart */
    struct tt_heap_growth heap;
    struct tt_tally worker_starts; /* of workerd's Workers; named for the slowest */
    int64_t promises;              /* made, as Node's async hooks count them */
    struct tt_first_interaction interaction;
    struct tt_pool_use pool;

    struct tt_listing listing; /* see tt_report_listing() */
};

/* Makes the report's `listing`, unless that has been done. False on failure. */
bool tt_report_listing(const struct tt_selection *selection, struct tt_report *report);

/* Of the report's packages, or NULL. */
const struct tt_culprit *tt_costliest_plugin(const struct tt_trace *trace,
                                             const struct tt_report *report);

/* The starved thread that has much of the busy time of those that run script, or NULL. */
const struct tt_thread_report *tt_starved_thread(const struct tt_report *report);

/* How long `ns` of a thread's busy time would have been had it not been starved. `thread` may be
 * NULL. */
int64_t tt_scale_to_cpu_time(const struct tt_thread_report *thread, int64_t ns);

/* The trace must have been read with `requests`, `findings` and `lines` among its needs. Release
 * `report` even if this fails. */
bool tt_report_measure(const struct tt_selection *selection, int64_t long_task_ns,
                       struct tt_report *report);
void tt_report_release(struct tt_report *report);

#endif
