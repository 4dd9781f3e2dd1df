#include "record/message.h"

#include <math.h>

#include "base/utf8.h"
#include "io/output.h"
#include "json/parser.h"

enum { DEEPEST = 1000 };

struct tt_str tt_message_member(struct tt_str object, const char *key)
{
    struct tt_json json = tt_json_from_memory(object);
    struct tt_str name, value = {"", 0};
    for (bool is_object = tt_json_enter(&json, '{');
         is_object && !value.len && tt_json_next_key(&json, &name);) {
        bool is_wanted = tt_str_is(name, key);
        tt_json_peek(&json);
        const char *start = json.at;
        tt_json_skip(&json);
        if (is_wanted && json.status == TT_JSON_OK)
            value = (struct tt_str){start, (size_t)(json.at - start)};
    }
    tt_json_release(&json);
    return value;
}

static json_t *make_string(struct tt_str text)
{
    if (tt_utf8_is_valid(text))
        return json_stringn_nocheck(text.len ? text.ptr : "", text.len);
    struct tt_output repaired = {.descriptor = TT_TO_MEMORY};
    for (char bytes[TT_UTF8_MAX_BYTES]; text.len;)
        tt_write(&repaired, (struct tt_str){bytes, tt_utf8_encode(tt_utf8_next(&text), bytes)});
    text = tt_output_text(&repaired);
    json_t *string = repaired.failure ? NULL : json_stringn_nocheck(text.ptr, text.len);
    tt_output_release(&repaired);
    return string;
}

static json_t *make_word(struct tt_str word)
{
    int64_t integer;
    double real;
    if (tt_parse_integer(word, &integer))
        return json_integer(integer);
    if (tt_parse_double(word, &real) && isfinite(real))
        return json_real(real);
    return tt_str_is(word, "true")    ? json_true()
           : tt_str_is(word, "false") ? json_false()
                                      : json_null();
}

static json_t *parse_value(struct tt_json *json, int depth);

static bool parse_members(struct tt_json *json, json_t *object, int depth)
{
    bool ok = tt_json_enter(json, '{');
    for (struct tt_str name; ok && tt_json_next_key(json, &name);) {
        json_t *key = make_string(name);
        ok = json_object_set_new(object, json_string_value(key), parse_value(json, depth)) == 0;
        json_decref(key);
    }
    return ok;
}

static bool parse_items(struct tt_json *json, json_t *array, int depth)
{
    bool ok = tt_json_enter(json, '[');
    while (ok && tt_json_next_item(json))
        ok = json_array_append_new(array, parse_value(json, depth)) == 0;
    return ok;
}

static json_t *parse_value(struct tt_json *json, int depth)
{
    int next = tt_json_peek(json);
    if (next != '{' && next != '[') {
        struct tt_json_value value = tt_json_parse_value(json);
        return value.type == TT_JSON_STRING ? make_string(value.text)
               : value.type == TT_JSON_WORD ? make_word(value.text)
                                            : NULL;
    }
    json_t *container = depth == DEEPEST ? NULL : next == '{' ? json_object() : json_array();
    if (container && (next == '{' ? parse_members : parse_items)(json, container, depth + 1) &&
        json->status == TT_JSON_OK)
        return container;
    json_decref(container);
    return NULL;
}

json_t *tt_message_parse(struct tt_str text)
{
    struct tt_json json = tt_json_from_memory(text);
    json_t *value = parse_value(&json, 0);
    tt_json_release(&json);
    return value;
}

const char *tt_message_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
