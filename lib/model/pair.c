#include <inttypes.h>

#include "model/args.h"
#include "model/stages.h"

/* Indexes into the stack count from 1, so that 0 means none. */
struct open_slice {
    struct tt_event *slice; /* NULL once a named end has closed it from under others */
    uint32_t name;
    uint32_t outer_with_same_name;
};

struct pairer {
    struct tt_trace *trace;
    TT_VECTOR(struct open_slice) stack;
    uint32_t *innermost;  /* by name: the index of the innermost open slice with it */
    bool may_miss_begins; /* before the first begin, and after a gap */
    bool has_crossed;     /* a slice may not fit in the one that it began in */
};

static void begin(struct pairer *pairer, struct tt_event *slice)
{
    uint32_t name = pairer->trace->frames.items[slice->frame].name;
    slice->type = TT_SLICE;
    slice->paired = true;
    struct open_slice open = {slice, name, pairer->innermost[name]};
    if (tt_trace_allocated(pairer->trace, TT_PUSH(&pairer->stack, open)))
        pairer->innermost[name] = (uint32_t)pairer->stack.count;
}

static inline struct tt_event *close_slice(struct pairer *pairer, size_t index, int64_t ts)
{
    struct open_slice *open = &pairer->stack.items[index - 1];
    struct tt_event *slice = open->slice;
    slice->dur = tt_subtract(TT_MAX(ts, slice->ts), slice->ts);
    pairer->has_crossed |= index < pairer->stack.count || slice->dur == INT64_MAX;
    pairer->innermost[open->name] = open->outer_with_same_name;
    open->slice = NULL;
    while (pairer->stack.count && !TT_LAST(&pairer->stack).slice)
        pairer->stack.count--;
    return slice;
}

static uint32_t join_flows(struct tt_trace *trace, uint32_t first, uint32_t more)
{
    uint32_t *link = &first;
    while (*link)
        link = &trace->flows.items[*link].next;
    *link = more;
    return first;
}

static void join_details(struct tt_trace *trace, struct tt_event *slice, uint32_t end_detail)
{
    struct tt_detail *at_end = &trace->details.items[end_detail];
    if (!slice->detail) {
        slice->detail = end_detail;
        at_end->cpu_ts = TT_NONE;
        return;
    }
    struct tt_detail *detail = &trace->details.items[slice->detail];
    detail->args = tt_args_merge(trace, detail->args, at_end->args);
    detail->flows = join_flows(trace, detail->flows, at_end->flows);
    if (detail->cpu_ts != TT_NONE && at_end->cpu_ts >= detail->cpu_ts)
        detail->cpu_dur = tt_subtract(at_end->cpu_ts, detail->cpu_ts);
}

static void end(struct pairer *pairer, const struct tt_event *mark)
{
    struct tt_trace *trace = pairer->trace;
    uint32_t name = trace->frames.items[mark->frame].name;
    size_t index = pairer->stack.count;
    if (name && index) /* a begin with no name matches any end */
        index = TT_MAX(pairer->innermost[name], pairer->innermost[0]);
    if (index) {
        struct tt_event *slice = close_slice(pairer, index, mark->ts);
        if (mark->detail)
            join_details(trace, slice, mark->detail);
    } else if (!name || pairer->may_miss_begins) {
        tt_note(&trace->warnings, TT_NOTE_EARLY_ENDS, 1);
    } else {
        tt_warn(&trace->warnings, TT_WARN_STRAY_ENDS, 1, "first '%.*s' at @%" PRId64,
                TT_STR_ARGS(tt_trace_text(trace, name)), mark->ts);
    }
}

static void abandon_open_slices(struct pairer *pairer, int64_t ts)
{
    while (pairer->stack.count) {
        close_slice(pairer, pairer->stack.count, ts)->unfinished = true;
        tt_note(&pairer->trace->warnings, TT_NOTE_UNFINISHED, 1);
    }
}

static void finish_paired_track(struct tt_trace *trace, struct tt_track *track)
{
    while (track->innermost) {
        tt_track_close(track, track->end_ts)->unfinished = true;
        tt_note(&trace->warnings, TT_NOTE_UNFINISHED, 1);
    }
}

static void pair_track(struct pairer *pairer, struct tt_track *track)
{
    tt_events *events = &track->events;
    size_t kept = 0;
    bool had_gap = false;
    pairer->may_miss_begins = true;
    pairer->has_crossed = false;
    for (size_t i = 0; i < events->count; i++) {
        const struct tt_event *event = &events->items[i];
        if (event->type == TT_END) {
            end(pairer, event);
        } else if (event->type == TT_GAP) {
            abandon_open_slices(pairer, event->ts);
            pairer->may_miss_begins = had_gap = true;
        } else {
            struct tt_event *moved = &events->items[kept++];
            *moved = *event;
            moved->depth = (uint32_t)pairer->stack.count;
            if (moved->type == TT_BEGIN) {
                begin(pairer, moved);
                pairer->may_miss_begins = had_gap;
            }
        }
    }
    abandon_open_slices(pairer, track->end_ts);
    events->count = kept;
    tt_events_shrink(events);
    track->may_overlap |= pairer->has_crossed;
}

enum { LOOK_AHEAD = 4 }; /* tracks */

/* The events of a server's many short tracks lie all over the heap, and so do their details. */
TT_INLINE void look_ahead(const struct tt_trace *trace, const struct tt_track *track)
{
    const struct tt_track *near = track + LOOK_AHEAD, *far = near + LOOK_AHEAD;
    if (far->state == TT_TRACK_SORTED)
        for (size_t i = 0; i < TT_MIN(far->events.count, TT_SHORT_TRACK); i += 2)
            __builtin_prefetch(&far->events.items[i]);
    if (near->state == TT_TRACK_SORTED)
        for (size_t i = 0; i < TT_MIN(near->events.count, TT_SHORT_TRACK); i++)
            __builtin_prefetch(&trace->details.items[near->events.items[i].detail]);
}

void tt_pair_tracks(struct tt_trace *trace, bool threads_too)
{
    struct pairer pairer = {.trace = trace};
    pairer.innermost = tt_allocate(trace->strings.strings.count + 1, sizeof *pairer.innermost);
    tt_trace_allocated(trace, pairer.innermost != NULL);
    for (size_t id = 1; pairer.innermost && id < trace->tracks.count; id++) {
        struct tt_track *track = &trace->tracks.items[id];
        if (id + 2 * (size_t)LOOK_AHEAD < trace->tracks.count)
            look_ahead(trace, track);
        if (track->state == TT_TRACK_DONE || (track->type == TT_TRACK_THREAD && !threads_too))
            continue;
        if (tt_track_is_paired(track))
            finish_paired_track(trace, track);
        else
            pair_track(&pairer, track);
        track->state = TT_TRACK_DONE;
    }
    free(pairer.innermost);
    free(pairer.stack.items);
}
