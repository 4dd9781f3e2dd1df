/* Lays linked spans out on tracks, so that a slice lies in another only if that is its ancestor. */
#include "base/sort.h"
#include "model/stages.h"

/* A span that finds this many tracks busy gets one of its own, which keeps the search linear. */
enum { MOST_SHARED_LANES = 256 };

struct lane {
    int64_t free_from;
    uint32_t track;
};

typedef TT_VECTOR(struct lane) lanes;

struct start {
    int64_t ts;
    size_t index;
};

/* An empty slice occupies its timestamp, or it would nest in the next one that starts then. */
static int64_t busy_until(const struct tt_event *event)
{
    return TT_MAX(tt_event_end(event), tt_add(event->ts, 1));
}

static uint32_t claim_lane(struct tt_trace *trace, lanes *shared, const struct tt_linked_span *span)
{
    for (size_t i = 0; i < shared->count; i++) {
        if (shared->items[i].free_from <= span->event.ts) {
            shared->items[i].free_from = busy_until(&span->event);
            return shared->items[i].track;
        }
    }
    struct tt_track track = {.end_ts = trace->end,
                             .name = trace->processes.items[span->process].name,
                             .process = span->process,
                             .holds_spans = true};
    struct lane lane = {busy_until(&span->event), TT_TRACE_ADD(trace, tracks, track)};
    if (shared->count < MOST_SHARED_LANES)
        tt_trace_allocated(trace, TT_PUSH(shared, lane));
    return lane.track;
}

/* `free_from` says, by index, when the last child that nests in each span ends. */
static uint32_t nest_in_parent(const struct tt_trace *trace, const struct tt_linked_span *span,
                               int64_t *free_from)
{
    if (!span->parent)
        return 0;
    const struct tt_linked_span *parent = &trace->spans.items[span->parent - 1];
    if (!parent->track || parent->process != span->process ||
        busy_until(&span->event) > tt_event_end(&parent->event))
        return 0;
    if (span->event.type != TT_SLICE)
        return parent->track;
    if (span->event.ts < free_from[span->parent])
        return 0;
    free_from[span->parent] = busy_until(&span->event);
    return parent->track;
}

void tt_lay_out_spans(struct tt_trace *trace)
{
    size_t count = trace->spans.count;
    struct start *starts = tt_allocate(count, sizeof *starts);
    int64_t *free_from = tt_allocate(count + 1, sizeof *free_from);
    lanes *of_process = tt_allocate(trace->processes.count, sizeof *of_process);
    bool ok = starts && free_from && of_process;
    for (size_t i = 0; ok && i < count; i++)
        starts[i] = (struct start){trace->spans.items[i].event.ts, i};
    ok = ok && tt_sort_by_key(starts, count, sizeof *starts);
    for (size_t i = 0; ok && i < count; i++) {
        struct tt_linked_span *span = &trace->spans.items[starts[i].index];
        free_from[starts[i].index + 1] = span->event.ts;
        span->track = nest_in_parent(trace, span, free_from);
        if (!span->track)
            span->track = claim_lane(trace, &of_process[span->process], span);
        ok = span->track != 0;
        if (ok)
            tt_track_add(trace, span->track, &span->event);
    }
    tt_trace_allocated(trace, ok);
    for (size_t id = 0; of_process && id < trace->processes.count; id++)
        free(of_process[id].items);
    free(of_process);
    free(free_from);
    free(starts);
}
