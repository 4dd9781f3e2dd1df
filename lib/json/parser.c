#include "json/parser.h"

#include "json/scan.h"
#include "json/skip.h"

/* How far lenient parsing looks for the end of a string, and how deep it skips. */
enum { GUESS_BYTES = 16 * 1024, GUESS_DEPTH = 64 };

struct tt_json tt_json_from_input(struct tt_input *in)
{
    return (struct tt_json){.at = in->at, .end = in->end, .pin = TT_NONE, .in = in};
}

struct tt_json tt_json_from_memory(struct tt_str text)
{
    const char *start = text.len ? text.ptr : "";
    return (struct tt_json){.at = start, .end = start + text.len, .pin = TT_NONE, .start = start};
}

void tt_json_release(struct tt_json *json)
{
    free(json->scratch.items);
    json->scratch = (tt_chars){0};
}

static const char *address_of(const struct tt_json *json, int64_t offset)
{
    return json->at + (offset - tt_json_offset(json));
}

struct tt_str tt_json_span(const struct tt_json *json, int64_t from, int64_t to)
{
    return (struct tt_str){address_of(json, from), (size_t)(to - from)};
}

void tt_json_seek(struct tt_json *json, int64_t offset)
{
    json->at = address_of(json, offset);
    if (json->status != TT_JSON_NO_MEMORY)
        json->status = TT_JSON_OK;
}

static bool fail(struct tt_json *json, enum tt_json_status status, const char *problem)
{
    if (json->status == TT_JSON_OK) {
        json->status = status;
        json->problem = problem;
    }
    return false;
}

static bool fail_cut(struct tt_json *json)
{
    return fail(json, TT_JSON_CUT, "the JSON ends inside a value");
}

static bool fail_at(struct tt_json *json, int next, const char *problem)
{
    return next == TT_JSON_END ? fail_cut(json) : fail(json, TT_JSON_BROKEN, problem);
}

/* Reads on, keeping everything from `at` and from the pin. Pointers into the window go stale. */
static bool refill(struct tt_json *json)
{
    struct tt_input *in = json->in;
    if (!in)
        return false;
    in->at = json->pin == TT_NONE ? json->at : address_of(json, json->pin);
    ptrdiff_t behind = json->at - in->at;
    bool more = tt_input_more(in);
    json->at = in->at + behind;
    json->end = in->end;
    return more;
}

static bool is_space(char c)
{
    return (unsigned char)c <= ' ';
}

int tt_json_peek_slowly(struct tt_json *json)
{
    while (json->status == TT_JSON_OK) {
        const char *at = json->at;
        while (at < json->end && is_space(*at))
            at++;
        json->at = at;
        if (at < json->end)
            return (unsigned char)*at;
        if (!refill(json))
            break;
    }
    return TT_JSON_END;
}

bool tt_json_find_byte(struct tt_json *json, char byte)
{
    do {
        const char *found = memchr(json->at, byte, (size_t)(json->end - json->at));
        json->at = found ? found : json->end;
        if (found)
            return true;
    } while (refill(json));
    return false;
}

/* The quote that ends the string whose text starts at `at`, or NULL if `end` comes first. */
static inline const char *find_quote(const char *at, const char *end, bool *escaped)
{
    for (; (at = tt_json_scan_string(at, end)) < end; at += 2) {
        if (*at == '"')
            return at;
        *escaped = true;
        if (end - at < 2)
            break;
    }
    return NULL;
}

/* Parses the string at `at`, as it is written. */
static inline bool parse_quoted(struct tt_json *json, struct tt_str *text, bool *escaped)
{
    const char *quote;
    while (!(quote = find_quote(json->at + 1, json->end, escaped)))
        if (!refill(json))
            return fail_cut(json);
    *text = (struct tt_str){json->at + 1, (size_t)(quote - json->at - 1)};
    json->at = quote + 1;
    return true;
}

/* A string with a bad escape, such as a Windows path, was not escaped at all and stays as it is. */
static struct tt_str unescape(struct tt_json *json, struct tt_str text)
{
    size_t length;
    if (!TT_RESERVE(&json->scratch, text.len))
        fail(json, TT_JSON_NO_MEMORY, "out of memory");
    else if (tt_json_unescape(text, json->scratch.items, &length))
        return (struct tt_str){json->scratch.items, length};
    json->repaired = true;
    return text;
}

static inline bool parse_string(struct tt_json *json, struct tt_str *text)
{
    bool escaped = false;
    if (!parse_quoted(json, text, &escaped))
        return false;
    if (escaped)
        *text = unescape(json, *text);
    return true;
}

static bool parse_guessed_string(struct tt_json *json, struct tt_str *text)
{
    while (json->end - json->at < GUESS_BYTES && refill(json))
        continue;
    struct tt_str rest = {json->at + 1, TT_MIN((size_t)(json->end - json->at - 1), GUESS_BYTES)};
    const char *guess = tt_json_guess_string_end(rest, json->in_array);
    bool escaped = false;
    if (!guess || guess == find_quote(rest.ptr, json->end, &escaped))
        return parse_string(json, text);
    *text = (struct tt_str){rest.ptr, (size_t)(guess - rest.ptr)};
    json->at = guess + 1;
    json->repaired = true;
    return true;
}

static bool is_word_byte(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '-' ||
           c == '.' || c == '+';
}

static bool parse_word(struct tt_json *json, struct tt_str *text)
{
    size_t length = 0;
    do {
        while (json->at + length < json->end && is_word_byte(json->at[length]))
            length++;
    } while (json->at + length == json->end && refill(json));
    if (!length)
        return fail(json, TT_JSON_BROKEN, "expected a value");
    if (json->in && json->at + length == json->end)
        return fail_cut(json); /* more digits may have followed */
    *text = (struct tt_str){json->at, length};
    json->at += length;
    return true;
}

static void skip_container(struct tt_json *json)
{
    struct tt_json_skipper skipper = {.depth = 1};
    for (json->at++; (json->at = tt_json_skip_on(&skipper, json->at, json->end), skipper.depth);) {
        if (skipper.broken)
            fail(json, TT_JSON_BROKEN, "a string holds an unescaped quote");
        else if (!refill(json))
            fail_cut(json);
        if (json->status != TT_JSON_OK)
            return;
    }
}

static void skip_carefully(struct tt_json *json, int depth)
{
    int next = tt_json_peek(json);
    struct tt_str key;
    if (depth == GUESS_DEPTH)
        fail(json, TT_JSON_BROKEN, "nested too deeply");
    else if (next == '{' && tt_json_enter(json, '{'))
        while (tt_json_next_key(json, &key))
            skip_carefully(json, depth + 1);
    else if (next == '[' && tt_json_enter(json, '['))
        while (tt_json_next_item(json))
            skip_carefully(json, depth + 1);
    else
        tt_json_parse_value(json);
}

struct tt_json_value tt_json_parse_slowly(struct tt_json *json)
{
    struct tt_json_value value = {TT_JSON_CONTAINER, {"", 0}};
    int next = tt_json_peek(json);
    if (next == '"') {
        value.type = TT_JSON_STRING;
        if (json->lenient)
            parse_guessed_string(json, &value.text);
        else
            parse_string(json, &value.text);
    } else if (next == '{' || next == '[') {
        if (json->careful || json->lenient)
            skip_carefully(json, 0);
        else
            skip_container(json);
    } else if (next == TT_JSON_END) {
        fail_cut(json);
    } else {
        value.type = TT_JSON_WORD;
        parse_word(json, &value.text);
    }
    return json->status == TT_JSON_OK ? value : (struct tt_json_value){TT_JSON_NOTHING, {"", 0}};
}

void tt_json_skip(struct tt_json *json)
{
    struct tt_str text;
    bool escaped = false;
    if (tt_json_peek(json) == '"' && !json->lenient)
        parse_quoted(json, &text, &escaped);
    else
        tt_json_parse_value(json);
}

int64_t tt_json_parse_scaled(struct tt_json *json, int scale)
{
    int64_t value;
    return tt_parse_scaled(tt_json_parse_value(json).text, scale, &value) ? value : TT_NONE;
}

bool tt_json_enter(struct tt_json *json, char bracket)
{
    if (tt_json_peek(json) != bracket) {
        tt_json_skip(json);
        return false;
    }
    json->at++;
    json->first = true;
    return true;
}

/* Steps over a comma, or over `closing`. Gives the member's first byte, or TT_JSON_END. */
static inline int step(struct tt_json *json, char closing)
{
    bool separated = json->first;
    json->first = false;
    json->in_array = closing == ']';
    int next = tt_json_peek(json);
    if (next == ',' && !separated) {
        json->at++;
        next = tt_json_peek(json);
        separated = true;
    }
    if (next == closing)
        json->at++;
    else if (separated && next != TT_JSON_END)
        return next;
    else
        fail_at(json, next, "expected a comma or a closing bracket");
    return TT_JSON_END;
}

bool tt_json_next_item_slowly(struct tt_json *json)
{
    return step(json, ']') != TT_JSON_END;
}

/* Looking for the colon may move the window, and the key in it. */
static bool find_colon(struct tt_json *json, struct tt_str *key)
{
    if (key->len && key->ptr != json->scratch.items) {
        json->scratch.count = 0;
        if (!TT_APPEND(&json->scratch, key->ptr, key->len))
            return fail(json, TT_JSON_NO_MEMORY, "out of memory");
        key->ptr = json->scratch.items;
    }
    int next = tt_json_peek(json);
    return next == ':' || fail_at(json, next, "expected a colon");
}

bool tt_json_next_key_slowly(struct tt_json *json, struct tt_str *key)
{
    int next = step(json, '}');
    if (next != '"')
        return next != TT_JSON_END && fail(json, TT_JSON_BROKEN, "expected a key in quotes");
    if (!parse_string(json, key))
        return false;
    if ((json->at == json->end || *json->at != ':') && !find_colon(json, key))
        return false;
    json->at++;
    return true;
}
