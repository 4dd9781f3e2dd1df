#include "runtime/exported_spans.h"

#include "model/builder.h"
#include "runtime/event_args.h"

struct linker {
    struct tt_trace *trace;
    struct tt_map by_id; /* spans, from 1 */
    tt_ids open;         /* likewise, by depth */
};

static struct tt_str category_of(const struct tt_trace *trace, const struct tt_event *event)
{
    return tt_trace_text(trace, trace->frames.items[event->frame].category);
}

static bool holds_only_spans(const struct tt_trace *trace, const struct tt_track *track)
{
    bool found = false;
    for (size_t i = 0; i < track->events.count; i++) {
        const struct tt_event *event = &track->events.items[i];
        if (event->type != TT_SLICE)
            continue;
        if (!tt_str_matches(category_of(trace, event), TT_SPAN_CATEGORIES) ||
            !tt_event_string(trace, event, "span_id"))
            return false;
        found = true;
    }
    return found;
}

/* The strings of the ids stand for them. */
static struct tt_linked_span span_of(const struct tt_trace *trace, uint32_t track,
                                     const struct tt_event *event)
{
    struct tt_str category = category_of(trace, event);
    uint32_t status = tt_event_string(trace, event, "otel.status_code");
    return (struct tt_linked_span){
        .event = *event,
        .trace_id = {tt_event_string(trace, event, "trace_id")},
        .id = tt_event_string(trace, event, "span_id"),
        .parent_id = tt_event_string(trace, event, "parent_span_id"),
        .process = trace->tracks.items[track].process,
        .track = track,
        .kind = tt_str_is(category, "span.server")   ? TT_SPAN_SERVER
                : tt_str_is(category, "span.client") ? TT_SPAN_CLIENT
                                                     : TT_SPAN_INTERNAL,
        .failed = tt_str_is(tt_trace_text(trace, status), "ERROR"),
    };
}

/* For now, a span's parent is the slice around it. */
static bool add_track(struct linker *linker, uint32_t id)
{
    struct tt_trace *trace = linker->trace;
    struct tt_track *track = &trace->tracks.items[id];
    track->holds_spans = true;
    track->name = trace->processes.items[track->process].name;
    for (size_t i = 0; i < track->events.count; i++) {
        const struct tt_event *event = &track->events.items[i];
        if (event->type != TT_SLICE)
            continue;
        if (!TT_EXTEND(&linker->open, (size_t)event->depth + 1))
            return false;
        struct tt_linked_span span = span_of(trace, id, event);
        span.parent = event->depth ? linker->open.items[event->depth - 1] : 0;
        uint32_t index = (uint32_t)trace->spans.count + 1;
        if (!TT_PUSH(&trace->spans, span) ||
            !tt_map_put(&linker->by_id, (struct tt_key){span.trace_id[0], span.id}, index))
            return false;
        linker->open.items[event->depth] = index;
    }
    return true;
}

/* The slice around a span stays its parent if it is one of the pieces that a filter cut the parent
 * into, or if a filter took the parent away. */
static void find_parent(const struct linker *linker, struct tt_linked_span *span)
{
    if (span->parent && linker->trace->spans.items[span->parent - 1].id == span->parent_id)
        return;
    uint32_t named =
        tt_map_get(&linker->by_id, (struct tt_key){span->trace_id[0], span->parent_id});
    span->parent = named ? named : span->parent;
}

void tt_link_exported_spans(struct tt_trace *trace)
{
    struct linker linker = {trace};
    size_t first = trace->spans.count;
    bool ok = tt_pool_find(&trace->strings, tt_str_of("span_id")) != 0;
    for (uint32_t id = 1; ok && id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        if (track->type == TT_TRACK_ASYNC && !track->holds_spans && holds_only_spans(trace, track))
            ok = tt_trace_allocated(trace, add_track(&linker, id));
    }
    for (size_t i = first; ok && i < trace->spans.count; i++)
        find_parent(&linker, &trace->spans.items[i]);
    if (ok && first < trace->spans.count)
        tt_order_spans(trace);
    tt_map_release(&linker.by_id);
    free(linker.open.items);
}
