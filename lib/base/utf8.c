#include "base/utf8.h"

#include <unistr.h>
#include <wchar.h>

uint32_t tt_utf8_next(struct tt_str *text)
{
    ucs4_t character = (uint8_t)text->ptr[0];
    int length =
        character < 0x80 ? 1 : u8_mbtoucr(&character, (const uint8_t *)text->ptr, text->len);
    *text = tt_str_after(*text, length > 0 ? (size_t)length : 1);
    return length > 0 ? character : TT_REPLACEMENT_CHARACTER;
}

size_t tt_utf8_encode(uint32_t character, char bytes[TT_UTF8_MAX_BYTES])
{
    int length = u8_uctomb((uint8_t *)bytes, character, TT_UTF8_MAX_BYTES);
    if (length < 0)
        length = u8_uctomb((uint8_t *)bytes, TT_REPLACEMENT_CHARACTER, TT_UTF8_MAX_BYTES);
    return (size_t)length;
}

bool tt_utf8_is_valid(struct tt_str text)
{
    return !text.len || !u8_check((const uint8_t *)text.ptr, text.len);
}

uint32_t tt_utf16_pair(uint32_t high, uint32_t low)
{
    if ((high & 0xFC00) != 0xD800 || (low & 0xFC00) != 0xDC00)
        return 0;
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

size_t tt_character_width(uint32_t character)
{
    int width = character < 0x80 ? 1 : wcwidth((wchar_t)character);
    return width < 0 ? 1 : (size_t)width;
}
