/* OTLP in JSON: export requests, bare or as Tempo and Jaeger return them. */
#include "read/reader.h"

#include <inttypes.h>

#include "io/base64.h"
#include "read/otlp/json_attributes.h"
#include "read/otlp/span_builder.h"
#include "json/parser.h"

struct otlp_reader {
    struct otlp_spans spans;
    struct tt_builder *builder;
    struct tt_json json;
    bool has_span_list;
};

/* Tempo's first API says "batches". */
static bool is_span_list(struct tt_str key)
{
    return tt_str_is(key, "resourceSpans") || tt_str_is(key, "batches");
}

static bool is_scope_list(struct tt_str key)
{
    return tt_str_is(key, "scopeSpans") || tt_str_is(key, "instrumentationLibrarySpans");
}

/* The members in which Tempo's second API and Jaeger's third put a request. */
static bool is_envelope(struct tt_str key)
{
    return tt_str_is(key, "trace") || tt_str_is(key, "result");
}

/* Other JSON may have "batches" too. */
static bool starts_with_resource(struct tt_json *json)
{
    struct tt_str key;
    return tt_json_enter(json, '[') && tt_json_next_item(json) && tt_json_enter(json, '{') &&
           tt_json_next_key(json, &key) && (tt_str_is(key, "resource") || is_scope_list(key));
}

enum verdict { UNDECIDED, IS_OTLP, IS_OTHER };

/* The Collector's file exporter mixes spans with metrics and logs, a request a line. */
static enum verdict sniff_request(struct tt_json *json, bool is_in_envelope)
{
    enum verdict verdict = UNDECIDED;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{');
         object && verdict == UNDECIDED && tt_json_next_key(json, &key);) {
        if (tt_str_matches(key, "resourceSpans,resourceMetrics,resourceLogs"))
            verdict = IS_OTLP;
        else if (is_span_list(key))
            verdict = starts_with_resource(json) ? IS_OTLP : IS_OTHER;
        else if (tt_str_matches(key, "traceEvents,ph,nodes"))
            verdict = IS_OTHER;
        else if (is_envelope(key) && !is_in_envelope)
            verdict = sniff_request(json, true);
        else
            tt_json_skip(json);
    }
    return verdict;
}

/* A request with nothing to export is "{}", and any may have members that are unknown. */
bool tt_otlp_json_sniff(struct tt_str head)
{
    struct tt_json json = tt_json_from_memory(head);
    enum verdict verdict = UNDECIDED;
    bool is_list = tt_json_peek(&json) == '[' && tt_json_enter(&json, '[');
    while (verdict == UNDECIDED && (!is_list || tt_json_next_item(&json)) &&
           tt_json_peek(&json) == '{')
        verdict = sniff_request(&json, false);
    tt_json_release(&json);
    return verdict == IS_OTLP;
}

/* In protobuf's JSON, null stands for any field that is not set. */
static struct tt_str parse_text(struct tt_json *json)
{
    struct tt_json_value value = tt_json_parse_value(json);
    return value.type == TT_JSON_WORD && tt_str_is(value.text, "null") ? tt_str_of("") : value.text;
}

/* OTLP asks for an enum's number, but protobuf's own JSON printers write its name. */
static uint64_t parse_enum(struct tt_json *json, const char *names)
{
    struct tt_str text = tt_json_parse_value(json).text, rest = tt_str_of(names);
    uint64_t number = 0;
    if (tt_parse_unsigned(text, &number))
        return number;
    number = 0;
    for (struct tt_str name; tt_str_split(&rest, ',', &name); number++)
        if (tt_str_equal(text, name))
            return number;
    return 0;
}

/* Ids are hex, but those same printers write base64, in which 8 or 16 bytes end in padding. */
static void parse_id(struct otlp_reader *reader, struct otlp_draft *draft, enum otlp_id which)
{
    struct tt_str text = parse_text(&reader->json);
    char bytes[32];
    struct tt_output decoded = tt_output_through(TT_TO_MEMORY, bytes, sizeof bytes);
    if (text.len && text.len < sizeof bytes && text.ptr[text.len - 1] == '=' &&
        tt_write_base64_decoded(&decoded, text))
        text = otlp_hex(&reader->spans, tt_output_text(&decoded));
    otlp_set_id(&reader->spans, draft, which, text);
}

static void parse_status(struct otlp_reader *reader, struct otlp_draft *draft)
{
    static const char codes[] = "STATUS_CODE_UNSET,STATUS_CODE_OK,STATUS_CODE_ERROR";
    struct tt_json *json = &reader->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "code"))
            otlp_set_status_code(&reader->spans, draft, parse_enum(json, codes));
        else if (tt_str_is(key, "message"))
            otlp_set_status_message(&reader->spans, draft, parse_text(json));
        else
            tt_json_skip(json);
    }
}

/* Spans and their events share these members. */
static void parse_common_member(struct otlp_reader *reader, struct otlp_draft *draft,
                                struct tt_str key)
{
    struct tt_trace *trace = reader->builder->trace;
    if (tt_str_is(key, "name"))
        draft->name = tt_trace_intern(trace, parse_text(&reader->json));
    else if (reader->spans.keeps_attributes && tt_str_is(key, "attributes"))
        tt_otlp_parse_attributes(&reader->json, trace, &draft->args, 1);
    else
        tt_json_skip(&reader->json);
}

static void parse_event(struct otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    struct otlp_draft draft = {.offset = tt_json_offset(json)};
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "timeUnixNano"))
            draft.start = tt_json_parse_integer(json);
        else
            parse_common_member(reader, &draft, key);
    }
    if (json->status == TT_JSON_OK)
        otlp_add_event(&reader->spans, &draft);
}

static void parse_member(struct otlp_reader *reader, struct otlp_draft *draft, struct tt_str key)
{
    static const char kinds[] = "SPAN_KIND_UNSPECIFIED,SPAN_KIND_INTERNAL,SPAN_KIND_SERVER,"
                                "SPAN_KIND_CLIENT,SPAN_KIND_PRODUCER,SPAN_KIND_CONSUMER";
    struct tt_json *json = &reader->json;
    if (tt_str_is(key, "traceId"))
        parse_id(reader, draft, OTLP_TRACE_ID);
    else if (tt_str_is(key, "spanId"))
        parse_id(reader, draft, OTLP_SPAN_ID);
    else if (tt_str_is(key, "parentSpanId"))
        parse_id(reader, draft, OTLP_PARENT_ID);
    else if (tt_str_is(key, "kind"))
        draft->kind = parse_enum(json, kinds);
    else if (tt_str_is(key, "startTimeUnixNano"))
        draft->start = tt_json_parse_integer(json);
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

static void parse_span(struct otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    struct otlp_draft draft = {.offset = tt_json_offset(json)};
    size_t place = otlp_begin_span(&reader->spans);
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);)
        parse_member(reader, &draft, key);
    if (json->status == TT_JSON_OK)
        otlp_end_span(&reader->spans, place, &draft);
    else
        otlp_drop_span(&reader->spans, place);
}

static uint32_t parse_scope_name(struct otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    uint32_t name = 0;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "name"))
            name = tt_trace_intern(reader->builder->trace, parse_text(json));
        else
            tt_json_skip(json);
    }
    return name;
}

static void parse_scope(struct otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    size_t first = reader->spans.held.count;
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
    otlp_end_scope(&reader->spans, first, name);
}

static void parse_resource(struct otlp_reader *reader)
{
    struct tt_json *json = &reader->json;
    uint32_t service = 0;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "resource"))
            service = tt_otlp_parse_service(json, reader->builder->trace);
        else if (is_scope_list(key))
            for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
                parse_scope(reader);
        else
            tt_json_skip(json);
    }
    otlp_end_resource(&reader->spans, service);
}

/* Tempo returns only a part of a trace that passes its limit on size. */
static void parse_tempo_status(struct otlp_reader *reader)
{
    if (tt_str_is(tt_json_parse_value(&reader->json).text, "PARTIAL"))
        tt_warn(&reader->builder->trace->warnings, TT_WARN_CUT_SHORT, 1,
                "%s: Tempo marked the trace as partial", reader->builder->path);
}

static void parse_request(struct otlp_reader *reader, bool is_in_envelope)
{
    struct tt_json *json = &reader->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (is_span_list(key)) {
            reader->has_span_list = true;
            for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
                parse_resource(reader);
        } else if (is_envelope(key) && !is_in_envelope) {
            parse_request(reader, true);
        } else if (tt_str_is(key, "status")) {
            parse_tempo_status(reader);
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
        bool is_known = next == '{' || next == '[';
        if (next == '{')
            parse_request(reader, false);
        else if (next == '[') /* as `jq -s` joins requests */
            for (tt_json_enter(json, '['); tt_json_next_item(json);)
                parse_request(reader, false);
        if (is_known && json->status != TT_JSON_BROKEN)
            continue;
        struct fault fault = {tt_json_offset(json), is_known ? json->problem : "expected '{'"};
        first = first.cause ? first : fault;
        tt_warn(&reader->builder->trace->warnings, TT_WARN_BROKEN_EVENTS, 1,
                "%s: byte %" PRId64 ": %s, so the rest of that export request is lost",
                reader->builder->path, fault.offset, fault.cause);
        if (!find_next_request(json))
            break;
    }
    return first;
}

const char *tt_otlp_json_read(struct tt_builder *builder, struct tt_input *in)
{
    struct otlp_reader reader = {otlp_spans_of(builder), builder, tt_json_from_input(in)};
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
        tt_fail_unsupported(in->err, in->name, OTLP_NO_TRACES);
    else if (is_cut)
        tt_builder_warn_cut(builder, tt_input_offset(in, in->end));

    otlp_spans_release(&reader.spans);
    tt_json_release(&reader.json);
    return in->err->code == TT_OK ? "otlp-json" : NULL;
}
