/* UTF-8: decoding, encoding and the width of text in a terminal. */
#ifndef TT_BASE_UTF8_H
#define TT_BASE_UTF8_H

#include <stdint.h>

#include "base/str.h"

enum { TT_REPLACEMENT_CHARACTER = 0xFFFD, TT_UTF8_MAX_BYTES = 4 };

/* Removes and returns the first character of `text`, which must not be empty. A byte that starts no
 * valid character is removed alone and gives U+FFFD. */
uint32_t tt_utf8_next(struct tt_str *text);

/* Writes `character` and returns the number of bytes. A lone surrogate is written as U+FFFD. */
size_t tt_utf8_encode(uint32_t character, char bytes[TT_UTF8_MAX_BYTES]);

bool tt_utf8_is_valid(struct tt_str text);

/* The character that two UTF-16 units stand for, or 0 if they are no surrogate pair. */
uint32_t tt_utf16_pair(uint32_t high, uint32_t low);

/* Whether a character could control a terminal, break or reverse a line, or make XML invalid. */
static inline bool tt_character_is_unsafe(uint32_t character)
{
    bool is_control = character < ' ' || (character >= 0x7F && character < 0xA0);
    bool breaks_or_reverses_line = (character >= 0x2028 && character <= 0x202E) ||
                                   (character >= 0x2066 && character <= 0x2069);
    bool is_barred_from_xml = character == 0xFFFE || character == 0xFFFF;
    return is_control || breaks_or_reverses_line || is_barred_from_xml;
}

/* Terminal columns: 0, 1 or 2. Beyond ASCII this needs a UTF-8 LC_CTYPE, and is 1 without. */
size_t tt_character_width(uint32_t character);

#endif
