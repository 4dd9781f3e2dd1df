/* What a thread was doing at each instant, in the terms of a report. */
#ifndef TT_ANALYZE_REPORT_ACTIVITY_H
#define TT_ANALYZE_REPORT_ACTIVITY_H

#include "runtime/topics.h"
#include "select/walk.h"

/* Every instant of a thread belongs to one of these. */
enum tt_part {
    TT_PART_JS,
    TT_PART_WASM,
    TT_PART_BOUNDARY,
    TT_PART_GC,
    TT_PART_COMPILE,
    TT_PART_LAYOUT,
    TT_PART_PAINT,
    TT_PART_OTHER,
    TT_PART_IDLE,
    TT_PARTS
};

/* What a stack amounts to. Frames that it does not have are 0. */
struct tt_activity {
    uint32_t frame;       /* whose self time this is */
    uint32_t caller;      /* the innermost function of the user's own */
    uint32_t topic_frame; /* that gave it its topic */
    uint8_t part;         /* enum tt_part */
    uint8_t topic;        /* enum tt_topic */
    struct tt_stack_state filtered;
    bool in_script : 1, at_startup : 1;
    bool in_library : 1; /* one that is built into Node, such as that of fetch() */
};

/* Holds what is worked out once for all threads. */
struct tt_activities {
    const struct tt_selection *selection;
    struct tt_activity *of_frame; /* each on its own */
    struct tt_activity *of_stack; /* made when a plain profile first needs it */
};

/* Release `activities` even when memory runs out. */
bool tt_activities_init(struct tt_activities *activities, const struct tt_selection *selection);
void tt_activities_release(struct tt_activities *activities);

typedef void tt_activity_fn(void *context, struct tt_interval interval,
                            const struct tt_activity *activity);

/* Visits a thread's track in order of time, from its first event or sample to its last, leaving out
 * what the filters drop but not what the window does. False when memory runs out. */
bool tt_each_activity(struct tt_activities *activities, uint32_t track, tt_activity_fn *visit,
                      void *context);

/* By frame, whether it is a toolchain's glue, or spends most of its self time so: calling Wasm,
 * called from it, or as the call just before or after it. The caller frees this. NULL when memory
 * runs out. */
bool *tt_find_wasm_edge(const struct tt_trace *trace);

#endif
