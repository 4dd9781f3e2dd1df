#include "read/otlp/span.h"

#include "read/otlp/attributes.h"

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

static void keep_text(struct tt_otlp_reader *reader, struct draft *draft, const char *key,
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

static struct tt_str parse_id(struct tt_otlp_reader *reader, struct draft *draft, const char *key)
{
    struct tt_json_value value = tt_json_parse_value(&reader->json);
    struct tt_str text = tt_str_is(value.text, "null") ? (struct tt_str){0} : value.text;
    keep_text(reader, draft, key, text);
    return text;
}

static void parse_trace_id(struct tt_otlp_reader *reader, struct draft *draft)
{
    struct tt_str text = parse_id(reader, draft, "trace_id");
    struct tt_str high = {text.ptr, text.len / 2};
    draft->span.trace_id[0] = id_of(reader->builder->trace, high);
    draft->span.trace_id[1] = id_of(reader->builder->trace, tt_str_after(text, high.len));
}

static void parse_status(struct tt_otlp_reader *reader, struct draft *draft)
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
static void parse_common_member(struct tt_otlp_reader *reader, struct draft *draft,
                                struct tt_str key)
{
    struct tt_trace *trace = reader->builder->trace;
    if (tt_str_is(key, "name"))
        draft->name = tt_trace_intern(trace, tt_json_parse_value(&reader->json).text);
    else if (reader->keeps_args && tt_str_is(key, "attributes"))
        tt_otlp_parse_attributes(&reader->json, trace, &draft->args, 1);
    else
        tt_json_skip(&reader->json);
}

static void parse_event(struct tt_otlp_reader *reader)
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

static void parse_member(struct tt_otlp_reader *reader, struct draft *draft, struct tt_str key)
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

void tt_otlp_parse_span(struct tt_otlp_reader *reader)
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
