#include "read/reader.h"

#include <inttypes.h>

#include "base/path.h"
#include "read/json/json_events.h"

/* The next value, as it is written. */
static uint32_t parse_source(struct tt_json *json, struct tt_trace *trace)
{
    int64_t pin = json->pin, start = tt_json_offset(json);
    json->pin = pin == TT_NONE ? start : pin;
    tt_json_skip(json);
    uint32_t text = json->status == TT_JSON_OK
                        ? tt_trace_intern(trace, tt_json_span(json, start, tt_json_offset(json)))
                        : 0;
    json->pin = pin;
    return text;
}

/* Parses the list of source maps that DevTools saves in a trace's metadata. */
static void parse_saved_maps(struct tt_json *json, struct tt_trace *trace)
{
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        struct tt_saved_map saved = {0};
        struct tt_str key;
        for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
            if (tt_str_is(key, "url"))
                saved.script_url = tt_trace_intern(trace, tt_json_parse_value(json).text);
            else if (tt_str_is(key, "sourceMapUrl"))
                saved.url = tt_trace_intern(trace, tt_json_parse_value(json).text);
            else if (tt_str_is(key, "sourceMap"))
                saved.text = parse_source(json, trace);
            else
                tt_json_skip(json);
        }
        if (saved.script_url && saved.text)
            tt_trace_allocated(trace, TT_PUSH(&trace->saved_maps, saved));
    }
}

/* The inspector's reply is {"result": {"profile": ...}}. */
enum { MOST_WRAPPERS = 3 };

struct document {
    struct tt_builder *builder;
    struct tt_json json;
    struct tt_json_events events;
    struct tt_v8_profile profile;
    bool has_event_list, is_one_event_a_line;
    const char *profile_format;
};

bool tt_json_sniff(struct tt_str head)
{
    struct tt_json json = tt_json_from_memory(head);
    int first = tt_json_peek(&json);
    return first == '{' || first == '[';
}

/* Keeps the plain values of DevTools' "metadata" and Chrome's "otherData". */
static void parse_settings(struct document *document)
{
    enum { LONGEST_VALUE = 200 };
    struct tt_json *json = &document->json;
    struct tt_trace *trace = document->builder->trace;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "sourceMaps")) {
            parse_saved_maps(json, trace);
            continue;
        }
        uint32_t name = tt_trace_intern(trace, key);
        struct tt_str value = tt_json_parse_value(json).text;
        if (value.len && value.len <= LONGEST_VALUE)
            tt_trace_set(trace, tt_trace_text(trace, name), value);
    }
}

static void parse_list(struct document *document, tt_json_event_fn *add)
{
    struct tt_json *json = &document->json;
    if (tt_json_enter(json, '[') && !tt_json_event_list(&document->events, add) &&
        json->status == TT_JSON_OK)
        json->status = TT_JSON_CUT;
}

/* A profile's samples are numbers, and a trace's are objects. */
static void parse_samples(struct document *document)
{
    struct tt_json *json = &document->json;
    json->pin = tt_json_offset(json);
    bool are_objects = tt_json_enter(json, '[') && tt_json_peek(json) == '{';
    tt_json_seek(json, json->pin);
    json->pin = TT_NONE;
    if (are_objects && document->profile.is_heap_profile)
        tt_json_skip(json);
    else if (are_objects)
        parse_list(document, tt_json_sample_add);
    else
        tt_v8_profile_parse_member(&document->profile, document->builder, json,
                                   tt_str_of("samples"));
}

static void parse_members(struct document *document, int wrappers);

/* The pin stays on the object's start for as long as it may turn out to be an event. */
static void parse_member(struct document *document, struct tt_str key, int wrappers)
{
    struct tt_json *json = &document->json;
    int64_t pin = json->pin;
    json->pin = TT_NONE;
    if (tt_str_is(key, "traceEvents")) {
        document->has_event_list |= tt_json_peek(json) == '[';
        parse_list(document, tt_json_event_add);
    } else if (tt_str_is(key, "stackFrames")) {
        tt_json_parse_stack_frames(&document->events);
    } else if (tt_str_is(key, "samples")) {
        parse_samples(document);
    } else if (tt_str_is(key, "metadata") || tt_str_is(key, "otherData")) {
        parse_settings(document);
    } else if (wrappers < MOST_WRAPPERS && (tt_str_is(key, "result") || tt_str_is(key, "params") ||
                                            tt_str_is(key, "profile"))) {
        if (tt_json_enter(json, '{'))
            parse_members(document, wrappers + 1);
    } else if (!tt_v8_profile_parse_member(&document->profile, document->builder, json, key)) {
        json->pin = pin;
        tt_json_skip(json);
    }
}

static void parse_members(struct document *document, int wrappers)
{
    struct tt_json *json = &document->json;
    for (struct tt_str key; tt_json_next_key(json, &key);) {
        if (json->pin != TT_NONE && tt_str_is(key, "ph")) {
            document->is_one_event_a_line = true;
            return;
        }
        parse_member(document, key, wrappers);
    }
}

/* Node calls its profiles CPU.DATE.TIME.PID.TID.SEQ.cpuprofile, and says who it is nowhere else. A
 * recording's manifest goes first. */
static uint32_t add_profiled_thread(struct tt_builder *builder)
{
    enum { PID = 3, TID, PARTS = 6 };
    struct tt_str name = tt_str_of(tt_base_name(builder->path)), rest = name, part;
    int64_t numbers[PARTS] = {0};
    bool is_nodes = tt_str_split(&rest, '.', &part) && tt_str_is(part, "CPU");
    for (int i = 1; i < PARTS; i++)
        is_nodes =
            is_nodes && tt_str_split(&rest, '.', &part) && tt_parse_integer(part, &numbers[i]);

    struct tt_os_id pid = {builder->file.pid}, tid = {builder->file.tid};
    if (is_nodes && pid.number == TT_NONE) {
        pid.number = numbers[PID];
        tid.number = numbers[TID];
        name = tt_str_of(tid.number ? "WorkerThread" : "JavaScriptMainThread");
    }
    tid.label = tt_trace_intern(builder->trace, name);
    return tt_builder_new_thread(builder, tt_builder_process(builder, pid), tid);
}

static void attach_profile(struct document *document)
{
    struct tt_v8_profile *profile = &document->profile;
    if (document->json.status != TT_JSON_OK && !profile->time_count)
        profile->id_count = 0; /* some samples cannot stand for all, but the hit counts can */
    bool is_timed = profile->time_count || profile->end.if_micros != TT_NONE;
    bool has_nodes = profile->graph.nodes.count || profile->has_node_list;
    if (!has_nodes || !(is_timed || profile->is_heap_profile))
        return;
    document->profile_format = profile->is_heap_profile ? "heapprofile" : "cpuprofile";
    if (profile->is_heap_profile)
        tt_v8_profile_attach_heap(profile, document->builder);
    else
        tt_v8_profile_attach(profile, document->builder, add_profiled_thread(document->builder),
                             TT_NONE);
    tt_v8_profile_release(profile);
}

static void parse_document(struct document *document)
{
    struct tt_json *json = &document->json;
    if (tt_json_peek(json) == '[') {
        json->at++;
        /* The format makes the closing bracket optional here. An empty list is a trace too. */
        document->has_event_list |= tt_json_peek(json) == ']';
        tt_json_event_list(&document->events, tt_json_event_add);
        return;
    }
    int64_t start = json->pin = tt_json_offset(json);
    tt_json_enter(json, '{');
    parse_members(document, 0);
    bool may_be_broken_event = json->status == TT_JSON_BROKEN && json->pin != TT_NONE;
    json->pin = TT_NONE;
    if (document->is_one_event_a_line || may_be_broken_event) {
        tt_json_seek(json, start);
        tt_json_event_list(&document->events, tt_json_event_add);
    }
    attach_profile(document);
}

/* Brackets in a string that was not escaped can seem to close the list, and the document with it.
 */
static bool resume_events(struct document *document)
{
    struct tt_json *json = &document->json;
    bool is_stuck = json->status == TT_JSON_BROKEN || tt_json_peek(json) != TT_JSON_END;
    if (!is_stuck || !document->events.count || document->builder->trace->out_of_memory)
        return false;
    if (tt_json_pass_garbage(&document->events, tt_json_offset(json),
                             "the JSON makes no sense here") &&
        tt_json_event_list(&document->events, tt_json_event_add) &&
        tt_json_peek(json) != TT_JSON_END)
        parse_members(document, 0);
    return true;
}

static const char *name_format(const struct document *document)
{
    if (document->has_event_list || document->events.count || document->events.samples.count)
        return "trace-event-json";
    return document->profile_format;
}

static void explain_refusal(const struct document *document, const struct tt_input *in)
{
    const struct tt_json *json = &document->json;
    if (json->status == TT_JSON_CUT)
        tt_fail_input(
            in->err, in->name, tt_json_offset(json),
            "the JSON is cut short before its first whole event, or before a profile's times");
    else if (json->status == TT_JSON_BROKEN)
        tt_fail_input(in->err, in->name, tt_json_offset(json), "invalid JSON: %s", json->problem);
    else
        tt_fail_unsupported(in->err, in->name,
                            "JSON, but no trace: expected \"traceEvents\", a list of events with "
                            "\"ph\", or a CPU profile with \"nodes\" and \"endTime\"");
}

static void warn_of_ending(struct document *document, const struct tt_input *in)
{
    struct tt_json *json = &document->json;
    if ((json->status == TT_JSON_CUT && !document->events.ended_in_garbage) || in->cut_short)
        tt_builder_warn_cut(document->builder, tt_input_offset(in, in->end));
    else if (json->status == TT_JSON_BROKEN)
        tt_warn(&document->builder->trace->warnings, TT_WARN_CUT_SHORT, 1,
                "%s: byte %" PRId64 ": %s", in->name, tt_json_offset(json), json->problem);
    else if (tt_json_peek(json) != TT_JSON_END)
        tt_builder_warn_broken(document->builder, tt_json_offset(json), "text follows the JSON");
}

const char *tt_json_read(struct tt_builder *builder, struct tt_input *in)
{
    struct document document = {.builder = builder, .json = tt_json_from_input(in)};
    struct tt_json_events *events = &document.events;
    *events = (struct tt_json_events){builder, &document.json, .profiles.builder = builder};
    tt_v8_profile_init(&document.profile);

    /* Several documents in a row are what `cat` makes of several files. */
    do {
        for (int next; ((next = tt_json_peek(&document.json)) == '{' || next == '[') &&
                       !builder->trace->out_of_memory;)
            parse_document(&document);
    } while (resume_events(&document));
    tt_json_samples_attach(events);
    tt_v8_collector_attach(&events->profiles);

    const char *format = name_format(&document);
    if (builder->trace->out_of_memory || document.json.status == TT_JSON_NO_MEMORY)
        tt_fail_memory(in->err);
    else if (format)
        warn_of_ending(&document, in);
    else
        explain_refusal(&document, in);

    tt_v8_profile_release(&document.profile);
    tt_v8_collector_release(&events->profiles);
    tt_call_graph_release(&events->stack_frames);
    free(events->samples.items);
    tt_json_release(&document.json);
    return in->err->code == TT_OK ? format : NULL;
}
