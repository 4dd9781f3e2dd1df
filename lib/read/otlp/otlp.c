/* Requests hold resources, which hold scopes, which hold spans with their events. */
#include "read/reader.h"

#include <inttypes.h>

#include "model/builder.h"
#include "read/otlp/attributes.h"
#include "json/parser.h"

struct otlp_reader {
    struct tt_builder *builder;
    struct tt_json json;
    bool keeps_args, has_span_list;
    /* The current resource's spans wait here, since its name may come after them. */
    TT_VECTOR(struct tt_linked_span) held;
};

enum { STATUS_UNSET, STATUS_OK, STATUS_ERROR };

struct draft {
    struct tt_linked_span span;
    struct tt_arg_list args;
    int64_t end;
    uint32_t name;
    size_t kind; /* a row of `kinds` */
};

/* In the order of OTLP's numbers. */
static const struct {
    const char *word, *category;
    enum tt_span_kind kind;
} kinds[] = {
    {"SPAN_KIND_UNSPECIFIED", "span.internal", TT_SPAN_INTERNAL},
    {"SPAN_KIND_INTERNAL", "span.internal", TT_SPAN_INTERNAL},
    {"SPAN_KIND_SERVER", "span.server", TT_SPAN_SERVER},
    {"SPAN_KIND_CLIENT", "span.client", TT_SPAN_CLIENT},
    {"SPAN_KIND_PRODUCER", "span.producer", TT_SPAN_INTERNAL},
    {"SPAN_KIND_CONSUMER", "span.consumer", TT_SPAN_INTERNAL},
};

/* OTLP asks for an enum's number, but protobuf's own JSON printers write its name. */
static bool is_enum(struct tt_str text, size_t number, const char *word)
{
    return text.len == 1 ? (size_t)(text.ptr[0] - '0') == number : tt_str_is(text, word);
}

static size_t parse_kind(struct tt_json *json)
{
    struct tt_str text = tt_json_parse_value(json).text;
    for (size_t i = 0; i < TT_COUNT(kinds); i++)
        if (is_enum(text, i, kinds[i].word))
            return i;
    return 0;
}

static void keep_text(struct otlp_reader *reader, struct draft *draft, const char *key,
                      struct tt_str text)
{
    struct tt_trace *trace = reader->builder->trace;
    if (reader->builder->needs.args && text.len)
        tt_args_append(trace, &draft->args,
                       (struct tt_arg){.key = tt_trace_intern(trace, tt_str_of(key)),
                                       .type = TT_ARG_STRING,
                                       .string = tt_trace_intern(trace, text)});
}

/* Ids are hex, but those same printers write base64. Any text serves, so long as it is told apart.
 */
static uint64_t id_of(struct tt_trace *trace, struct tt_str text)
{
    uint64_t id = 0;
    return !text.len || tt_parse_hex(text, &id) ? id : ~(uint64_t)tt_trace_intern(trace, text);
}

static struct tt_str parse_id(struct otlp_reader *reader, struct draft *draft, const char *key)
{
    struct tt_json_value value = tt_json_parse_value(&reader->json);
    struct tt_str text = tt_str_is(value.text, "null") ? (struct tt_str){0} : value.text;
    keep_text(reader, draft, key, text);
    return text;
}

static void parse_trace_id(struct otlp_reader *reader, struct draft *draft)
{
    struct tt_str text = parse_id(reader, draft, "trace_id");
    struct tt_str high = {text.ptr, text.len / 2};
    draft->span.trace_id[0] = id_of(reader->builder->trace, high);
    draft->span.trace_id[1] = id_of(reader->builder->trace, tt_str_after(text, high.len));
}

static void parse_status(struct otlp_reader *reader, struct draft *draft)
{
    struct tt_json *json = &reader->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        bool is_code = tt_str_is(key, "code"), is_message = tt_str_is(key, "message");
        struct tt_str text = tt_json_parse_value(json).text;
        if (is_message) {
            keep_text(reader, draft, "otel.status_description", text);
        } else if (is_code && is_enum(text, STATUS_OK, "STATUS_CODE_OK")) {
            keep_text(reader, draft, "otel.status_code", tt_str_of("OK"));
        } else if (is_code && is_enum(text, STATUS_ERROR, "STATUS_CODE_ERROR")) {
            keep_text(reader, draft, "otel.status_code", tt_str_of("ERROR"));
            draft->span.failed = true;
        }
    }
}

static void finish_event(struct tt_builder *builder, struct draft *draft, const char *category)
{
    struct tt_detail detail = {draft->args.first, 0, TT_NONE, TT_NONE};
    draft->span.event.detail = tt_builder_detail(builder, detail);
    draft->span.event.frame = tt_builder_event_frame(
        builder, draft->name, tt_trace_intern(builder->trace, tt_str_of(category)));
}

/* Spans and their events share these members. */
static void parse_common_member(struct otlp_reader *reader, struct draft *draft, struct tt_str key)
{
    struct tt_trace *trace = reader->builder->trace;
    if (tt_str_is(key, "name"))
        draft->name = tt_trace_intern(trace, tt_json_parse_value(&reader->json).text);
    else if (reader->keeps_args && tt_str_is(key, "attributes"))
        tt_otlp_parse_attributes(&reader->json, trace, &draft->args, 1);
    else
        tt_json_skip(&reader->json);
}

static void parse_event(struct otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    int64_t offset = tt_json_offset(json);
    struct draft draft = {.span.event.type = TT_INSTANT};
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "timeUnixNano"))
            draft.span.event.ts = tt_json_parse_integer(json);
        else
            parse_common_member(reader, &draft, key);
    }
    if (json->status != TT_JSON_OK)
        return;
    if (draft.span.event.ts <= 0) {
        tt_builder_warn_broken(reader->builder, offset,
                               "a span's event has no valid \"timeUnixNano\"");
        return;
    }
    finish_event(reader->builder, &draft, "span.event");
    tt_trace_allocated(reader->builder->trace, TT_PUSH(&reader->held, draft.span));
}

static void parse_member(struct otlp_reader *reader, struct draft *draft, struct tt_str key)
{
    struct tt_json *json = &reader->json;
    struct tt_trace *trace = reader->builder->trace;
    if (tt_str_is(key, "traceId"))
        parse_trace_id(reader, draft);
    else if (tt_str_is(key, "spanId"))
        draft->span.id = id_of(trace, parse_id(reader, draft, "span_id"));
    else if (tt_str_is(key, "parentSpanId"))
        draft->span.parent_id = id_of(trace, parse_id(reader, draft, "parent_span_id"));
    else if (tt_str_is(key, "kind"))
        draft->kind = parse_kind(json);
    else if (tt_str_is(key, "startTimeUnixNano"))
        draft->span.event.ts = tt_json_parse_integer(json);
    else if (tt_str_is(key, "endTimeUnixNano"))
        draft->end = tt_json_parse_integer(json);
    else if (tt_str_is(key, "status"))
        parse_status(reader, draft);
    else if (tt_str_is(key, "events"))
        for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
            parse_event(reader);
    else
        parse_common_member(reader, draft, key);
}

/* In OTLP a time of 0 means that there is none. */
static const char *fault_of(const struct draft *draft)
{
    if (draft->span.event.ts <= 0)
        return "a span has no valid \"startTimeUnixNano\"";
    if (draft->end <= 0)
        return "a span has no valid \"endTimeUnixNano\"";
    return draft->end < draft->span.event.ts ? "a span ends before it starts" : NULL;
}

/* Parses the next value, and holds the span and then its events, unless it is broken. */
static void parse_span(struct otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    int64_t offset = tt_json_offset(json);
    size_t slot = reader->held.count;
    if (!tt_trace_allocated(reader->builder->trace, TT_EXTEND(&reader->held, slot + 1))) {
        tt_json_skip(json);
        return;
    }
    struct draft draft = {.span.event.type = TT_SLICE};
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);)
        parse_member(reader, &draft, key);

    const char *fault = fault_of(&draft);
    if (fault && json->status == TT_JSON_OK)
        tt_builder_warn_broken(reader->builder, offset, fault);
    if (fault || json->status != TT_JSON_OK) {
        reader->held.count = slot;
        return;
    }
    draft.span.event.dur = draft.end - draft.span.event.ts;
    draft.span.kind = (uint8_t)kinds[draft.kind].kind;
    finish_event(reader->builder, &draft, kinds[draft.kind].category);
    reader->held.items[slot] = draft.span;
}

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

static uint32_t parse_scope_name(struct otlp_reader *reader)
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

static void name_scope(struct otlp_reader *reader, size_t first_span, uint32_t name)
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

static void parse_scope(struct otlp_reader *reader)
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
                parse_span(reader);
        else
            tt_json_skip(json);
    }
    if (name && reader->builder->needs.args)
        name_scope(reader, first_span, name);
}

static void hand_over(struct otlp_reader *reader, uint32_t service)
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

static void parse_resource(struct otlp_reader *reader)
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

static void parse_request(struct otlp_reader *reader)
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
static struct fault parse_requests(struct otlp_reader *reader)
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
    struct otlp_reader reader = {.builder = builder,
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
