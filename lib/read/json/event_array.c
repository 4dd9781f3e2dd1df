#include <inttypes.h>

#include "read/json/json_events.h"

static void parse(struct tt_json_events *events, struct tt_json_event *event)
{
    struct tt_trace *trace = events->builder->trace;
    tt_json_event_parse(events->json, &trace->strings, event);
    tt_trace_allocated(trace, events->json->status != TT_JSON_NO_MEMORY);
}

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
    json->lenient = json->careful = true;
    parse(events, event);
    return json->status == TT_JSON_OK && event->phase && !swallows_neighbours(json, event->offset);
}

static bool is_event(const struct tt_json_event *event)
{
    return (event->phase || event->stack_frame.present) && (event->ts != TT_NONE || event->name);
}

/* Moves to the next object from `from` on that parses as an event. False if there is none. */
static bool find_next_event(struct tt_json_events *events, int64_t from)
{
    struct tt_json *json = events->json;
    for (bool found = false; json->status != TT_JSON_NO_MEMORY;) {
        tt_json_seek(json, from);
        json->pin = TT_NONE;
        json->lenient = false;
        if (found || !tt_json_find_byte(json, '{'))
            return found;
        json->pin = tt_json_offset(json);
        struct tt_json_event event;
        parse(events, &event);
        found = json->status == TT_JSON_OK ? is_event(&event) : parse_leniently(events, &event);
        from = json->pin + !found;
    }
    return false;
}

bool tt_json_pass_garbage(struct tt_json_events *events, int64_t offset, const char *problem)
{
    events->json->careful = true;
    tt_builder_warn_broken(events->builder, offset, problem);
    events->ended_in_garbage = !find_next_event(events, offset + 1);
    return !events->ended_in_garbage;
}

/* An event with a bracket or a quote missing runs to the end of the file too, as if it were cut. */
static void give_up_on_event(struct tt_json_events *events, int64_t offset, const char *problem)
{
    struct tt_json *json = events->json;
    if (json->status != TT_JSON_CUT)
        tt_json_pass_garbage(events, offset, problem);
    else if (find_next_event(events, offset + 1))
        tt_builder_warn_broken(events->builder, offset, problem);
    else if (json->status == TT_JSON_OK)
        json->status = TT_JSON_CUT;
}

/* Parsing an event's arguments may find more to repair. */
static void pass_on(struct tt_json_events *events, const struct tt_json_event *event,
                    tt_json_event_fn *add)
{
    add(events, event);
    if (events->json->repaired)
        tt_warn(&events->builder->trace->warnings, TT_WARN_REPAIRED_EVENTS, 1, "%s: byte %" PRId64,
                events->builder->path, event->offset);
}

static void parse_event(struct tt_json_events *events, tt_json_event_fn *add)
{
    struct tt_json *json = events->json;
    json->pin = tt_json_offset(json);
    json->repaired = false;
    struct tt_json_event event;
    parse(events, &event);

    const char *problem = json->status == TT_JSON_BROKEN ? json->problem : NULL;
    if (json->status == TT_JSON_OK || parse_leniently(events, &event)) {
        pass_on(events, &event, add);
    } else {
        give_up_on_event(events, event.offset,
                         problem ? problem : "a string or bracket never closes");
    }
    json->lenient = false;
    json->pin = TT_NONE;
}

static void adopt_id(struct tt_trace *trace, struct tt_preparsed_text *texts, struct tt_json_id *id)
{
    if (id->is_text)
        id->value = tt_trace_intern_preparsed(trace, &texts[id->value]);
}

static struct tt_json_event adopt_event(struct tt_trace *trace,
                                        const struct tt_preparsed_list *preparsed,
                                        const struct tt_json_preparsed_event *record)
{
    struct tt_json_event event = record->event;
    uint32_t *strings[] = {&event.name, &event.category, &event.pid.label, &event.tid.label};
    for (size_t i = 0; i < TT_COUNT(strings); i++)
        *strings[i] = tt_trace_intern_preparsed(trace, &preparsed->texts[*strings[i]]);
    adopt_id(trace, preparsed->texts, &event.id);
    adopt_id(trace, preparsed->texts, &event.bind_id);
    adopt_id(trace, preparsed->texts, &event.stack_frame);
    event.offset += preparsed->offset;
    event.args_from += preparsed->offset;
    event.args_to += preparsed->offset;
    return event;
}

/* Adds the events that come next, for as long as they are preparsed. */
static bool apply_preparsed_events(struct tt_json_events *events, tt_json_event_fn *add)
{
    struct tt_json *json = events->json;
    const char *start = json->at;
    for (const struct tt_json_preparsed_event *record;
         (record = tt_json_preparsed(json, TT_JSON_PREPARSED_EVENT));) {
        struct tt_json_event event =
            adopt_event(events->builder->trace, json->in->preparsed, record);
        json->at += record->header.length;
        json->repaired = false;
        pass_on(events, &event, add);
    }
    return json->at > start;
}

bool tt_json_event_list(struct tt_json_events *events, tt_json_event_fn *add)
{
    struct tt_json *json = events->json;
    json->first = false;
    for (int next;
         (next = tt_json_peek(json)) != TT_JSON_END && !events->builder->trace->out_of_memory;) {
        if (next == '{') {
            if (!apply_preparsed_events(events, add))
                parse_event(events, add);
        } else if (next == ',' || next == ']') {
            json->at++;
            if (next == ']')
                return true;
        } else {
            tt_json_pass_garbage(events, tt_json_offset(json), "expected an event");
        }
    }
    return false;
}
