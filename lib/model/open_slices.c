#include <inttypes.h>

#include "model/stages.h"

/* A slice has ended if one around it has, and very likely if another of its kind follows it.
 * `latest` has, for each frame, the index of its last slice. */
static void extend_on_track(struct tt_trace *trace, struct tt_track *track, size_t *latest)
{
    tt_events *events = &track->events;
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i].type == TT_SLICE)
            latest[events->items[i].frame] = i;
    size_t kept = 0;
    int64_t finished_until = TT_NONE;
    for (size_t i = 0; i < events->count; i++) {
        struct tt_event event = events->items[i];
        if (!event.unfinished) {
            finished_until = TT_MAX(finished_until, tt_event_end(&event));
        } else if (!event.paired && (event.ts < finished_until || i < latest[event.frame])) {
            tt_warn(&trace->warnings, TT_WARN_BROKEN_EVENTS, 1,
                    "'%.*s' at @%" PRId64
                    " has no duration, and is not at the end of the recording",
                    TT_STR_ARGS(tt_frame_name(trace, event.frame)), event.ts);
            continue;
        } else if (!event.paired) {
            event.dur = tt_subtract(track->end_ts, event.ts);
            tt_note(&trace->warnings, TT_NOTE_UNFINISHED, 1);
        }
        events->items[kept++] = event;
    }
    events->count = kept;
}

void tt_extend_open_slices(struct tt_trace *trace)
{
    size_t *latest = tt_allocate(trace->frames.count, sizeof *latest);
    if (!tt_trace_allocated(trace, latest != NULL))
        return;
    for (size_t id = 1; id < trace->tracks.count; id++)
        extend_on_track(trace, &trace->tracks.items[id], latest);
    free(latest);
}
