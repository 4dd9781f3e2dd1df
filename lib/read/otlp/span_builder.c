#include "read/otlp/span_builder.h"

enum { STATUS_UNSET, STATUS_OK, STATUS_ERROR };

/* In the order of OTLP's numbers, which start with one for "unspecified". */
static const struct {
    const char *category;
    enum tt_span_kind kind;
} kinds[] = {
    {"span.internal", TT_SPAN_INTERNAL}, {"span.internal", TT_SPAN_INTERNAL},
    {"span.server", TT_SPAN_SERVER},     {"span.client", TT_SPAN_CLIENT},
    {"span.producer", TT_SPAN_INTERNAL}, {"span.consumer", TT_SPAN_INTERNAL},
};

struct otlp_spans otlp_spans_of(struct tt_builder *builder)
{
    return (struct otlp_spans){builder, builder->needs.args || builder->needs.requests,
                               .hex.descriptor = TT_TO_MEMORY};
}

void otlp_spans_release(struct otlp_spans *spans)
{
    free(spans->held.items);
    tt_output_release(&spans->hex);
}

struct tt_str otlp_hex(struct otlp_spans *spans, struct tt_str bytes)
{
    char *digits = tt_output_room(&spans->hex, 2 * bytes.len);
    if (!tt_trace_allocated(spans->builder->trace, digits != NULL))
        return (struct tt_str){0};
    for (size_t i = 0; i < bytes.len; i++) {
        digits[2 * i] = "0123456789abcdef"[(uint8_t)bytes.ptr[i] >> 4];
        digits[2 * i + 1] = "0123456789abcdef"[(uint8_t)bytes.ptr[i] & 15];
    }
    return (struct tt_str){digits, 2 * bytes.len};
}

static void keep_text(struct otlp_spans *spans, struct otlp_draft *draft, const char *key,
                      struct tt_str text)
{
    struct tt_trace *trace = spans->builder->trace;
    if (spans->builder->needs.args && text.len)
        tt_args_append(trace, &draft->args,
                       (struct tt_arg){.key = tt_trace_intern(trace, tt_str_of(key)),
                                       .type = TT_ARG_STRING,
                                       .string = tt_trace_intern(trace, text)});
}

static uint64_t id_of(struct tt_trace *trace, struct tt_str text)
{
    uint64_t id = 0;
    return !text.len || tt_parse_hex(text, &id) ? id : ~(uint64_t)tt_trace_intern(trace, text);
}

void otlp_set_id(struct otlp_spans *spans, struct otlp_draft *draft, enum otlp_id which,
                 struct tt_str text)
{
    static const char *const keys[] = {"trace_id", "span_id", "parent_span_id"};
    struct tt_trace *trace = spans->builder->trace;
    keep_text(spans, draft, keys[which], text);
    if (which == OTLP_TRACE_ID) {
        struct tt_str high = {text.ptr, text.len / 2};
        draft->span.trace_id[0] = id_of(trace, high);
        draft->span.trace_id[1] = id_of(trace, tt_str_after(text, high.len));
    } else if (which == OTLP_SPAN_ID) {
        draft->span.id = id_of(trace, text);
    } else {
        draft->span.parent_id = id_of(trace, text);
    }
}

void otlp_set_status_code(struct otlp_spans *spans, struct otlp_draft *draft, uint64_t code)
{
    draft->span.failed = code == STATUS_ERROR;
    if (code == STATUS_OK || code == STATUS_ERROR)
        keep_text(spans, draft, "otel.status_code", tt_str_of(code == STATUS_OK ? "OK" : "ERROR"));
}

void otlp_set_status_message(struct otlp_spans *spans, struct otlp_draft *draft,
                             struct tt_str message)
{
    keep_text(spans, draft, "otel.status_description", message);
}

static struct tt_event event_of(struct tt_builder *builder, const struct otlp_draft *draft,
                                enum tt_event_type type, const char *category)
{
    uint32_t category_id = tt_trace_intern(builder->trace, tt_str_of(category));
    return (struct tt_event){
        .ts = draft->start,
        .dur = type == TT_SLICE ? draft->end - draft->start : 0,
        .frame = tt_builder_event_frame(builder, draft->name, category_id),
        .detail =
            tt_builder_detail(builder, (struct tt_detail){draft->args.first, 0, TT_NONE, TT_NONE}),
        .type = (uint8_t)type,
    };
}

size_t otlp_begin_span(struct otlp_spans *spans)
{
    size_t place = spans->held.count;
    tt_trace_allocated(spans->builder->trace, TT_EXTEND(&spans->held, place + 1));
    return place;
}

void otlp_add_event(struct otlp_spans *spans, struct otlp_draft *draft)
{
    if (draft->start <= 0) {
        tt_builder_warn_broken(spans->builder, draft->offset,
                               "a span's event has no valid \"timeUnixNano\"");
        return;
    }
    draft->span.event = event_of(spans->builder, draft, TT_INSTANT, "span.event");
    tt_trace_allocated(spans->builder->trace, TT_PUSH(&spans->held, draft->span));
}

static const char *fault_of(const struct otlp_draft *draft)
{
    if (draft->start <= 0)
        return "a span has no valid \"startTimeUnixNano\"";
    if (draft->end <= 0)
        return "a span has no valid \"endTimeUnixNano\"";
    return draft->end < draft->start ? "a span ends before it starts" : NULL;
}

void otlp_end_span(struct otlp_spans *spans, size_t place, struct otlp_draft *draft)
{
    const char *fault = fault_of(draft);
    if (fault)
        tt_builder_warn_broken(spans->builder, draft->offset, fault);
    if (fault || spans->builder->trace->out_of_memory) {
        otlp_drop_span(spans, place);
        return;
    }
    size_t row = draft->kind < TT_COUNT(kinds) ? (size_t)draft->kind : 0;
    draft->span.event = event_of(spans->builder, draft, TT_SLICE, kinds[row].category);
    draft->span.kind = (uint8_t)kinds[row].kind;
    spans->held.items[place] = draft->span;
}

void otlp_drop_span(struct otlp_spans *spans, size_t place)
{
    spans->held.count = place;
}

void otlp_end_scope(struct otlp_spans *spans, size_t first, uint32_t name)
{
    struct tt_trace *trace = spans->builder->trace;
    if (!name || !spans->builder->needs.args)
        return;
    struct tt_arg arg = {.key = tt_trace_intern(trace, tt_str_of("otel.scope.name")),
                         .type = TT_ARG_STRING,
                         .string = name};
    for (size_t i = first; i < spans->held.count; i++) {
        const struct tt_event *event = &spans->held.items[i].event;
        if (event->type != TT_SLICE || !event->detail)
            continue;
        struct tt_arg_list scope = {0};
        tt_args_append(trace, &scope, arg);
        trace->details.items[event->detail].args =
            tt_args_merge(trace, tt_event_args(trace, event), scope.first);
    }
}

void otlp_end_resource(struct otlp_spans *spans, uint32_t service)
{
    struct tt_builder *builder = spans->builder;
    if (!spans->held.count)
        return;
    if (!service)
        service = tt_trace_intern(builder->trace, tt_str_of("unknown_service"));
    uint32_t process =
        tt_builder_process(builder, (struct tt_os_id){.number = TT_NONE, .label = service});
    for (size_t i = 0; i < spans->held.count; i++) {
        spans->held.items[i].process = process;
        tt_builder_add_span(builder, &spans->held.items[i]);
    }
    spans->held.count = 0;
}

uint32_t otlp_service_name(const struct tt_trace *trace, struct tt_arg attribute,
                           uint32_t otherwise)
{
    bool is_name = attribute.type == TT_ARG_STRING &&
                   tt_str_is(tt_trace_text(trace, attribute.key), "service.name");
    return is_name ? attribute.string : otherwise;
}
