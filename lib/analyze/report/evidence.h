/* What each rule of findings.c measures. */
#ifndef TT_ANALYZE_REPORT_EVIDENCE_H
#define TT_ANALYZE_REPORT_EVIDENCE_H

#include "analyze/report/findings.h"

struct tt_evidence {
    const struct tt_trace *trace;
    const struct tt_report *report;
    const struct tt_test *test;
    struct tt_finding finding;
    /* The finding's `time` and `whole` less the gaps between samples; TT_NONE if that does not
     * apply. */
    int64_t time_without_gaps, whole_without_gaps;
};

/* Fills in the finding, and returns whether there is any evidence. */
typedef bool tt_measure_fn(struct tt_evidence *evidence);

/* It passes if it has evidence whose `time` reaches both thresholds. */
struct tt_test {
    tt_measure_fn *measure;
    int subject; /* a topic or a part of a request, for a function that serves several rules */
    int64_t least_ns;
    int least_percent; /* of the evidence's `whole` */
};

tt_measure_fn tt_measure_starvation, tt_measure_topic, tt_measure_topic_by_caller,
    tt_measure_hot_function, tt_measure_plugin, tt_measure_wasm_boundary, tt_measure_startup,
    tt_measure_own_startup, tt_measure_worker_start;
tt_measure_fn tt_measure_heap_growth, tt_measure_heap_growth_with_gc, tt_measure_short_lived,
    tt_measure_sampled_gc, tt_measure_gc, tt_measure_gc_without_pauses;
tt_measure_fn tt_measure_blocks, tt_measure_gc_in_block, tt_measure_awaited_worker,
    tt_measure_first_interaction, tt_measure_promises, tt_measure_pool_queue,
    tt_measure_slow_requests, tt_measure_queued_requests;

#endif
