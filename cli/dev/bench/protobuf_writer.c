#include "dev/bench/protobuf_writer.h"

#include "dev/bench/generator.h"

static size_t encode_varint(char *to, uint64_t value)
{
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        to[length++] = (char)(value | 0x80);
    to[length] = (char)value;
    return length + 1;
}

void put_varint(struct tt_output *out, uint64_t value)
{
    char bytes[10];
    tt_write(out, (struct tt_str){bytes, encode_varint(bytes, value)});
}

void put_number(struct tt_output *out, unsigned tag, uint64_t value)
{
    put_varint(out, tag);
    if ((tag & 7) == TT_VARINT)
        put_varint(out, value);
    else
        for (int shift = 0; shift < 64; shift += 8)
            tt_write_char(out, (char)(value >> shift));
}

void put_bytes(struct tt_output *out, unsigned tag, struct tt_str bytes)
{
    put_varint(out, tag);
    put_varint(out, bytes.len);
    tt_write(out, bytes);
}

size_t open_message(struct tt_output *out, unsigned tag)
{
    put_varint(out, tag);
    return out->buffer.count;
}

void close_message(struct tt_output *out, size_t mark)
{
    char prefix[10];
    size_t length = out->buffer.count - mark, prefix_length = encode_varint(prefix, length);
    tt_write_spaces(out, prefix_length);
    need_memory(!out->failure);
    char *start = out->buffer.items + mark;
    memmove(start + prefix_length, start, length);
    memcpy(start, prefix, prefix_length);
}

void move_fields(struct tt_output *to, struct tt_output *from)
{
    need_memory(!from->failure);
    tt_write(to, tt_output_text(from));
    from->buffer.count = 0;
}
