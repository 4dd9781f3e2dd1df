/* What a row is called: the frame that stands for a function, or for the group that --by asks for.
 * Labels are frames in the trace's own table, so equal labels have one id. */
#ifndef TT_ANALYZE_LABEL_H
#define TT_ANALYZE_LABEL_H

#include "select/selection.h"

/* Such as "CrRendererMain (812/812)", with the pid and the tid. A string id. */
uint32_t tt_thread_title(struct tt_trace *trace, uint32_t thread);

/* A thread's title for its own track, and otherwise "PARENT / NAME". A string id. */
uint32_t tt_track_title(struct tt_trace *trace, uint32_t track);

/* The label of a row that stands for many frames. `name` is a string. */
uint32_t tt_group_label(struct tt_trace *trace, uint32_t name, uint8_t kind);

/* The label for all of a track's time: its thread's title, which says if the track is async. */
uint32_t tt_track_label(struct tt_trace *trace, uint32_t track);

/* `route` is a string, or 0 for the time that belongs to none. */
uint32_t tt_route_label(struct tt_trace *trace, uint32_t route);

/* Set `trace` and `by`, and zero the rest; free(labels.items) releases it. */
struct tt_labeller {
    struct tt_trace *trace;
    enum tt_grouping by;
    tt_ids labels; /* by frame */
};

uint32_t tt_label_new_frame(struct tt_labeller *labeller, uint32_t frame);

/* The label of `frame`, seen on a track with the label `of_track`. 0 when memory runs out. */
static inline uint32_t tt_label(struct tt_labeller *labeller, uint32_t frame, uint32_t of_track)
{
    if (labeller->by == TT_BY_THREAD)
        return of_track;
    uint32_t label = frame < labeller->labels.count ? labeller->labels.items[frame] : 0;
    return label ? label : tt_label_new_frame(labeller, frame);
}

#endif
