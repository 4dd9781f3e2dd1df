/* What a track was doing, from one instant to the next: its slices and its thread's sampled
 * functions, merged into one stack as DevTools' Performance panel merges them. Nothing is stored,
 * since a long profile makes far more calls than it has samples. */
#ifndef TT_SELECT_TIMELINE_H
#define TT_SELECT_TIMELINE_H

#include "model/trace.h"

/* Calls come in time order, and each `enter` has its `leave`. The last two may be NULL. */
struct tt_timeline_visitor {
    /* `slice` is NULL for a sampled function. */
    void (*enter)(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice);
    void (*leave)(void *context, int64_t ts);
    /* An instant, a counter's value or a point of a flow. */
    void (*point)(void *context, const struct tt_event *event);
    /* The function entered last is this sample's leaf. */
    void (*sample)(void *context, const struct tt_sample *sample);
};

struct tt_timeline_options {
    bool events, samples;
    bool fold; /* leave out an engine's inner slices, so that their time is their parent's */
    bool idle; /* show (idle) where a thread has no event open */
    /* Leave out the slices around a whole event loop, whose self time is idle. */
    bool hides_waiting;
    /* For a picture of plain samples. With a `stride`, each sample stands for up to that many in a
     * row, and those outside `bounds` are skipped. */
    size_t stride;
    struct tt_interval bounds;
};

/* Whether a slice is shown, and whether the engine's inner slices fold into it. */
struct tt_slice_display {
    bool shown, encloses;
};

/* For a slice of a thread. `is_enclosed` says that something around it encloses. */
static inline struct tt_slice_display
tt_slice_display(struct tt_timeline_options options, const struct tt_frame *frame, bool is_enclosed)
{
    bool inner = options.fold && frame->traits & TT_TRAIT_INNER;
    bool waits = options.hides_waiting && frame->kind == TT_KIND_IDLE;
    return (struct tt_slice_display){!waits && !(inner && is_enclosed), !waits && !inner};
}

/* The samples that belong with a track, or NULL. */
const tt_samples *tt_track_samples(const struct tt_trace *trace, uint32_t track);

/* Whether the walk would give just the samples' own stacks, each for as long as it lasts. */
bool tt_timeline_is_plain_samples(const struct tt_trace *trace, uint32_t track,
                                  struct tt_timeline_options options);

/* False when memory runs out. */
bool tt_timeline_walk(const struct tt_trace *trace, uint32_t track,
                      struct tt_timeline_options options, const struct tt_timeline_visitor *visitor,
                      void *context);

#endif
