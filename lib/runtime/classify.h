/* The one definition of a frame's kind, a long task and a GC pause. */
#ifndef TT_RUNTIME_CLASSIFY_H
#define TT_RUNTIME_CLASSIFY_H

#include "model/trace.h"

enum { TT_LONG_TASK_NS = 50000000 };

/* Sets each frame's kind and traits, and marks the main threads. For a finished trace. */
void tt_classify_trace(struct tt_trace *trace);

/* The name that scripts see, such as "gc". */
const char *tt_kind_name(enum tt_kind kind);

static inline bool tt_frame_has(const struct tt_trace *trace, uint32_t frame, enum tt_trait trait)
{
    return trace->frames.items[frame].traits & trait;
}

/* A turn of a main thread's event loop that takes over `limit_ns`. */
static inline bool tt_is_long_task(const struct tt_trace *trace, const struct tt_track *track,
                                   const struct tt_event *event, int64_t limit_ns)
{
    return event->type == TT_SLICE && event->dur > limit_ns &&
           tt_frame_has(trace, event->frame, TT_TRAIT_TASK) && track->type == TT_TRACK_THREAD &&
           trace->threads.items[track->thread].is_main;
}

/* A time in which a thread stands still for the garbage collector: a slice with such a frame or, in
 * a profile that has no slices, a run of samples with one as their leaf. No two overlap. */
static inline bool tt_is_gc_pause(const struct tt_trace *trace, uint32_t frame)
{
    return tt_frame_has(trace, frame, TT_TRAIT_GC_PAUSE);
}

/* Warns of too few samples, of too few in functions, and of samples that cover little of their
 * profile. For a classified trace. */
void tt_check_sample_quality(struct tt_trace *trace);

/* Classifies an event of Chrome or V8. False, leaving its frame alone, if it is not theirs. */
bool tt_chrome_classify(const struct tt_trace *trace, struct tt_frame *frame);

/* Whether a slice is a thread's message loop, which is expected to outlast a recording. */
bool tt_is_message_loop(const struct tt_trace *trace, uint32_t frame);

/* For an event that V8 writes thousands of times in a row, a glob for the names in such a run, as
 * static text. NULL for any other frame. */
const char *tt_repeated_event_glob(const struct tt_trace *trace, uint32_t frame);

/* Whether async slices with a list of categories are a runtime's records of its own resources, and
 * whether they are the stages that requests are put together from. */
bool tt_is_bookkeeping_category(struct tt_str categories);
bool tt_is_request_category(struct tt_str categories);

struct tt_package {
    struct tt_str name; /* part of the URL, or static text */
    enum tt_kind kind;  /* code, dependency or runtime */
};

/* An npm package ("@scope/name"), a built-in module ("node:fs"), an origin, or "(local)". */
struct tt_package tt_package_of(struct tt_str url);

/* Shortens the unfinished tasks that are known to have ended. For a classified trace. */
void tt_chrome_end_tasks(struct tt_trace *trace);

#endif
