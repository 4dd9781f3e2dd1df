/* An event's debug annotations, which hold its arguments, and the typed fields that say
 * where it came from. */
#include <inttypes.h>

#include "read/json_args.h"
#include "read/perfetto/track_events.h"

struct decoder {
    struct pf_reader *reader;
    struct tt_trace *trace;
    const struct pf_sequence *sequence;
};

bool pf_next_annotation(struct tt_wire *wire, uint64_t tag, struct tt_annotation *annotation)
{
    struct tt_field field = {0};
    if (wire->at == wire->end || !tt_wire_find(wire, tag, &field))
        return false;
    wire->broken |= !tt_annotation_decode(annotation, tt_field_bytes(&field));
    return true;
}

struct tt_str pf_annotation_name(const struct pf_reader *reader, const struct pf_sequence *sequence,
                                 const struct tt_annotation *annotation)
{
    uint32_t name;
    bool interned = pf_lookup(sequence, PF_ARG_NAMES, annotation->name_iid, &name);
    return interned ? tt_trace_text(reader->trace, name) : annotation->name;
}

static void warn_broken(const struct decoder *decoder, const char *cause)
{
    tt_warn(&decoder->trace->warnings, TT_WARN_BROKEN_ARGS, 1, "%s: byte %" PRId64 ": %s",
            decoder->reader->builder->path, decoder->reader->offset, cause);
}

static struct tt_arg string_arg(uint32_t string)
{
    return (struct tt_arg){.type = TT_ARG_STRING, .string = string};
}

static struct tt_arg text_arg(const struct decoder *decoder, struct tt_str text)
{
    return string_arg(tt_trace_intern(decoder->trace, text));
}

static struct tt_arg number_arg(enum tt_arg_type type, uint64_t bits)
{
    return (struct tt_arg){.type = type, .bits = type == TT_ARG_BOOL ? bits != 0 : bits};
}

static void append(const struct decoder *decoder, struct tt_arg_list *list, const char *key,
                   struct tt_arg arg)
{
    arg.key = tt_trace_intern(decoder->trace, tt_str_of(key));
    tt_args_append(decoder->trace, list, arg);
}

static struct tt_arg nested_value(const struct decoder *decoder, struct tt_str bytes, int depth);

static struct tt_arg nested_members(const struct decoder *decoder, struct tt_str bytes,
                                    bool is_dictionary, int depth)
{
    struct tt_arg_list list = {0};
    struct tt_wire values = tt_wire_of(bytes), keys = values;
    struct tt_field value = {0}, key = {0};
    while (
        tt_wire_find(&values, is_dictionary ? NESTED_DICT_VALUES : NESTED_ARRAY_VALUES, &value)) {
        struct tt_arg member = nested_value(decoder, tt_field_bytes(&value), depth + 1);
        if (is_dictionary && tt_wire_find(&keys, NESTED_DICT_KEYS, &key))
            member.key = tt_trace_intern(decoder->trace, tt_field_bytes(&key));
        tt_args_append(decoder->trace, &list, member);
    }
    return (struct tt_arg){.type = is_dictionary ? TT_ARG_OBJECT : TT_ARG_ARRAY,
                           .first = list.first};
}

static struct tt_arg nested_value(const struct decoder *decoder, struct tt_str bytes, int depth)
{
    enum { DICTIONARY = 1, ARRAY = 2 };
    struct tt_wire wire = tt_wire_of(bytes);
    struct tt_arg leaf = {.type = TT_ARG_NULL};
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == NESTED_NESTED_TYPE && (field.value == DICTIONARY || field.value == ARRAY))
            return tt_args_fit(decoder->trace, depth)
                       ? nested_members(decoder, bytes, field.value == DICTIONARY, depth)
                       : leaf;
        if (field.tag == NESTED_INT_VALUE)
            leaf = number_arg(TT_ARG_INTEGER, field.value);
        else if (field.tag == NESTED_DOUBLE_VALUE)
            leaf = number_arg(TT_ARG_DOUBLE, field.value);
        else if (field.tag == NESTED_BOOL_VALUE)
            leaf = number_arg(TT_ARG_BOOL, field.value);
        else if (field.tag == NESTED_STRING_VALUE)
            leaf = text_arg(decoder, tt_field_bytes(&field));
    }
    return leaf;
}

/* Text that turns out not to be JSON stays text. */
static struct tt_arg json_value(const struct decoder *decoder, struct tt_str text, int depth)
{
    struct tt_json json = tt_json_from_memory(text);
    struct tt_arg value = tt_json_parse_arg(&json, decoder->trace, depth);
    bool whole = tt_json_peek(&json) == TT_JSON_END && json.status == TT_JSON_OK;
    tt_json_finish(&json, decoder->trace);
    return whole ? value : text_arg(decoder, text);
}

/* Its schema is not ours to know, so only its type and size are shown. */
static struct tt_arg opaque_value(const struct decoder *decoder,
                                  const struct tt_annotation *annotation)
{
    enum { LONGEST_TYPE = 1000 };
    struct tt_str type = tt_str_of("proto");
    struct tt_wire wire = tt_wire_of(annotation->bytes);
    uint32_t name;
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == ANNOTATION_PROTO_TYPE_NAME)
            type = tt_field_bytes(&field);
        else if (field.tag == ANNOTATION_PROTO_TYPE_NAME_IID &&
                 pf_lookup(decoder->sequence, PF_TYPE_NAMES, field.value, &name))
            type = tt_trace_text(decoder->trace, name);
    }
    return string_arg(tt_trace_intern_format(decoder->trace, "(%.*s, %" PRIu64 " bytes)",
                                             (int)TT_MIN(type.len, LONGEST_TYPE), type.ptr,
                                             annotation->value.value));
}

static uint32_t interned_or_lost(const struct decoder *decoder, enum pf_table table, uint64_t iid)
{
    uint32_t string;
    return pf_lookup(decoder->sequence, table, iid, &string)
               ? string
               : tt_trace_intern_format(decoder->trace, "#%" PRIu64, iid);
}

static uint32_t annotation_list(const struct decoder *decoder, struct tt_str message, uint64_t tag,
                                int depth);

static struct tt_arg annotation_value(const struct decoder *decoder,
                                      const struct tt_annotation *annotation, int depth)
{
    const struct tt_field *value = &annotation->value;
    switch (value->tag) {
    case ANNOTATION_DICT_ENTRIES:
    case ANNOTATION_ARRAY_VALUES:
        if (!tt_args_fit(decoder->trace, depth))
            break;
        return (struct tt_arg){
            .type = value->tag == ANNOTATION_DICT_ENTRIES ? TT_ARG_OBJECT : TT_ARG_ARRAY,
            .first = annotation_list(decoder, annotation->bytes, value->tag, depth + 1)};
    case ANNOTATION_BOOL_VALUE:
        return number_arg(TT_ARG_BOOL, value->value);
    case ANNOTATION_UINT_VALUE:
        return number_arg(TT_ARG_UNSIGNED, value->value);
    case ANNOTATION_INT_VALUE:
        return number_arg(TT_ARG_INTEGER, value->value);
    case ANNOTATION_DOUBLE_VALUE:
        return number_arg(TT_ARG_DOUBLE, value->value);
    case ANNOTATION_POINTER_VALUE:
        return number_arg(TT_ARG_POINTER, value->value);
    case ANNOTATION_STRING_VALUE:
        return text_arg(decoder, tt_field_bytes(value));
    case ANNOTATION_STRING_VALUE_IID:
        return string_arg(interned_or_lost(decoder, PF_ARG_STRINGS, value->value));
    case ANNOTATION_LEGACY_JSON_VALUE:
        return json_value(decoder, tt_field_bytes(value), depth);
    case ANNOTATION_NESTED_VALUE:
        return nested_value(decoder, tt_field_bytes(value), depth);
    case ANNOTATION_PROTO_VALUE:
        return opaque_value(decoder, annotation);
    default:
        break;
    }
    return (struct tt_arg){.type = TT_ARG_NULL};
}

static uint32_t annotation_list(const struct decoder *decoder, struct tt_str message, uint64_t tag,
                                int depth)
{
    struct tt_arg_list list = {0};
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_annotation annotation; pf_next_annotation(&wire, tag, &annotation);) {
        struct tt_arg arg = annotation_value(decoder, &annotation, depth);
        if (tag != ANNOTATION_ARRAY_VALUES)
            arg.key = annotation.name_iid
                          ? interned_or_lost(decoder, PF_ARG_NAMES, annotation.name_iid)
                          : tt_trace_intern(decoder->trace, annotation.name);
        tt_args_append(decoder->trace, &list, arg);
    }
    if (wire.broken)
        warn_broken(decoder, "an annotation is not valid protobuf");
    return list.first;
}

static struct tt_arg location_arg(const struct decoder *decoder, struct pf_location location)
{
    struct tt_arg_list list = {0};
    if (location.file)
        append(decoder, &list, "file_name", string_arg(location.file));
    if (location.function)
        append(decoder, &list, "function_name", string_arg(location.function));
    if (location.line)
        append(decoder, &list, "line_number", number_arg(TT_ARG_UNSIGNED, location.line));
    return (struct tt_arg){.type = TT_ARG_OBJECT, .first = list.first};
}

static struct tt_arg interned_location(const struct decoder *decoder, uint64_t iid)
{
    uint32_t index;
    if (!pf_lookup(decoder->sequence, PF_LOCATIONS, iid, &index))
        return (struct tt_arg){.type = TT_ARG_NULL};
    return location_arg(decoder, decoder->reader->locations.items[index]);
}

static struct tt_arg inline_location(const struct decoder *decoder, struct tt_str bytes)
{
    struct pf_location location = {0};
    struct tt_wire wire = tt_wire_of(bytes);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == LOCATION_FILE_NAME)
            location.file = tt_trace_intern(decoder->trace, tt_field_bytes(&field));
        else if (field.tag == LOCATION_FUNCTION_NAME)
            location.function = tt_trace_intern(decoder->trace, tt_field_bytes(&field));
        else if (field.tag == LOCATION_LINE_NUMBER)
            location.line = (uint32_t)field.value;
    }
    return location_arg(decoder, location);
}

static struct tt_arg task_arg(const struct decoder *decoder, struct tt_str bytes)
{
    struct tt_arg_list list = {0};
    struct tt_wire wire = tt_wire_of(bytes);
    struct tt_field field = {0};
    if (tt_wire_find(&wire, TASK_POSTED_FROM_IID, &field))
        append(decoder, &list, "posted_from", interned_location(decoder, field.value));
    return (struct tt_arg){.type = TT_ARG_OBJECT, .first = list.first};
}

static struct tt_arg log_arg(const struct decoder *decoder, struct tt_str bytes)
{
    struct tt_arg_list list = {0};
    struct tt_wire wire = tt_wire_of(bytes);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == LOG_BODY_IID)
            append(decoder, &list, "message",
                   string_arg(interned_or_lost(decoder, PF_LOG_BODIES, field.value)));
        else if (field.tag == LOG_SOURCE_LOCATION_IID)
            append(decoder, &list, "source", interned_location(decoder, field.value));
    }
    return (struct tt_arg){.type = TT_ARG_OBJECT, .first = list.first};
}

uint32_t pf_event_annotations(struct pf_reader *reader, const struct pf_event *event)
{
    const struct decoder decoder = {reader, reader->trace, event->sequence};
    return annotation_list(&decoder, event->message.annotations, EVENT_DEBUG_ANNOTATIONS, 1);
}

uint32_t pf_event_args(struct pf_reader *reader, const struct pf_event *event)
{
    const struct decoder decoder = {reader, reader->trace, event->sequence};
    struct tt_arg_list typed = {0};
    struct tt_wire wire = tt_wire_of(event->message.sources);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == EVENT_SOURCE_LOCATION_IID)
            append(&decoder, &typed, "source", interned_location(&decoder, field.value));
        else if (field.tag == EVENT_SOURCE_LOCATION)
            append(&decoder, &typed, "source", inline_location(&decoder, tt_field_bytes(&field)));
        else if (field.tag == EVENT_TASK_EXECUTION)
            append(&decoder, &typed, "task", task_arg(&decoder, tt_field_bytes(&field)));
        else if (field.tag == EVENT_LOG_MESSAGE)
            append(&decoder, &typed, "log", log_arg(&decoder, tt_field_bytes(&field)));
    }
    if (!event->message.annotations.len)
        return typed.first;
    /* Merging also folds annotations that share a name. */
    return tt_args_merge(reader->trace, typed.first, pf_event_annotations(reader, event));
}

/* False unless the annotation is an interned name and then an integer or a string, as workerd's
 * are. */
TT_INLINE bool read_simple_arg(const struct decoder *decoder, struct tt_str bytes,
                               struct tt_arg *arg)
{
    struct tt_wire wire = tt_wire_of(bytes);
    struct tt_field field;
    if (!tt_wire_expect(&wire, ANNOTATION_NAME_IID, &field) || !field.value ||
        !pf_lookup(decoder->sequence, PF_ARG_NAMES, field.value, &arg->key))
        return false;
    if (tt_wire_expect(&wire, ANNOTATION_UINT_VALUE, &field))
        *arg = (struct tt_arg){arg->key, .type = TT_ARG_UNSIGNED, .bits = field.value};
    else if (tt_wire_expect(&wire, ANNOTATION_INT_VALUE, &field))
        *arg = (struct tt_arg){arg->key, .type = TT_ARG_INTEGER, .bits = field.value};
    else if (tt_wire_expect(&wire, ANNOTATION_STRING_VALUE, &field) && wire.at == wire.end)
        *arg = (struct tt_arg){arg->key, .type = TT_ARG_STRING,
                               .string = tt_trace_intern(decoder->trace, tt_field_bytes(&field))};
    else
        return false;
    return wire.at == wire.end;
}

uint32_t pf_plain_event_args(struct pf_reader *reader, const struct pf_sequence *sequence,
                             struct tt_str fields)
{
    struct tt_trace *trace = reader->trace;
    const struct decoder decoder = {reader, trace, sequence};
    struct tt_arg_list list = {0};
    size_t args_before = trace->args.count;
    uint64_t keys = 0; /* a bit for each, to tell that none repeats */
    struct tt_wire wire = tt_wire_of(fields);
    for (struct tt_field field = {0}; tt_wire_find(&wire, EVENT_DEBUG_ANNOTATIONS, &field);) {
        struct tt_arg arg;
        if (!read_simple_arg(&decoder, tt_field_bytes(&field), &arg) || keys >> arg.key % 64 & 1) {
            trace->args.count = args_before;
            return tt_args_merge(trace, 0,
                                 annotation_list(&decoder, fields, EVENT_DEBUG_ANNOTATIONS, 1));
        }
        keys |= UINT64_C(1) << arg.key % 64;
        tt_args_append(trace, &list, arg);
    }
    return list.first;
}
