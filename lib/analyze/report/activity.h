/* What a thread was doing at each instant, in the terms of a report. */
#ifndef TT_ANALYZE_REPORT_ACTIVITY_H
#define TT_ANALYZE_REPORT_ACTIVITY_H

#include "analyze/frame_tree.h"
#include "runtime/program.h"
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

/* Where a stack stands in the loading of modules. */
enum tt_stage {
    TT_STAGE_RUNNING,
    TT_STAGE_LOADING,     /* in a loader, or in the top level of a dependency */
    TT_STAGE_MAIN_MODULE, /* under a loader, but in the program's own top level */
    TT_STAGE_TOP_LEVEL,   /* of a script whose loader has no frame */
};

/* What a stack amounts to. Frames that it does not have are 0. */
struct tt_activity {
    uint32_t frame; /* whose self time this is */
    /* The innermost function of the user's own, or else of a dependency. It is outside a topic that
     * takes in its callees. */
    uint32_t caller;
    uint32_t topic_frame; /* that gave it its topic */
    uint32_t packages;    /* a node of that tree: the dependencies since the user's own code */
    uint32_t loaded;      /* a package's label: the outermost since loading began */
    uint8_t part;         /* enum tt_part */
    uint8_t topic;        /* enum tt_topic */
    struct tt_stack_state filtered;
    unsigned stage : 2; /* enum tt_stage */
    bool in_script : 1;
    bool in_runtime : 1;    /* the innermost script is the runtime's own */
    bool in_dependency : 1; /* or is a dependency */
    bool in_require : 1;    /* compiling a module that will run next */
    bool is_unfinished : 1; /* the time is that of a slice that never ended */
};

/* Holds what is worked out once for all threads. */
struct tt_activities {
    const struct tt_selection *selection;
    const struct tt_programs *programs;
    struct tt_activity *of_frame; /* each on its own */
    struct tt_activity *of_stack; /* made when a plain profile first needs it */
    struct tt_tree packages;      /* which dependency called which; the walks add no weights */
};

/* Release `activities` even when memory runs out. */
bool tt_activities_init(struct tt_activities *activities, const struct tt_selection *selection,
                        const struct tt_programs *programs);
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
bool *tt_find_wasm_boundary(const struct tt_trace *trace);

#endif
