#include "testing/protobuf.h"

#include "perfetto.pb-c.h"
#include "read/perfetto/fields.h"

typedef const ProtobufCMessageDescriptor *message_type;

static void write_varint(struct tt_output *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        tt_write_char(out, (char)(value | 0x80));
    tt_write_char(out, (char)value);
}

struct tt_str tt_test_field(uint64_t number, struct tt_str bytes)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    write_varint(&out, TT_TAG(number, TT_BYTES));
    write_varint(&out, bytes.len);
    tt_write(&out, bytes);
    return tt_test_keep(&out);
}

static void write_number(struct tt_output *out, uint64_t number, ProtobufCType type,
                         const char **text)
{
    char *end;
    uint64_t bits = strtoull(*text, &end, 10);
    if (type == PROTOBUF_C_TYPE_DOUBLE) {
        double real = strtod(*text, &end);
        memcpy(&bits, &real, sizeof bits);
    }
    if (end == *text)
        ck_abort_msg("expected a value at: %.40s", *text);
    *text = end;
    bool fixed = type == PROTOBUF_C_TYPE_DOUBLE || type == PROTOBUF_C_TYPE_FIXED64;
    write_varint(out, TT_TAG(number, fixed ? TT_FIXED64 : TT_VARINT));
    if (!fixed)
        write_varint(out, bits);
    for (int byte = 0; fixed && byte < 8; byte++)
        tt_write_char(out, (char)(bits >> 8 * byte));
}

static struct tt_str read_message(message_type type, const char **text);

static void read_field(struct tt_output *out, message_type type, const char **text)
{
    size_t length = strcspn(*text, ": {");
    const char *name = tt_test_string((struct tt_str){*text, length});
    *text += length + strspn(*text + length, ": ");
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(type, name);
    uint64_t number = field ? field->id : strtoull(name, NULL, 10);
    if (!number)
        ck_abort_msg("%s has no field %s", type->name, name);

    if (**text == '{') { /* `bytes` in braces hold a message of the same type */
        ++*text;
        bool is_message = field && field->type == PROTOBUF_C_TYPE_MESSAGE;
        tt_write(out,
                 tt_test_field(number, read_message(is_message ? field->descriptor : type, text)));
        ++*text;
    } else if (**text == '\'') {
        struct tt_str value = {*text + 1, strcspn(*text + 1, "'")};
        tt_write(out, tt_test_field(number, value));
        *text += value.len + 2;
    } else {
        write_number(out, number, field ? field->type : PROTOBUF_C_TYPE_UINT64, text);
    }
}

static struct tt_str read_message(message_type type, const char **text)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    while (*(*text += strspn(*text, " \n")) && **text != '}')
        read_field(&out, type, text);
    return tt_test_keep(&out);
}

struct tt_str tt_test_perfetto(const char *text)
{
    return tt_test_protobuf(&pf__trace__descriptor, text);
}

struct tt_str tt_test_protobuf(const ProtobufCMessageDescriptor *type, const char *text)
{
    struct tt_str bytes = read_message(type, &text);
    if (*text) /* an assertion that holds is written down too, and that is slow */
        ck_abort_msg("a brace too many at: %.40s", text);
    return bytes;
}

struct tt_str tt_test_lose_packets(struct tt_str trace, size_t first, size_t count, size_t period)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_wire wire = tt_wire_of(trace);
    struct tt_field packet = {0};
    for (size_t index = 0; tt_wire_find(&wire, TRACE_PACKET, &packet); index++) {
        struct tt_str bytes = tt_field_bytes(&packet);
        if (index >= first && (index - first) % period == count)
            bytes = tt_test_join(bytes, TT_BYTES_OF("\xD0\x02\x01")); /* previous_packet_dropped */
        if (index < first || (index - first) % period >= count)
            tt_write(&out, tt_test_field(1, bytes));
    }
    return tt_test_keep(&out);
}
