/* OTLP in protobuf. Export requests that follow each other read as one list of resources. */
#include "read/otlp/span_builder.h"
#include "read/perfetto/wire.h"
#include "read/reader.h"

enum tag {
    REQUEST_RESOURCE_SPANS = TT_TAG(1, TT_BYTES),
    RESOURCE_SPANS_RESOURCE = TT_TAG(1, TT_BYTES),
    RESOURCE_SPANS_SCOPE_SPANS = TT_TAG(2, TT_BYTES),
    RESOURCE_ATTRIBUTE = TT_TAG(1, TT_BYTES),
    SCOPE_SPANS_SCOPE = TT_TAG(1, TT_BYTES),
    SCOPE_SPANS_SPAN = TT_TAG(2, TT_BYTES),
    SCOPE_NAME = TT_TAG(1, TT_BYTES),

    SPAN_TRACE_ID = TT_TAG(1, TT_BYTES),
    SPAN_ID = TT_TAG(2, TT_BYTES),
    SPAN_PARENT_ID = TT_TAG(4, TT_BYTES),
    SPAN_NAME = TT_TAG(5, TT_BYTES),
    SPAN_KIND = TT_TAG(6, TT_VARINT),
    SPAN_START = TT_TAG(7, TT_FIXED64),
    SPAN_END = TT_TAG(8, TT_FIXED64),
    SPAN_ATTRIBUTE = TT_TAG(9, TT_BYTES),
    SPAN_EVENT = TT_TAG(11, TT_BYTES),
    SPAN_STATUS = TT_TAG(15, TT_BYTES),
    EVENT_TIME = TT_TAG(1, TT_FIXED64),
    EVENT_NAME = TT_TAG(2, TT_BYTES),
    EVENT_ATTRIBUTE = TT_TAG(3, TT_BYTES),
    STATUS_MESSAGE = TT_TAG(2, TT_BYTES),
    STATUS_CODE = TT_TAG(3, TT_VARINT),

    ATTRIBUTE_KEY = TT_TAG(1, TT_BYTES),
    ATTRIBUTE_VALUE = TT_TAG(2, TT_BYTES),
    VALUE_STRING = TT_TAG(1, TT_BYTES),
    VALUE_BOOL = TT_TAG(2, TT_VARINT),
    VALUE_INTEGER = TT_TAG(3, TT_VARINT),
    VALUE_DOUBLE = TT_TAG(4, TT_FIXED64),
    VALUE_ARRAY = TT_TAG(5, TT_BYTES),
    VALUE_OBJECT = TT_TAG(6, TT_BYTES),
    VALUE_BYTES = TT_TAG(7, TT_BYTES),
    CONTAINER_MEMBER = TT_TAG(1, TT_BYTES),
};

/* The Collector's file exporter puts the length of each request before it, high byte first. */
enum { LENGTH_BYTES = 4 };

struct reader {
    struct otlp_spans spans;
    struct tt_trace *trace;
    struct tt_input *in;
    int64_t request_end; /* by the last length that was given */
    bool has_spans, has_other_records;
    bool is_cut;
};

/* No tag is this small, and the high byte of a length under 128 MB is. */
static bool starts_with_length(struct tt_str bytes)
{
    return bytes.len >= LENGTH_BYTES && (uint8_t)bytes.ptr[0] < TT_TAG(1, 0);
}

/* Like tt_wire_next(), but of a message that runs past the end it gives the part that is there. */
static bool next_part(struct tt_wire *wire, struct tt_field *field)
{
    struct tt_wire rest = *wire;
    if (tt_wire_next(wire, field))
        return true;
    if (!tt_wire_varint(&rest, &field->tag) || (field->tag & 7) != TT_BYTES ||
        !tt_wire_varint(&rest, &field->value))
        return false;
    field->data = (const char *)rest.at;
    field->value = (uint64_t)(rest.end - rest.at);
    return true;
}

static bool find_part(struct tt_wire *wire, enum tag tag, struct tt_field *field)
{
    while (next_part(wire, field))
        if (field->tag == tag)
            return true;
    return false;
}

/* Empty if the message has no such field. */
static struct tt_str bytes_in(struct tt_str message, enum tag tag)
{
    struct tt_wire wire = tt_wire_of(message);
    struct tt_field field = {0};
    return tt_wire_find(&wire, tag, &field) ? tt_field_bytes(&field) : (struct tt_str){0};
}

/* Metrics and logs come in the same envelope. Neither has fixed numbers in these two fields, or two
 * ids of these lengths in those. */
static bool is_span(struct tt_str record)
{
    struct tt_wire wire = tt_wire_of(record);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);)
        if (field.tag == SPAN_START || field.tag == SPAN_END)
            return true;
    return bytes_in(record, SPAN_TRACE_ID).len == 16 && bytes_in(record, SPAN_ID).len == 8;
}

static bool is_resource_spans(struct tt_str message)
{
    struct tt_str attribute =
        bytes_in(bytes_in(message, RESOURCE_SPANS_RESOURCE), RESOURCE_ATTRIBUTE);
    if (bytes_in(attribute, ATTRIBUTE_KEY).len && bytes_in(attribute, ATTRIBUTE_VALUE).len)
        return true;
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field scope = {0}; find_part(&wire, RESOURCE_SPANS_SCOPE_SPANS, &scope);)
        if (is_span(bytes_in(tt_field_bytes(&scope), SCOPE_SPANS_SPAN)))
            return true;
    return false;
}

/* A Perfetto trace is a list in field 1 too. But its packets have numbers in the places where a
 * resource has attributes, and where a span has its ids and times. */
bool tt_otlp_protobuf_sniff(struct tt_str head)
{
    enum { MOST_EMPTY_RESOURCES = 8 };
    while (starts_with_length(head))
        head = tt_str_after(head, LENGTH_BYTES);
    struct tt_wire wire = tt_wire_of(head);
    struct tt_field field = {0};
    for (int i = 0; i < MOST_EMPTY_RESOURCES; i++) {
        if (!next_part(&wire, &field) || field.tag != REQUEST_RESOURCE_SPANS)
            return false;
        if (is_resource_spans(tt_field_bytes(&field)))
            return true;
    }
    return false;
}

/* The lengths in a message that is cut cannot be right, and the cut has its own warning. */
static void check_whole(struct reader *reader, const struct tt_wire *wire, struct tt_str message)
{
    if (wire->broken && !reader->is_cut)
        tt_builder_warn_broken(reader->spans.builder, tt_input_offset(reader->in, message.ptr),
                               "a message is not valid protobuf");
}

static struct tt_arg parse_value(struct reader *reader, struct tt_str message, int depth);

static struct tt_arg parse_attribute(struct reader *reader, struct tt_str message, int depth)
{
    struct tt_arg arg = {.type = TT_ARG_NULL};
    uint32_t key = 0;
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == ATTRIBUTE_KEY)
            key = tt_trace_intern(reader->trace, tt_field_bytes(&field));
        else if (field.tag == ATTRIBUTE_VALUE)
            arg = parse_value(reader, tt_field_bytes(&field), depth);
    }
    check_whole(reader, &wire, message);
    arg.key = key;
    return arg;
}

/* Recurses at most TT_ARGS_MAX_DEPTH deep. */
static struct tt_arg parse_container(struct reader *reader, struct tt_str message, bool is_array,
                                     int depth)
{
    if (!tt_args_fit(reader->trace, depth))
        return (struct tt_arg){.type = TT_ARG_NULL};
    struct tt_arg_list list = {0};
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_find(&wire, CONTAINER_MEMBER, &field);)
        tt_args_append(
            reader->trace, &list,
            (is_array ? parse_value : parse_attribute)(reader, tt_field_bytes(&field), depth + 1));
    check_whole(reader, &wire, message);
    return (struct tt_arg){.type = is_array ? TT_ARG_ARRAY : TT_ARG_OBJECT, .first = list.first};
}

static struct tt_arg text_arg(struct reader *reader, struct tt_str text)
{
    return (struct tt_arg){.type = TT_ARG_STRING, .string = tt_trace_intern(reader->trace, text)};
}

static struct tt_arg parse_value(struct reader *reader, struct tt_str message, int depth)
{
    struct tt_arg arg = {.type = TT_ARG_NULL};
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == VALUE_STRING)
            arg = text_arg(reader, tt_field_bytes(&field));
        else if (field.tag == VALUE_BYTES)
            arg = text_arg(reader, otlp_hex(&reader->spans, tt_field_bytes(&field)));
        else if (field.tag == VALUE_BOOL)
            arg = (struct tt_arg){.type = TT_ARG_BOOL, .integer = field.value != 0};
        else if (field.tag == VALUE_INTEGER)
            arg = (struct tt_arg){.type = TT_ARG_INTEGER, .bits = field.value};
        else if (field.tag == VALUE_DOUBLE)
            arg = (struct tt_arg){.type = TT_ARG_DOUBLE, .real = tt_wire_double(field.value)};
        else if (field.tag == VALUE_ARRAY || field.tag == VALUE_OBJECT)
            arg = parse_container(reader, tt_field_bytes(&field), field.tag == VALUE_ARRAY, depth);
    }
    check_whole(reader, &wire, message);
    return arg;
}

static void add_attribute(struct reader *reader, struct otlp_draft *draft, struct tt_str message)
{
    if (reader->spans.keeps_attributes)
        tt_args_append(reader->trace, &draft->args, parse_attribute(reader, message, 1));
}

static void parse_event(struct reader *reader, struct tt_str message)
{
    struct otlp_draft draft = {.offset = tt_input_offset(reader->in, message.ptr)};
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == EVENT_TIME)
            draft.start = (int64_t)field.value;
        else if (field.tag == EVENT_NAME)
            draft.name = tt_trace_intern(reader->trace, tt_field_bytes(&field));
        else if (field.tag == EVENT_ATTRIBUTE)
            add_attribute(reader, &draft, tt_field_bytes(&field));
    }
    check_whole(reader, &wire, message);
    if (!wire.broken)
        otlp_add_event(&reader->spans, &draft);
}

static void parse_status(struct reader *reader, struct otlp_draft *draft, struct tt_str message)
{
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == STATUS_CODE)
            otlp_set_status_code(&reader->spans, draft, field.value);
        else if (field.tag == STATUS_MESSAGE)
            otlp_set_status_message(&reader->spans, draft, tt_field_bytes(&field));
    }
    check_whole(reader, &wire, message);
}

static void set_id(struct reader *reader, struct otlp_draft *draft, enum otlp_id which,
                   struct tt_str bytes)
{
    otlp_set_id(&reader->spans, draft, which, otlp_hex(&reader->spans, bytes));
}

static void parse_span_field(struct reader *reader, struct otlp_draft *draft,
                             const struct tt_field *field)
{
    switch (field->tag) {
    case SPAN_TRACE_ID:
        set_id(reader, draft, OTLP_TRACE_ID, tt_field_bytes(field));
        break;
    case SPAN_ID:
        set_id(reader, draft, OTLP_SPAN_ID, tt_field_bytes(field));
        break;
    case SPAN_PARENT_ID:
        set_id(reader, draft, OTLP_PARENT_ID, tt_field_bytes(field));
        break;
    case SPAN_NAME:
        draft->name = tt_trace_intern(reader->trace, tt_field_bytes(field));
        break;
    case SPAN_KIND:
        draft->kind = field->value;
        break;
    case SPAN_START:
        draft->start = (int64_t)field->value;
        break;
    case SPAN_END:
        draft->end = (int64_t)field->value;
        break;
    case SPAN_ATTRIBUTE:
        add_attribute(reader, draft, tt_field_bytes(field));
        break;
    case SPAN_EVENT:
        parse_event(reader, tt_field_bytes(field));
        break;
    case SPAN_STATUS:
        parse_status(reader, draft, tt_field_bytes(field));
        break;
    default:
        break;
    }
}

static void parse_span(struct reader *reader, struct tt_str message)
{
    if (!is_span(message) && tt_wire_is_message(message)) {
        reader->has_other_records = true;
        tt_note(&reader->trace->warnings, TT_NOTE_NOT_READ, 1);
        return;
    }
    reader->has_spans = true;
    size_t place = otlp_begin_span(&reader->spans);
    struct otlp_draft draft = {.offset = tt_input_offset(reader->in, message.ptr)};
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);)
        parse_span_field(reader, &draft, &field);
    check_whole(reader, &wire, message);
    if (wire.broken)
        otlp_drop_span(&reader->spans, place);
    else
        otlp_end_span(&reader->spans, place, &draft);
}

static void parse_scope_spans(struct reader *reader, struct tt_str message)
{
    size_t first = reader->spans.held.count;
    uint32_t name = 0;
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == SCOPE_SPANS_SCOPE)
            name = tt_trace_intern(reader->trace, bytes_in(tt_field_bytes(&field), SCOPE_NAME));
        else if (field.tag == SCOPE_SPANS_SPAN)
            parse_span(reader, tt_field_bytes(&field));
    }
    check_whole(reader, &wire, message);
    otlp_end_scope(&reader->spans, first, name);
}

static uint32_t parse_service(struct reader *reader, struct tt_str message)
{
    uint32_t service = 0;
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; tt_wire_find(&wire, RESOURCE_ATTRIBUTE, &field);)
        service = otlp_service_name(reader->trace,
                                    parse_attribute(reader, tt_field_bytes(&field), 1), service);
    check_whole(reader, &wire, message);
    return service;
}

static void parse_resource_spans(struct reader *reader, struct tt_str message)
{
    uint32_t service = 0;
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_field field = {0}; next_part(&wire, &field);) {
        if (field.tag == RESOURCE_SPANS_RESOURCE)
            service = parse_service(reader, tt_field_bytes(&field));
        else if (field.tag == RESOURCE_SPANS_SCOPE_SPANS)
            parse_scope_spans(reader, tt_field_bytes(&field));
    }
    check_whole(reader, &wire, message);
    otlp_end_resource(&reader->spans, service);
}

static void parse_length(struct reader *reader)
{
    struct tt_input *in = reader->in;
    int64_t length = 0;
    for (int i = 0; i < LENGTH_BYTES; i++)
        length = length << 8 | (uint8_t)*in->at++;
    reader->request_end = tt_input_offset(in, in->at) + length;
}

/* Parses the next resource with its spans, or as much of it as the file has. */
static void read_resource_spans(struct reader *reader)
{
    struct tt_input *in = reader->in;
    struct tt_field field = {0};
    struct tt_wire wire = tt_wire_of(tt_input_unread(in));
    while (!tt_wire_next(&wire, &field) && !reader->is_cut) {
        reader->is_cut = !tt_input_more(in);
        wire = tt_wire_of(tt_input_unread(in));
    }
    wire = tt_wire_of(tt_input_unread(in));
    if (next_part(&wire, &field))
        parse_resource_spans(reader, tt_field_bytes(&field));
    in->at = (const char *)wire.at;
}

/* Nothing marks the start of a request, so there is no way to go on after damage between two. */
static void read_requests(struct reader *reader)
{
    struct tt_input *in = reader->in;
    while (!reader->trace->out_of_memory && !reader->is_cut && tt_input_need(in, 1)) {
        if (*in->at == REQUEST_RESOURCE_SPANS) {
            read_resource_spans(reader);
        } else if (!tt_input_need(in, LENGTH_BYTES)) {
            reader->is_cut = true;
        } else if (starts_with_length(tt_input_unread(in))) {
            parse_length(reader);
        } else {
            tt_builder_warn_broken(reader->spans.builder, tt_input_offset(in, in->at),
                                   "expected an export request, so the rest of the file is lost");
            return;
        }
    }
    reader->is_cut |= tt_input_offset(in, in->at) < reader->request_end;
}

const char *tt_otlp_protobuf_read(struct tt_builder *builder, struct tt_input *in)
{
    struct reader reader = {otlp_spans_of(builder), builder->trace, in};
    read_requests(&reader);
    int64_t end = tt_input_offset(in, in->end);
    bool is_cut = reader.is_cut || in->cut_short;

    if (builder->trace->out_of_memory)
        tt_fail_memory(in->err);
    else if (!reader.has_spans && reader.has_other_records)
        tt_fail_unsupported(in->err, in->name, OTLP_NO_TRACES);
    else if (!reader.has_spans && is_cut)
        tt_fail_input(in->err, in->name, end, "the file is cut short before its first whole span");
    else if (is_cut)
        tt_builder_warn_cut(builder, end);

    otlp_spans_release(&reader.spans);
    return in->err->code == TT_OK ? "otlp-protobuf" : NULL;
}
