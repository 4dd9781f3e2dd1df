/* A streaming pull parser for JSON: the caller asks for one token at a time, and no tree is built.
 *
 * It takes what producers really write: trailing commas, bare words such as NaN, and control
 * characters in strings. Text that it returns is valid until the next call. After the first fault
 * every call does nothing and yields "no more", so loops end and the caller checks `status` once.
 */
#ifndef TT_JSON_PARSER_H
#define TT_JSON_PARSER_H

#include "base/number.h"
#include "base/vector.h"
#include "io/read_ahead.h"
#include "json/scan.h"

enum tt_json_status {
    TT_JSON_OK,
    TT_JSON_CUT, /* the input ended inside a value */
    TT_JSON_BROKEN,
    TT_JSON_NO_MEMORY,
};

struct tt_json {
    const char *at, *end;
    enum tt_json_status status;
    const char *problem; /* why it is broken; `at` is where */

    int64_t pin;   /* the input is kept from this offset on, unless it is TT_NONE */
    bool careful;  /* parse what is skipped, so that a missing bracket shows at once */
    bool lenient;  /* guess which quotes end a string, for text that was written unescaped */
    bool repaired; /* set when a string's meaning had to be guessed */

    struct tt_input *in; /* NULL when parsing memory */
    const char *start;   /* of that memory */
    bool first, in_array;
    tt_chars scratch;
};

enum tt_json_type {
    TT_JSON_NOTHING, /* after a fault */
    TT_JSON_STRING,
    TT_JSON_WORD, /* a number, true, false, null, or an unquoted word such as NaN */
    TT_JSON_CONTAINER,
};

struct tt_json_value {
    enum tt_json_type type;
    struct tt_str text; /* unescaped; empty for a container */
};

enum { TT_JSON_END = -1 };

struct tt_json tt_json_from_input(struct tt_input *in);
struct tt_json tt_json_from_memory(struct tt_str text);
void tt_json_release(struct tt_json *json);

/* The functions that are inline here take compact JSON in a few instructions, and leave all else to
 * their slow twins. */

/* Whether a short token can be read without checking for the end of the window. */
TT_INLINE bool tt_json_has_room(const struct tt_json *json)
{
    return json->end - json->at >= (ptrdiff_t)2 * TT_JSON_SHORT_TOKEN && json->status == TT_JSON_OK;
}

int tt_json_peek_slowly(struct tt_json *json);

/* The first byte of the next token, or TT_JSON_END. */
static inline int tt_json_peek(struct tt_json *json)
{
    if (json->at < json->end && (unsigned char)*json->at > ' ' && json->status == TT_JSON_OK)
        return (unsigned char)*json->at;
    return tt_json_peek_slowly(json);
}

/* Steps into the next value if it starts with `bracket`, and otherwise skips it. */
bool tt_json_enter(struct tt_json *json, char bracket);

bool tt_json_next_key_slowly(struct tt_json *json, struct tt_str *key);
bool tt_json_next_item_slowly(struct tt_json *json);

/* Step to the next member of the object or array that was entered. The caller then takes exactly
 * one value. False, having stepped out, when there are no more. */
TT_INLINE bool tt_json_next_key(struct tt_json *json, struct tt_str *key)
{
    const char *at = json->at + !json->first;
    if (!tt_json_has_room(json) || (!json->first && at[-1] != ',') || *at != '"')
        return tt_json_next_key_slowly(json, key);
    const char *quote = tt_json_scan_short_string(at + 1);
    if (quote[0] != '"' || quote[1] != ':')
        return tt_json_next_key_slowly(json, key);
    *key = (struct tt_str){at + 1, (size_t)(quote - at - 1)};
    json->at = quote + 2;
    json->first = json->in_array = false;
    return true;
}

TT_INLINE bool tt_json_next_item(struct tt_json *json)
{
    if (!tt_json_has_room(json) || json->first || json->at[0] != ',' || json->at[1] == ']' ||
        json->at[1] <= ' ')
        return tt_json_next_item_slowly(json);
    json->at++;
    json->in_array = true;
    return true;
}

struct tt_json_value tt_json_parse_slowly(struct tt_json *json);

/* Parses the next value. A container is skipped. */
TT_INLINE struct tt_json_value tt_json_parse_value(struct tt_json *json)
{
    const char *at = json->at;
    if (!tt_json_has_room(json) || *at != '"' || json->lenient)
        return tt_json_parse_slowly(json);
    const char *quote = tt_json_scan_string(at + 1, json->end);
    if (quote == json->end || *quote != '"')
        return tt_json_parse_slowly(json);
    json->at = quote + 1;
    return (struct tt_json_value){TT_JSON_STRING, {at + 1, (size_t)(quote - at - 1)}};
}

/* Skips the next value, checking only that its strings and brackets close. */
void tt_json_skip(struct tt_json *json);

/* Parses the next value if it is a whole number of at most fifteen digits, with no sign. */
TT_INLINE bool tt_json_parse_digits(struct tt_json *json, int64_t *value)
{
    const char *end = tt_json_has_room(json) ? tt_json_scan_digits(json->at, value) : json->at;
    if (end == json->at || (*end != ',' && *end != '}' && *end != ']'))
        return false;
    json->at = end;
    return true;
}

/* Parses a number, or a string that holds one, times 10^`scale`. TT_NONE for anything else. */
int64_t tt_json_parse_scaled(struct tt_json *json, int scale);

TT_INLINE int64_t tt_json_parse_integer(struct tt_json *json)
{
    int64_t value;
    return tt_json_parse_digits(json, &value) ? value : tt_json_parse_scaled(json, 0);
}

/* Parses microseconds, and gives nanoseconds. */
TT_INLINE int64_t tt_json_parse_micros(struct tt_json *json)
{
    int64_t value;
    return tt_json_parse_digits(json, &value) ? value * 1000 : tt_json_parse_scaled(json, 3);
}

static inline int64_t tt_json_offset(const struct tt_json *json)
{
    return json->in ? tt_input_offset(json->in, json->at) : json->at - json->start;
}

/* The preparsed record of this kind for what comes next, or NULL. Careful parsing uses none. */
static inline const void *tt_json_preparsed(const struct tt_json *json, int kind)
{
    const struct tt_preparsed *record = tt_input_preparsed(json->in, json->at);
    return record && record->kind == kind && !json->careful && json->status == TT_JSON_OK ? record
                                                                                          : NULL;
}

/* What lies between two offsets, neither before the pin. Valid until the next call. */
struct tt_str tt_json_span(const struct tt_json *json, int64_t from, int64_t to);

/* Goes to an offset between the pin and the furthest byte read, and forgets any fault. */
void tt_json_seek(struct tt_json *json, int64_t offset);

/* Moves to the next `byte`, whatever the syntax. False if the input ends first. */
bool tt_json_find_byte(struct tt_json *json, char byte);

#endif
