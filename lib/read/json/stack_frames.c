#include <inttypes.h>

#include "model/builder.h"
#include "read/json/json_events.h"

static uint32_t parse_text(struct tt_json_events *events)
{
    return tt_trace_intern(events->builder->trace, tt_json_parse_value(events->json).text);
}

static struct tt_graph_node parse_stack_frame(struct tt_json_events *events)
{
    struct tt_json *json = events->json;
    struct tt_graph_node node = {0};
    struct tt_frame frame = {.type = TT_FRAME_FUNCTION};
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "name")) {
            frame.name = parse_text(events);
        } else if (tt_str_is(key, "category")) {
            frame.category = parse_text(events);
        } else if (tt_str_is(key, "parent") && tt_json_peek(json) != 'n') {
            node.parent_id = tt_trace_intern(events->builder->trace, tt_json_parse_id(json).text);
            node.has_parent = true;
        } else {
            tt_json_skip(json);
        }
    }
    node.frame = tt_trace_frame(events->builder->trace, frame);
    return node;
}

/* Frames are keyed by strings, and referred to by strings or numbers, so an id is a string's. */
void tt_json_parse_stack_frames(struct tt_json_events *events)
{
    struct tt_json *json = events->json;
    struct tt_trace *trace = events->builder->trace;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        uint32_t id = tt_trace_intern(trace, key);
        struct tt_graph_node node = parse_stack_frame(events);
        if (json->status == TT_JSON_OK)
            tt_call_graph_add(&events->stack_frames, trace, id, node);
    }
}

void tt_json_sample_add(struct tt_json_events *events, const struct tt_json_event *event)
{
    struct tt_trace *trace = events->builder->trace;
    struct tt_json_id id = event->stack_frame;
    if (event->ts == TT_NONE || !id.present) {
        tt_builder_warn_broken(events->builder, event->offset, "a sample lacks \"ts\" or \"sf\"");
        return;
    }
    trace->events_read++;
    struct tt_json_sample sample = {
        .ts = event->ts,
        .thread = tt_json_event_thread(events, event),
        .frame_id =
            id.is_text ? (uint32_t)id.value : tt_trace_intern_format(trace, "%" PRIu64, id.value),
    };
    tt_trace_allocated(trace, TT_PUSH(&events->samples, sample));
}

void tt_json_samples_attach(struct tt_json_events *events)
{
    struct tt_builder *builder = events->builder;
    struct tt_trace *trace = builder->trace;
    if (!events->samples.count)
        return;
    tt_call_graph_resolve(&events->stack_frames, builder);
    for (size_t i = 0; i < events->samples.count; i++) {
        struct tt_json_sample recorded = events->samples.items[i];
        uint32_t stack = tt_call_graph_sampled(&events->stack_frames, builder, recorded.frame_id);
        struct tt_sample sample = {.ts = recorded.ts, .stack = stack, .count = 1};
        tt_trace_allocated(trace, TT_PUSH(&trace->threads.items[recorded.thread].samples, sample));
    }
    for (size_t id = builder->file.first_thread; id < trace->threads.count; id++) {
        struct tt_thread *thread = &trace->threads.items[id];
        tt_samples_measure(trace, &thread->samples, TT_NONE);
        thread->sampled_in_trace =
            thread->samples.count && trace->tracks.items[thread->track].events.count;
    }
}
