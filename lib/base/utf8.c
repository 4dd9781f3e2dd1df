#include "base/utf8.h"

#include <wchar.h>

static bool is_surrogate(uint32_t character)
{
    return character >= 0xD800 && character <= 0xDFFF;
}

/* The length of the valid character that starts `text`, or 0. */
static size_t decode(struct tt_str text, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > text.len)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    *character = value;
    return value >= smallest[length] && value <= 0x10FFFF && !is_surrogate(value) ? length : 0;
}

uint32_t tt_utf8_next(struct tt_str *text)
{
    uint32_t character;
    size_t length = decode(*text, &character);
    *text = tt_str_after(*text, length ? length : 1);
    return length ? character : TT_REPLACEMENT_CHARACTER;
}

size_t tt_utf8_encode(uint32_t character, char bytes[TT_UTF8_MAX_BYTES])
{
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    if (is_surrogate(character))
        character = TT_REPLACEMENT_CHARACTER;
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (character & 0x3F));
        character >>= 6;
    }
    bytes[0] = (char)(lead[length] | character);
    return length;
}

bool tt_utf8_is_valid(struct tt_str text)
{
    while (text.len) {
        uint32_t character;
        size_t length = decode(text, &character);
        if (!length)
            return false;
        text = tt_str_after(text, length);
    }
    return true;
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
