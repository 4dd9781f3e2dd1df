/* Sorts the busy time of threads into start-up and work, and the work by topic and by package. */
#ifndef TT_ANALYZE_REPORT_COSTS_H
#define TT_ANALYZE_REPORT_COSTS_H

#include "analyze/report/report.h"

/* What a thread has cost a culprit of one list. */
struct tt_charge {
    uint32_t list;
    struct tt_culprit culprit;
};

struct tt_cost_counter {
    struct tt_activities *activities;
    struct tt_report *report;
    struct tt_map indexes; /* of culprits, from 1, by their list, frame and caller */
    struct tt_cost *self;  /* by frame */
    int64_t first_request;
    uint32_t runtime, own_code; /* labels for the start-up that is no package's */
    bool ok;

    /* Of the current thread. */
    struct tt_thread_program phases;
    bool is_main, has_samples;
    struct tt_cost work;
    /* These count only if the thread runs script, as its work does, which is known at its end. */
    TT_VECTOR(struct tt_charge) charges;
    struct tt_map charge_indexes; /* as `indexes` */
    struct tt_cost compiled;      /* for a package that has yet to show itself by running */
};

/* Release `counter` even when memory runs out. */
bool tt_cost_counter_init(struct tt_cost_counter *counter, struct tt_activities *activities,
                          struct tt_report *report);
void tt_cost_counter_release(struct tt_cost_counter *counter);

void tt_begin_thread_costs(struct tt_cost_counter *counter, uint32_t thread);
void tt_end_thread_costs(struct tt_cost_counter *counter, bool runs_script);

/* For what the current thread did from `ts` on, in order of time. */
bool tt_is_startup(const struct tt_cost_counter *counter, int64_t ts,
                   const struct tt_activity *activity);
void tt_count_cost(struct tt_cost_counter *counter, int64_t ts, const struct tt_activity *activity,
                   struct tt_cost cost);

/* Finishes the report's lists of culprits. False if memory ran out, now or earlier. */
bool tt_rank_costs(struct tt_cost_counter *counter);

#endif
