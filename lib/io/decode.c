#include "io/decode.h"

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
        return tt_decode_utf16(in, false);
    if (tt_str_starts_with(head, "\xFE\xFF") || is_unmarked_utf16(head, 0))
        return tt_decode_utf16(in, true);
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
