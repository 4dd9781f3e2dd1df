#include <inttypes.h>

#include "read/json/events.h"

/* A wrong guess at a quote joins two events, and then the text holds two phases. */
static bool swallows_neighbours(const struct tt_json *json, int64_t from)
{
    struct tt_str text = tt_json_span(json, from, tt_json_offset(json));
    const char *phase = tt_str_find(text, "\"ph\"");
    return phase && tt_str_find(tt_str_after(text, (size_t)(phase - text.ptr) + 1), "\"ph\"");
}

/* Node 20 and PyTorch write names without escaping their quotes and backslashes. */
static bool parse_leniently(struct tt_json_events *events, struct tt_json_event *event)
{
    struct tt_json *json = events->json;
    tt_json_seek(json, json->pin);
    json->lenient = true;
    tt_json_event_parse(events, event);
    return json->status == TT_JSON_OK && event->phase && !swallows_neighbours(json, event->offset);
}

static bool is_event(const struct tt_json_event *event)
{
    return (event->phase || event->stack_frame.present) && (event->ts != TT_NONE || event->name);
}

/* Moves to the next object that parses as an event. False if there is none. */
static bool find_next_event(struct tt_json_events *events, int64_t after)
{
    struct tt_json *json = events->json;
    for (;;) {
        tt_json_seek(json, after + 1);
        json->pin = TT_NONE;
        if (!tt_json_find_byte(json, '{'))
            return false;
        after = json->pin = tt_json_offset(json);
        struct tt_json_event event;
        json->lenient = false;
        tt_json_event_parse(events, &event);
        if (json->status == TT_JSON_OK ? is_event(&event) : parse_leniently(events, &event)) {
            tt_json_seek(json, after);
            return true;
        }
        if (json->status == TT_JSON_NO_MEMORY)
            return false;
    }
}

static void give_up_on_event(struct tt_json_events *events, int64_t offset, bool cut,
                             const char *problem)
{
    bool more = find_next_event(events, offset);
    if (more || !cut)
        tt_builder_warn_broken(events->builder, offset,
                               cut ? "a string or bracket never closes" : problem);
    else if (events->json->status == TT_JSON_OK)
        events->json->status = TT_JSON_CUT;
}

static void take_event(struct tt_json_events *events, tt_json_event_fn *add)
{
    struct tt_json *json = events->json;
    struct tt_builder *builder = events->builder;
    json->pin = tt_json_offset(json);
    json->mended = false;
    bool is_object = tt_json_peek(json) == '{';
    struct tt_json_event event;
    tt_json_event_parse(events, &event);

    enum tt_json_status status = json->status;
    const char *problem = is_object ? json->problem : "expected an event";
    if (is_object && (status == TT_JSON_OK || parse_leniently(events, &event))) {
        add(events, &event);
        if (json->mended)
            tt_warn(&builder->trace->warnings, TT_WARN_MENDED_EVENTS, 1, "%s: byte %" PRId64,
                    builder->path, event.offset);
    } else if (status == TT_JSON_OK) {
        tt_builder_warn_broken(builder, event.offset, problem);
    } else {
        give_up_on_event(events, event.offset, status == TT_JSON_CUT, problem);
    }
    json->lenient = false;
    json->pin = TT_NONE;
}

bool tt_json_event_list(struct tt_json_events *events, tt_json_event_fn *add)
{
    struct tt_json *json = events->json;
    json->first = false;
    for (int next;
         (next = tt_json_peek(json)) != TT_JSON_END && !events->builder->trace->out_of_memory;) {
        if (next != ',' && next != ']') {
            take_event(events, add);
            continue;
        }
        json->at++;
        if (next == ']')
            return true;
    }
    return false;
}
