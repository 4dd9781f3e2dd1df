#include "base/sort.h"
#include "runtime/workerd.h"

struct span {
    int64_t ts, dur;
    bool is_request, unfinished;
};

typedef TT_VECTOR(struct span) spans;

static bool collect(const struct tt_trace *trace, spans *found)
{
    uint32_t request = tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_REQUEST));
    uint32_t connection = tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_CONNECTION));
    for (size_t id = 1; request && connection && id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        for (size_t i = 0; track->type == TT_TRACK_ASYNC && i < track->events.count; i++) {
            const struct tt_event *event = &track->events.items[i];
            uint32_t name = trace->frames.items[event->frame].name;
            if (event->type != TT_SLICE)
                continue;
            if (name != request && name != connection) /* each comes first on a track of its own */
                break;
            if (!TT_PUSH(found,
                         (struct span){event->ts, event->dur, name == request, event->unfinished}))
                return false;
        }
    }
    return tt_sort_by_key(found->items, found->count, sizeof *found->items);
}

static int64_t end_of(const struct span *span)
{
    return tt_add(span->ts, span->dur);
}

/* A connection's slice starts just before its request and ends just after it. It may wait a while
 * for its turn to end, so only many late ones count; but a request that outlives its connection was
 * surely given another's end. */
void tt_workerd_check_repair(struct tt_trace *trace)
{
    spans found = {0};
    if (trace->warnings.of[TT_NOTE_REPAIRED].count &&
        !tt_trace_allocated(trace, collect(trace, &found)))
        found.count = 0;
    size_t pairs = 0, late = 0, outliving = 0;
    for (size_t i = 1; i < found.count; i++) {
        const struct span *connection = &found.items[i - 1], *request = &found.items[i];
        if (connection->is_request || !request->is_request || connection->unfinished ||
            request->unfinished)
            continue;
        pairs++;
        int64_t extra = tt_subtract(end_of(connection), end_of(request));
        late += extra > TT_MAX(TT_WORKERD_CONNECTION_SLACK_NS, connection->dur / 4);
        outliving += extra < 0;
    }
    size_t disagreements = outliving + (late > pairs / 4 ? late : 0);
    if (disagreements)
        tt_warn(&trace->warnings, TT_WARN_REPAIR_UNSURE, (int64_t)disagreements,
                "%zu of %zu requests do not end with their connection", disagreements, pairs);
    free(found.items);
}
