#include "model/track.h"

/* An outgrown list is kept for the next track, which saves a quarter of a server trace's memory. */
struct tt_spare_events {
    struct tt_spare_events *next;
};

static bool is_in_arena(size_t capacity)
{
    return capacity && capacity <= TT_SHORT_TRACK;
}

/* Steps of a half and a third in turn: 2, 4, 6, 8, 12, 16, 24 and so on. */
static size_t capacity_for(size_t total)
{
    size_t power = 2;
    while (power < total)
        power *= 2;
    return power >= 8 && total <= power / 4 * 3 ? power / 4 * 3 : power;
}

static struct tt_event *allocate_events(struct tt_trace *trace, size_t capacity)
{
    if (!is_in_arena(capacity))
        return tt_reallocate(NULL, capacity, sizeof(struct tt_event));
    struct tt_spare_events *spare = trace->spare_events[capacity];
    if (!spare)
        return tt_arena_allocate(&trace->short_tracks, capacity * sizeof(struct tt_event));
    trace->spare_events[capacity] = spare->next;
    return (void *)spare;
}

void tt_events_release(struct tt_trace *trace, tt_events *events)
{
    if (events->items && is_in_arena(events->capacity)) {
        struct tt_spare_events spare = {trace->spare_events[events->capacity]};
        trace->spare_events[events->capacity] = memcpy(events->items, &spare, sizeof spare);
    } else {
        free(events->items);
    }
    *events = (tt_events){0};
}

bool tt_events_reserve(struct tt_trace *trace, tt_events *events, size_t total)
{
    /* Generous room for each of many long tracks would multiply the memory. */
    bool holds_large_share = (int64_t)total > trace->events_read / 8;
    if (total <= events->capacity || events->capacity > TT_SHORT_TRACK)
        return tt_trace_allocated(trace, holds_large_share ? TT_RESERVE_AMPLY(events, total)
                                                           : TT_RESERVE(events, total));
    tt_events grown = {.capacity = total > TT_SHORT_TRACK ? total * 2 : capacity_for(total)};
    grown.items = allocate_events(trace, grown.capacity);
    if (!tt_trace_allocated(trace, grown.items != NULL))
        return false;
    tt_vector_copy(grown.items, &grown.count, events->items, events->count, sizeof *grown.items);
    tt_events_release(trace, events);
    *events = grown;
    return true;
}

void tt_events_shrink(tt_events *events)
{
    if (events->count > TT_SHORT_TRACK)
        TT_SHRINK(events);
}

static void append_ends(struct tt_trace *trace, tt_events *events, tt_integers *ends, size_t depth)
{
    for (; ends->count > depth; ends->count--)
        if (TT_LAST(ends) != TT_NONE)
            tt_events_append(trace, events,
                             &(struct tt_event){.ts = TT_LAST(ends), .type = TT_END});
}

/* Where a slice ended among the other events shows in their depths. */
static tt_events list_begins_and_ends(struct tt_trace *trace, const struct tt_track *track)
{
    tt_events events = {0};
    tt_integers ends = {0}; /* by depth; TT_NONE for a begin that is still open */
    for (size_t i = 0; i < track->events.count; i++) {
        struct tt_event event = track->events.items[i];
        append_ends(trace, &events, &ends, event.depth);
        if (event.paired || event.type == TT_BEGIN) {
            tt_trace_allocated(trace,
                               TT_PUSH(&ends, event.paired ? tt_event_end(&event) : TT_NONE));
            event = (struct tt_event){event.ts, .frame = event.frame, .detail = event.detail,
                                      .type = TT_BEGIN};
        }
        tt_events_append(trace, &events, &event);
    }
    append_ends(trace, &events, &ends, 0);
    if (track->state == TT_TRACK_PAIRED_TO_GAP)
        tt_events_append(trace, &events, &(struct tt_event){track->end_ts, .type = TT_GAP});
    free(ends.items);
    return events;
}

void tt_track_unpair(struct tt_trace *trace, struct tt_track *track)
{
    if (!tt_track_is_paired(track))
        return;
    tt_events events = list_begins_and_ends(trace, track);
    tt_events_release(trace, &track->events);
    track->events = events;
    track->state = TT_TRACK_SORTED;
    track->innermost = 0;
}

/* A paired track keeps its memory, since fresh pages would cost more than filling them does. */
tt_events tt_track_remove_events(struct tt_trace *trace, struct tt_track *track)
{
    tt_events events = track->events;
    if (tt_track_is_paired(track))
        events = list_begins_and_ends(trace, track);
    else
        track->events = (tt_events){0};
    track->events.count = track->innermost = 0;
    track->state = TT_TRACK_PAIRED;
    track->end_ts = TT_NONE;
    return events;
}

static void swap_events(tt_events *a, tt_events *b)
{
    tt_events spare = *a;
    *a = *b;
    *b = spare;
}

/* In the memory of the longer list: a thread may have a few events by its id, and all the rest by
 * the uuid of its track. */
static void join_events(struct tt_trace *trace, tt_events *first, tt_events *second)
{
    size_t before = first->count, after = second->count, size = sizeof *first->items;
    if (!tt_events_reserve(trace, before < after ? second : first, before + after))
        return;
    if (before < after) {
        memmove(second->items + before, second->items, after * size);
        tt_vector_copy(second->items, &(size_t){0}, first->items, before, size);
        swap_events(first, second);
    } else {
        tt_vector_copy(first->items, &first->count, second->items, after, size);
    }
    first->count = before + after;
}

void tt_track_move_events(struct tt_trace *trace, uint32_t from, uint32_t to)
{
    struct tt_track *source = &trace->tracks.items[from], *target = &trace->tracks.items[to];
    tt_events *moved = &source->events, *events = &target->events;
    if (from == to || !moved->count)
        return;
    target->may_overlap |= source->may_overlap;
    if (!events->count) {
        swap_events(events, moved);
        target->state = source->state;
        target->innermost = source->innermost;
    } else {
        tt_track_unpair(trace, source);
        tt_track_unpair(trace, target);
        target->state = TT_TRACK_UNSORTED;
        join_events(trace, events, moved);
    }
    tt_events_release(trace, moved);
    source->innermost = 0;
}
