#include <inttypes.h>

#include "base/sort.h"
#include "model/stages.h"

/* Slices that still overlap after this many extra tracks get a track each. Trying on would take
 * quadratic time on a staircase of slices. */
enum { MOST_SHARED_LANES = 16 };

struct ancestor {
    int64_t end;
    uint32_t open_begins; /* when it was recorded; UINT32_MAX if it was recorded whole */
};

struct nester {
    struct tt_trace *trace;
    TT_VECTOR(struct ancestor) stack;
    tt_events overlapping;
};

/* An unfinished slice goes inside a finished one that starts with it. */
static int64_t length_for_ties(const struct tt_event *event)
{
    return event->type == TT_SLICE && !event->unfinished ? event->dur : 0;
}

static int longest_first(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(length_for_ties(b), length_for_ties(a));
}

/* Begins stand outermost first, but whole slices that start together come in any order. */
static void order_ties(struct tt_trace *trace, tt_events *events)
{
    for (size_t first = 0, next; first < events->count; first = next) {
        struct tt_event *ties = &events->items[first];
        bool any_whole = false;
        for (next = first; next < events->count && events->items[next].ts == ties->ts; next++)
            any_whole |= !events->items[next].paired && length_for_ties(&events->items[next]) > 0;
        if (any_whole && next - first > 1)
            tt_trace_allocated(trace,
                               tt_sort(ties, next - first, sizeof *ties, longest_first, NULL));
    }
}

/* With a coarse clock, an instant often falls on its parent's end. The order of recording tells
 * whether it came before that end. */
static bool is_inside(const struct tt_event *event, const struct ancestor *ancestor)
{
    if (event->ts != ancestor->end)
        return event->ts < ancestor->end;
    return tt_event_end(event) == event->ts && ancestor->open_begins < event->depth;
}

/* False if `event` starts inside a slice and ends after it. */
static bool nest_event(struct nester *nester, struct tt_event *event)
{
    while (nester->stack.count && !is_inside(event, &TT_LAST(&nester->stack)))
        nester->stack.count--;
    if (nester->stack.count && tt_event_end(event) > TT_LAST(&nester->stack).end) {
        if (!event->unfinished)
            return false;
        event->dur = tt_subtract(TT_LAST(&nester->stack).end, event->ts);
    }
    struct ancestor ancestor = {tt_event_end(event), event->paired ? event->depth : UINT32_MAX};
    event->depth = (uint32_t)nester->stack.count;
    if (event->type == TT_SLICE)
        tt_trace_allocated(nester->trace, TT_PUSH(&nester->stack, ancestor));
    return true;
}

/* Leaves in `overlapping` what it takes out of `events`. */
static void nest(struct nester *nester, tt_events *events)
{
    size_t kept = 0;
    nester->stack.count = 0;
    for (size_t i = 0; i < events->count; i++) {
        struct tt_event *moved = &events->items[kept];
        *moved = events->items[i];
        if (nest_event(nester, moved))
            kept++;
        else
            tt_events_append(nester->trace, &nester->overlapping, moved);
    }
    events->count = kept;
}

static void add_lane(struct tt_trace *trace, size_t beside, tt_events events)
{
    struct tt_track lane = trace->tracks.items[beside];
    lane.events = events;
    if (!TT_TRACE_ADD(trace, tracks, lane))
        tt_events_release(trace, &events);
}

static void move_overlapping_to_lanes(struct nester *nester, size_t track)
{
    struct tt_trace *trace = nester->trace;
    for (int lanes = 0; nester->overlapping.count && lanes < MOST_SHARED_LANES; lanes++) {
        tt_events events = nester->overlapping;
        nester->overlapping = (tt_events){0};
        nest(nester, &events);
        add_lane(trace, track, events);
    }
    for (size_t i = 0; i < nester->overlapping.count; i++) {
        tt_events alone = {0};
        nester->overlapping.items[i].depth = 0;
        tt_events_append(trace, &alone, &nester->overlapping.items[i]);
        add_lane(trace, track, alone);
    }
    nester->overlapping.count = 0;
}

void tt_nest_tracks(struct tt_trace *trace)
{
    struct nester nester = {.trace = trace};
    size_t count = trace->tracks.count;
    for (size_t id = 1; id < count; id++) {
        struct tt_track *track = &trace->tracks.items[id];
        if (!track->may_overlap)
            continue;
        order_ties(trace, &track->events);
        nest(&nester, &track->events);
        if (nester.overlapping.count && track->type == TT_TRACK_THREAD) {
            const struct tt_event *first = nester.overlapping.items;
            tt_warn(&trace->warnings, TT_WARN_OVERLAPS, (int64_t)nester.overlapping.count,
                    "first '%.*s' at @%" PRId64, TT_STR_ARGS(tt_frame_name(trace, first->frame)),
                    first->ts);
        }
        move_overlapping_to_lanes(&nester, id);
    }
    free(nester.stack.items);
    tt_events_release(trace, &nester.overlapping);
}
