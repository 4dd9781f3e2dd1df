#include "io/decode.h"

#include "base/memory.h"
#include "base/utf8.h"

struct utf16 {
    bool big_endian;
    char bytes[TT_UTF8_MAX_BYTES]; /* the current character, which may straddle two reads */
    size_t sent, length;
};

static uint32_t unit_at(const struct utf16 *utf16, const char *at)
{
    uint32_t first = (unsigned char)at[0], second = (unsigned char)at[1];
    return utf16->big_endian ? first << 8 | second : second << 8 | first;
}

static bool decode_character(struct utf16 *utf16, struct tt_input *units)
{
    bool has_two = tt_input_need(units, 4);
    if (!has_two && !tt_input_need(units, 2))
        return false;
    uint32_t unit = unit_at(utf16, units->at);
    uint32_t paired = has_two ? tt_utf16_pair(unit, unit_at(utf16, units->at + 2)) : 0;
    units->at += paired ? 4 : 2;
    utf16->length = tt_utf8_encode(paired ? paired : unit, utf16->bytes);
    utf16->sent = 0;
    return true;
}

static size_t read_utf16(struct tt_input *in, char *to, size_t size)
{
    struct utf16 *utf16 = in->state;
    size_t count = 0;
    while (count < size && (utf16->sent < utf16->length || decode_character(utf16, in->below)))
        to[count++] = utf16->bytes[utf16->sent++];
    return count;
}

bool tt_decode_utf16(struct tt_input *in, bool big_endian)
{
    static const struct tt_source decoder = {read_utf16, free};
    struct utf16 *utf16 = tt_allocate(1, sizeof *utf16);
    if (!utf16)
        return tt_fail_memory(in->err);
    utf16->big_endian = big_endian;
    return tt_input_stack(in, "UTF-16", &decoder, utf16);
}
