/* Adding to a track's events. A server's trace has a track for each request and each await, and
 * malloc() would take longer over those than reading them does. So a short list lives in the
 * trace's arena, and no list of a track may be given to free() or to the vector macros. */
#ifndef TT_MODEL_TRACK_H
#define TT_MODEL_TRACK_H

#include "model/trace.h"

/* Makes room for `total` events. If memory runs out, tells the trace and returns false. */
bool tt_events_reserve(struct tt_trace *trace, tt_events *events, size_t total);

void tt_events_shrink(tt_events *events);
void tt_events_release(struct tt_trace *trace, tt_events *events);

/* Nearly half of a trace's events are ends, and most tracks have them in order. So for as long as
 * nothing else comes, a bare end closes its slice at once and takes no room. On a server's
 * trace this saves 8% of the time and 13% of the memory. */
enum tt_track_state {
    /* `innermost` is the index, from 1, of the innermost open begin, whose `dur` is that of the
     * next. `end_ts` is no earlier than any event so far. */
    TT_TRACK_PAIRED,
    TT_TRACK_PAIRED_TO_GAP, /* nothing is open, and a gap at `end_ts` takes no room either */
    TT_TRACK_SORTED,        /* it holds begins and ends as they came */
    TT_TRACK_UNSORTED,
    TT_TRACK_DONE, /* it holds slices, and takes no more events */
};

static inline bool tt_track_is_paired(const struct tt_track *track)
{
    return track->state < TT_TRACK_SORTED;
}

/* Turns the slices of a paired track back into begins and ends. */
void tt_track_unpair(struct tt_trace *trace, struct tt_track *track);

/* Empties a sorted track, and returns its begins, ends and other events for tt_events_release().
 * Set its `end_ts` again once it has been refilled. */
tt_events tt_track_remove_events(struct tt_trace *trace, struct tt_track *track);

/* Ends the innermost open begin of a paired track. */
TT_INLINE struct tt_event *tt_track_close(struct tt_track *track, int64_t ts)
{
    struct tt_event *slice = &track->events.items[track->innermost - 1];
    track->innermost = (uint32_t)slice->dur;
    slice->dur = tt_subtract(ts, slice->ts);
    slice->type = TT_SLICE;
    slice->paired = true;
    if (slice->dur == INT64_MAX)
        track->may_overlap = true;
    return slice;
}

/* Member by member: copying the struct would load in wide words what was just stored in narrow
 * ones, which stalls the processor for longer than the rest of adding takes. */
TT_INLINE struct tt_event *tt_events_append(struct tt_trace *trace, tt_events *events,
                                            const struct tt_event *event)
{
    if (events->count == events->capacity && !tt_events_reserve(trace, events, events->count + 1))
        return NULL;
    struct tt_event *added = &events->items[events->count++];
    added->ts = event->ts;
    added->dur = event->dur;
    added->frame = event->frame;
    added->detail = event->detail;
    added->depth = event->depth;
    added->type = event->type;
    added->unfinished = event->unfinished;
    added->paired = event->paired;
    return added;
}

TT_INLINE bool tt_track_stays_paired(const struct tt_track *track, const struct tt_event *event)
{
    if (event->ts < track->end_ts)
        return false;
    if (event->type == TT_END)
        return track->innermost && !(event->frame | event->detail);
    return event->type != TT_GAP || !track->innermost;
}

TT_INLINE void tt_track_add_paired(struct tt_trace *trace, struct tt_track *track,
                                   const struct tt_event *event)
{
    track->end_ts = event->ts;
    if (event->type == TT_END) {
        tt_track_close(track, event->ts);
        return;
    }
    if (event->type == TT_GAP) {
        track->state = TT_TRACK_PAIRED_TO_GAP;
        return;
    }
    struct tt_event *added = tt_events_append(trace, &track->events, event);
    if (!added)
        return;
    added->depth = track->innermost ? track->events.items[track->innermost - 1].depth + 1 : 0;
    if (event->type == TT_BEGIN) {
        added->dur = track->innermost;
        track->innermost = (uint32_t)track->events.count;
    }
}

TT_INLINE void tt_track_add(struct tt_trace *trace, uint32_t id, const struct tt_event *event)
{
    struct tt_track *track = &trace->tracks.items[id];
    if (event->type == TT_SLICE)
        track->may_overlap = true;
    if (track->state == TT_TRACK_PAIRED && tt_track_stays_paired(track, event)) {
        tt_track_add_paired(trace, track, event);
        return;
    }
    if (tt_track_is_paired(track))
        tt_track_unpair(trace, track);
    if (track->events.count && event->ts < TT_LAST(&track->events).ts)
        track->state = TT_TRACK_UNSORTED;
    tt_events_append(trace, &track->events, event);
}

/* Stands in for adding an instant that nobody needs. False if it has to be added after all: a track
 * is known by its first event, and an event that is out of order may become that. */
TT_INLINE bool tt_track_pass_instant(struct tt_track *track, int64_t ts)
{
    if (track->type != TT_TRACK_ASYNC || track->state != TT_TRACK_PAIRED || !track->events.count ||
        ts < track->end_ts)
        return false;
    track->end_ts = ts;
    return true;
}

/* Moves every event of one track to the end of another. */
void tt_track_move_events(struct tt_trace *trace, uint32_t from, uint32_t to);

#endif
