#include "io/decode.h"

#include <unistr.h>

#include "base/memory.h"
#include "base/utf8.h"

enum { BLOCK_UNITS = 4096 };

struct utf16 {
    bool big_endian;
    struct tt_str unread; /* the rest of `bytes` */
    uint8_t bytes[BLOCK_UNITS * TT_UTF8_MAX_BYTES];
};

static void decode_block(struct utf16 *utf16, struct tt_input *in)
{
    uint16_t units[BLOCK_UNITS];
    tt_input_need(in, 2 * sizeof *units);
    size_t count = TT_MIN(tt_input_unread(in).len / 2, BLOCK_UNITS), length = sizeof utf16->bytes;
    const uint8_t *at = (const uint8_t *)in->at;
    for (size_t i = 0; i < count; i++, at += 2)
        units[i] = (uint16_t)(at[!utf16->big_endian] << 8 | at[utf16->big_endian]);
    if (count > 1 && (units[count - 1] & 0xFC00) == 0xD800) /* its pair is in the next block */
        count--;
    for (const uint16_t *bad = units; (bad = u16_check(bad, count - (size_t)(bad - units)));)
        units[bad - units] = TT_REPLACEMENT_CHARACTER;
    u16_to_u8(units, count, utf16->bytes, &length);
    utf16->unread = (struct tt_str){(const char *)utf16->bytes, length};
    in->at += 2 * count;
}

static size_t read_utf16(struct tt_input *in, char *to, size_t size)
{
    struct utf16 *utf16 = in->state;
    if (!utf16->unread.len)
        decode_block(utf16, in->below);
    size = TT_MIN(size, utf16->unread.len);
    memcpy(to, utf16->unread.ptr, size);
    utf16->unread = tt_str_after(utf16->unread, size);
    return size;
}

static bool stack_utf16(struct tt_input *in, bool big_endian)
{
    static const struct tt_source decoder = {read_utf16, free};
    struct utf16 *utf16 = tt_allocate(1, sizeof *utf16);
    if (!utf16)
        return tt_fail_memory(in->err);
    utf16->big_endian = big_endian;
    return tt_input_stack(in, "UTF-16", &decoder, utf16);
}

enum { MAX_LAYERS = 4, PEEK_BYTES = 16 };

static bool is_zstd(struct tt_str head)
{
    /* pzstd starts with a skippable frame, whose magic has sixteen forms. */
    bool skippable = head.len && (head.ptr[0] & 0xF0) == 0x50 &&
                     tt_str_starts_with(tt_str_after(head, 1), "\x2A\x4D\x18");
    return skippable || tt_str_starts_with(head, "\x28\xB5\x2F\xFD");
}

/* Without a byte-order mark, UTF-16 shows as ASCII with a zero for every other byte. */
static bool is_unmarked_utf16(struct tt_str head, size_t zero_at)
{
    if (head.len < PEEK_BYTES)
        return false;
    for (size_t i = 0; i < PEEK_BYTES; i++)
        if ((head.ptr[i] == 0) != (i % 2 == zero_at))
            return false;
    return true;
}

/* Whether it stacked one. */
static bool stack_decoder(struct tt_input *in, struct tt_str head)
{
    if (tt_str_starts_with(head, "\x1F\x8B"))
        return tt_decode_gzip(in);
    if (is_zstd(head))
        return tt_decode_zstd(in);
    if (tt_str_starts_with(head, "\xFF\xFE") || is_unmarked_utf16(head, 1))
        return stack_utf16(in, false);
    if (tt_str_starts_with(head, "\xFE\xFF") || is_unmarked_utf16(head, 0))
        return stack_utf16(in, true);
    return false;
}

bool tt_decode_detected(struct tt_input *in)
{
    int layers = 0;
    do
        tt_input_need(in, PEEK_BYTES);
    while (layers++ < MAX_LAYERS && stack_decoder(in, tt_input_unread(in)));
    if (in->err->code != TT_OK)
        return false;
    static const char mark[] = "\xEF\xBB\xBF";
    while (tt_str_starts_with(tt_input_unread(in), mark))
        in->at += strlen(mark);
    return true;
}

bool tt_open_decoded(struct tt_input *in, const char *path, const struct tt_limits *limits,
                     struct tt_error *err)
{
    if (!tt_input_open(in, path, NULL, err))
        return false;
    in->guard.limits = *limits;
    return tt_decode_detected(in);
}
