/* The levels above a span: requests hold resources, which hold scopes. */
#include "read/otlp/otlp.h"

#include <inttypes.h>

#include "model/spans.h"
#include "read/otlp/attributes.h"
#include "read/otlp/span.h"

/* The Collector's file exporter mixes spans with metrics and logs, a request a line. */
bool tt_otlp_sniff(struct tt_str head)
{
    struct tt_json json = tt_json_from_memory(head);
    struct tt_str key;
    bool found = tt_json_peek(&json) == '{' && tt_json_enter(&json, '{') &&
                 tt_json_next_key(&json, &key) &&
                 tt_str_matches(key, "resourceSpans,resourceMetrics,resourceLogs");
    tt_json_release(&json);
    return found;
}

static uint32_t parse_scope_name(struct tt_otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    uint32_t name = 0;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "name"))
            name = tt_trace_intern(reader->builder->trace, tt_json_parse_value(json).text);
        else
            tt_json_skip(json);
    }
    return name;
}

static void name_scope(struct tt_otlp_reader *reader, size_t first_span, uint32_t name)
{
    struct tt_trace *trace = reader->builder->trace;
    struct tt_arg arg = {.key = tt_trace_intern(trace, tt_str_of("otel.scope.name")),
                         .type = TT_ARG_STRING,
                         .string = name};
    for (size_t i = first_span; i < reader->held.count; i++) {
        const struct tt_event *event = &reader->held.items[i].event;
        if (event->type != TT_SLICE || !event->detail)
            continue;
        struct tt_arg_list scope = {0};
        tt_args_append(trace, &scope, arg);
        trace->details.items[event->detail].args =
            tt_args_merge(trace, tt_event_args(trace, event), scope.first);
    }
}

static void parse_scope(struct tt_otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    size_t first_span = reader->held.count;
    uint32_t name = 0;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "scope") || tt_str_is(key, "instrumentationLibrary"))
            name = parse_scope_name(reader);
        else if (tt_str_is(key, "spans"))
            for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
                tt_otlp_parse_span(reader);
        else
            tt_json_skip(json);
    }
    if (name && reader->builder->needs.args)
        name_scope(reader, first_span, name);
}

static void hand_over(struct tt_otlp_reader *reader, uint32_t service)
{
    struct tt_builder *builder = reader->builder;
    if (!service)
        service = tt_trace_intern(builder->trace, tt_str_of("unknown_service"));
    uint32_t process =
        tt_builder_process(builder, (struct tt_os_id){.number = TT_NONE, .label = service});
    for (size_t i = 0; i < reader->held.count; i++) {
        reader->held.items[i].process = process;
        tt_builder_add_span(builder, &reader->held.items[i]);
    }
    reader->held.count = 0;
}

static void parse_resource(struct tt_otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    uint32_t service = 0;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "resource"))
            service = tt_otlp_parse_service(json, reader->builder->trace);
        else if (tt_str_is(key, "scopeSpans") || tt_str_is(key, "instrumentationLibrarySpans"))
            for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
                parse_scope(reader);
        else
            tt_json_skip(json);
    }
    if (reader->held.count)
        hand_over(reader, service);
}

static void parse_request(struct tt_otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "resourceSpans")) {
            reader->has_span_list = true;
            for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
                parse_resource(reader);
        } else {
            tt_note(&reader->builder->trace->warnings, TT_NOTE_NOT_READ, 1);
            tt_json_skip(json);
        }
    }
}

/* Goes on at the next line that starts with a brace. False if there is none. */
static bool find_next_request(struct tt_json *json)
{
    tt_json_seek(json, tt_json_offset(json));
    while (tt_json_find_byte(json, '\n')) {
        int64_t line = tt_json_offset(json) + 1;
        if (tt_json_peek(json) == '{' && tt_json_offset(json) == line)
            return true;
    }
    return false;
}

struct fault {
    int64_t offset;
    const char *cause; /* NULL if there is none */
};

/* Returns the first fault in the JSON itself. */
static struct fault parse_requests(struct tt_otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    struct fault first = {0};
    for (int next;
         (next = tt_json_peek(json)) != TT_JSON_END && !reader->builder->trace->out_of_memory;) {
        if (next == '{')
            parse_request(reader);
        if (next == '{' && json->status != TT_JSON_BROKEN)
            continue;
        struct fault fault = {tt_json_offset(json), next == '{' ? json->problem : "expected '{'"};
        first = first.cause ? first : fault;
        tt_warn(&reader->builder->trace->warnings, TT_WARN_BROKEN_EVENTS, 1,
                "%s: byte %" PRId64 ": %s, so the rest of that export request is lost",
                reader->builder->path, fault.offset, fault.cause);
        if (!find_next_request(json))
            break;
    }
    return first;
}

const char *tt_otlp_read(struct tt_builder *builder, struct tt_input *in)
{
    struct tt_otlp_reader reader = {.builder = builder,
                                    .json = tt_json_from_input(in),
                                    .keeps_args = builder->needs.args || builder->needs.requests};
    size_t earlier_spans = builder->trace->spans.count;
    struct fault fault = parse_requests(&reader);
    bool is_empty = builder->trace->spans.count == earlier_spans;
    bool is_cut = reader.json.status == TT_JSON_CUT || in->cut_short;

    if (builder->trace->out_of_memory || reader.json.status == TT_JSON_NO_MEMORY)
        tt_fail_memory(in->err);
    else if (is_empty && fault.cause)
        tt_fail_input(in->err, in->name, fault.offset, "invalid JSON: %s", fault.cause);
    else if (is_empty && is_cut)
        tt_fail_input(in->err, in->name, tt_input_offset(in, in->end),
                      "the JSON is cut short before its first whole span");
    else if (!reader.has_span_list)
        tt_fail_unsupported(in->err, in->name,
                            "OpenTelemetry metrics or logs, which are not read; export traces");
    else if (is_cut)
        tt_builder_warn_cut(builder, tt_input_offset(in, in->end));

    free(reader.held.items);
    tt_json_release(&reader.json);
    return in->err->code == TT_OK ? "otlp-json" : NULL;
}
