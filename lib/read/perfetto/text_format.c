/* `txt --raw`: packets as text, with names and types from protobuf-c's descriptors. */
#include <inttypes.h>

#include "base/utf8.h"
#include "perfetto.pb-c.h"
#include "read/perfetto/packets.h"
#include "read/reader.h"

/* Deeper messages are shown as bytes. */
enum { MAX_DEPTH = 64 };

typedef const ProtobufCMessageDescriptor *message_type;

/* The message in a field, including those that proto/ has to declare as bytes. */
static message_type type_inside(message_type type, const ProtobufCFieldDescriptor *declared,
                                uint64_t tag)
{
    bool holds_itself = (type == &pf__debug_annotation__descriptor &&
                         (tag == ANNOTATION_DICT_ENTRIES || tag == ANNOTATION_ARRAY_VALUES)) ||
                        (type == &pf__nested_value__descriptor &&
                         (tag == NESTED_DICT_VALUES || tag == NESTED_ARRAY_VALUES));
    if (holds_itself)
        return type;
    return declared && declared->type == PROTOBUF_C_TYPE_MESSAGE ? declared->descriptor : NULL;
}

static bool is_printable(uint32_t character)
{
    return !tt_character_is_unsafe(character) && character != TT_REPLACEMENT_CHARACTER;
}

static bool is_text(struct tt_str bytes)
{
    while (bytes.len)
        if (!is_printable(tt_utf8_next(&bytes)))
            return false;
    return true;
}

static void write_bytes(struct tt_output *out, struct tt_str bytes)
{
    const char *start = bytes.ptr;
    tt_write_char(out, '"');
    while (bytes.len) {
        struct tt_str rest = bytes;
        uint32_t character = tt_utf8_next(&rest);
        struct tt_str encoded = {bytes.ptr, bytes.len - rest.len};
        if (character == '"' || character == '\\')
            tt_write_char(out, '\\');
        struct tt_str through = {start, (size_t)(rest.ptr - start)};
        if (is_printable(character) && !tt_str_ends_with(through, "##[")) /* see io/escape.h */
            tt_write(out, encoded);
        else
            for (size_t i = 0; i < encoded.len; i++)
                tt_write_format(out, "\\%03o", (unsigned char)encoded.ptr[i]);
        bytes = rest;
    }
    tt_write_char(out, '"');
}

static void write_number(struct tt_output *out, const ProtobufCFieldDescriptor *declared,
                         const struct tt_field *field)
{
    ProtobufCType type = declared ? declared->type : PROTOBUF_C_TYPE_UINT64;
    const ProtobufCEnumValue *named =
        type == PROTOBUF_C_TYPE_ENUM && field->value <= INT32_MAX
            ? protobuf_c_enum_descriptor_get_value(declared->descriptor, (int)field->value)
            : NULL;
    if (named)
        tt_write_text(out, named->name);
    else if (type == PROTOBUF_C_TYPE_BOOL)
        tt_write_text(out, field->value ? "true" : "false");
    else if (type == PROTOBUF_C_TYPE_DOUBLE)
        tt_write_double(out, tt_wire_double(field->value));
    else if (type == PROTOBUF_C_TYPE_INT32 || type == PROTOBUF_C_TYPE_INT64)
        tt_write_integer(out, (int64_t)field->value);
    else if (declared || (field->tag & 7) == TT_VARINT)
        tt_write_unsigned(out, field->value);
    else
        tt_write_format(out, "0x%0*" PRIx64, (field->tag & 7) == TT_FIXED64 ? 16 : 8, field->value);
}

static void write_message(struct tt_output *out, message_type type, struct tt_str bytes,
                          size_t depth);

static void write_field(struct tt_output *out, message_type type, const struct tt_field *field,
                        size_t depth)
{
    uint64_t number = field->tag >> 3;
    const ProtobufCFieldDescriptor *declared =
        type && number <= INT32_MAX
            ? protobuf_c_message_descriptor_get_field(type, (unsigned)number)
            : NULL;
    tt_write_spaces(out, 2 * depth);
    if (declared)
        tt_write_text(out, declared->name);
    else
        tt_write_unsigned(out, number);

    bool is_bytes = (field->tag & 7) == TT_BYTES;
    struct tt_str bytes = is_bytes ? tt_field_bytes(field) : (struct tt_str){0};
    message_type inner = type_inside(type, declared, field->tag);
    if (is_bytes && depth < MAX_DEPTH && (declared ? inner != NULL : !is_text(bytes)) &&
        tt_wire_is_message(bytes)) {
        write_message(out, inner, bytes, depth);
        return;
    }
    tt_write_text(out, ": ");
    if (is_bytes)
        write_bytes(out, bytes);
    else
        write_number(out, declared, field);
    tt_write_char(out, '\n');
}

static void write_message(struct tt_output *out, message_type type, struct tt_str bytes,
                          size_t depth)
{
    tt_write_text(out, " {\n");
    struct tt_wire wire = tt_wire_of(bytes);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);)
        write_field(out, type, &field, depth + 1);
    tt_write_spaces(out, 2 * depth);
    tt_write_text(out, "}\n");
}

static bool write_packet(void *context, const struct tt_packet *packet)
{
    struct tt_output *out = context;
    tt_write_text(out, "# byte ");
    tt_write_integer(out, packet->offset);
    tt_write_text(out, "\npacket");
    write_message(out, &pf__trace_packet__descriptor, packet->bytes, 0);
    return !out->failure;
}

bool tt_perfetto_dump(struct tt_input *in, struct tt_output *out, int64_t *cut_at)
{
    tt_packets_each(in, (struct tt_packet_visitor){write_packet, out}, cut_at);
    return in->err->code == TT_OK;
}
