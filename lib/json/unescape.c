#include "json/scan.h"

#include "base/number.h"
#include "base/utf8.h"

/* Parses "\uXXXX". */
static bool parse_unit(struct tt_str *text, uint32_t *unit)
{
    uint64_t value;
    if (text->len < 6 || !tt_str_starts_with(*text, "\\u") ||
        !tt_parse_hex((struct tt_str){text->ptr + 2, 4}, &value))
        return false;
    *unit = (uint32_t)value;
    *text = tt_str_after(*text, 6);
    return true;
}

static bool parse_escape(struct tt_str *text, uint32_t *character)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = text->len > 1 ? memchr(letters, text->ptr[1], sizeof letters - 1) : NULL;
    if (letter) {
        *character = (uint32_t)meanings[letter - letters];
        *text = tt_str_after(*text, 2);
        return true;
    }
    if (!parse_unit(text, character))
        return false;
    struct tt_str rest = *text;
    uint32_t low;
    if (parse_unit(&rest, &low) && tt_utf16_pair(*character, low)) {
        *character = tt_utf16_pair(*character, low);
        *text = rest;
    }
    return true;
}

bool tt_json_unescape(struct tt_str escaped, char *to, size_t *length)
{
    *length = 0;
    while (escaped.len) {
        uint32_t character;
        if (escaped.ptr[0] != '\\') {
            to[(*length)++] = escaped.ptr[0];
            escaped = tt_str_after(escaped, 1);
        } else if (parse_escape(&escaped, &character)) {
            *length += tt_utf8_encode(character, to + *length);
        } else {
            return false;
        }
    }
    return true;
}

/* Parses white space, then one of `choices`. */
static bool parse_one_of(struct tt_str *text, const char *choices)
{
    while (text->len && (unsigned char)text->ptr[0] <= ' ')
        *text = tt_str_after(*text, 1);
    bool found = text->len && strchr(choices, text->ptr[0]);
    *text = tt_str_after(*text, found);
    return found;
}

static bool starts_with_key(struct tt_str text)
{
    if (!parse_one_of(&text, "\""))
        return false;
    struct tt_str key;
    return tt_str_split(&text, '"', &key) && parse_one_of(&text, ":");
}

static bool could_follow_value(struct tt_str text, bool in_array)
{
    if (parse_one_of(&text, in_array ? "]" : "}"))
        return parse_one_of(&text, ",]}{") || text.len == 0;
    return parse_one_of(&text, ",") &&
           (in_array || parse_one_of(&text, "}") || starts_with_key(text));
}

const char *tt_json_guess_string_end(struct tt_str rest, bool in_array)
{
    for (size_t i = 0; i < rest.len; i++) {
        struct tt_str after = tt_str_after(rest, i + 1);
        if (rest.ptr[i] == '"' && could_follow_value(after, in_array))
            return rest.ptr + i;
        if (rest.ptr[i] == '{' && starts_with_key(after)) /* it has run into the next object */
            break;
    }
    return NULL;
}
