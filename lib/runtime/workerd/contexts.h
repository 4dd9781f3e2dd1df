/* What a workerd process states on tracks other than its thread's. Those slices have the right
 * ends, so they are the evidence by which the thread's are paired. */
#ifndef TT_RUNTIME_WORKERD_CONTEXTS_H
#define TT_RUNTIME_WORKERD_CONTEXTS_H

#include "model/trace.h"

struct tt_stated_slice {
    struct tt_interval interval; /* the end is INT64_MAX if it was not recorded */
    uint32_t worker;             /* a string, or 0 */
    uint32_t detail;             /* of a turn */
};

/* In order of time. */
struct tt_stated_slices {
    TT_VECTOR(struct tt_stated_slice) list;
    size_t next; /* the first that no call below has passed */
};

struct tt_workerd_evidence {
    struct tt_stated_slices connections, fetches, alarms;
    struct tt_stated_slices turns; /* their running time, which does not overlap */
};

/* Sets the Worker of each context's tracks. Async tracks must be paired already. */
void tt_workerd_name_workers(struct tt_trace *trace);

/* The ids from `first` up to `end` hold all the tracks of a run, and perhaps others. */
struct tt_track_range {
    uint32_t first, end;
};

typedef TT_VECTOR(struct tt_track_range) tt_track_ranges;

/* Fills an empty list, by run. False when memory runs out. */
bool tt_workerd_find_runs(const struct tt_trace *trace, tt_track_ranges *runs);

/* Fills zeroed evidence for the thread that has the track `thread`, once the Workers are named.
 * Also gives each turn a detail, with its Worker as owner. */
void tt_workerd_find_evidence(struct tt_trace *trace, const struct tt_track *thread,
                              struct tt_track_range run, struct tt_workerd_evidence *evidence);
void tt_workerd_evidence_release(struct tt_workerd_evidence *evidence);

/* The last slice to start by `ts`, unless an earlier call has claimed it. Else NULL. */
const struct tt_stated_slice *tt_claim_slice_before(struct tt_stated_slices *slices, int64_t ts);

/* The first slice to start from `ts` on, or NULL. */
const struct tt_stated_slice *tt_claim_slice_after(struct tt_stated_slices *slices, int64_t ts);

#endif
