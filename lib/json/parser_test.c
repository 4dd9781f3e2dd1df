#include "json/parser.h"

#include <jansson.h>

#include "base/utf8.h"
#include "testing/testing.h"

static json_t *random_string(uint64_t *seed)
{
    static const uint32_t characters[] = {'a', 'z', ' ', '"', '\\', '/',  '\n',   '\t',
                                          1,   '{', ']', ',', ':',  0xE9, 0x4EF7, 0x1F6D2};
    char text[64 * TT_UTF8_MAX_BYTES];
    size_t length = 0;
    for (uint64_t left = tt_test_random(seed) % 48; left; left--) {
        uint64_t choice = tt_test_random(seed) % (3 * TT_COUNT(characters));
        length +=
            tt_utf8_encode(choice < TT_COUNT(characters) ? characters[choice] : 'x', text + length);
    }
    return json_stringn(text, length);
}

static json_t *random_value(uint64_t *seed, int depth)
{
    uint64_t choice = tt_test_random(seed) % (depth ? 9 : 5), bits = tt_test_random(seed);
    if (choice == 0)
        return bits % 3 ? json_boolean(bits & 8) : json_null();
    if (choice == 1)
        return json_integer((int64_t)(bits >> (1 + bits % 63)) * (bits & 1 ? -1 : 1));
    if (choice == 2)
        return json_real((double)(bits % 2000001) / 1024 * (bits & 1 ? -1e-30 : 1e30) + 0.5);
    if (choice < 5)
        return random_string(seed);
    json_t *container = choice < 7 ? json_array() : json_object();
    for (uint64_t left = bits % 6; left; left--) {
        json_t *key = random_string(seed), *member = random_value(seed, depth - 1);
        if (json_is_array(container))
            json_array_append_new(container, member);
        else
            json_object_set_new(container, json_string_value(key), member);
        json_decref(key);
    }
    return container;
}

static json_t *parse_word(struct tt_str word)
{
    int64_t integer;
    double real;
    if (tt_parse_integer(word, &integer))
        return json_integer(integer);
    if (tt_parse_double(word, &real))
        return json_real(real);
    return tt_str_is(word, "null") ? json_null() : json_boolean(tt_str_is(word, "true"));
}

static json_t *parse_value(struct tt_json *json)
{
    int next = tt_json_peek(json);
    struct tt_str key;
    if (next == '[' && tt_json_enter(json, '[')) {
        json_t *array = json_array();
        while (tt_json_next_item(json))
            json_array_append_new(array, parse_value(json));
        return array;
    }
    if (next == '{' && tt_json_enter(json, '{')) {
        json_t *object = json_object();
        while (tt_json_next_key(json, &key)) {
            const char *name = tt_test_string(key);
            json_object_set_new(object, name, parse_value(json));
        }
        return object;
    }
    struct tt_json_value value = tt_json_parse_value(json);
    return value.type == TT_JSON_STRING ? json_stringn(value.text.ptr, value.text.len)
                                        : parse_word(value.text);
}

/* A list long enough that tokens of every kind straddle the ends of the input's window. */
static json_t *random_list(uint64_t seed)
{
    json_t *list = json_array();
    for (int i = 0; i < 1500; i++)
        json_array_append_new(list, random_value(&seed, 4));
    return list;
}

static void check_against_jansson(const json_t *list, size_t flags)
{
    char *text = json_dumps(list, flags);
    struct tt_error err = {0};
    struct tt_input in;
    ck_assert(tt_input_open(&in, tt_test_write("list.json", tt_str_of(text)), NULL, &err));
    struct tt_json json = tt_json_from_input(&in);
    size_t count = 0;
    for (bool listed = tt_json_enter(&json, '['); listed && tt_json_next_item(&json); count++) {
        if (count % 2) {
            tt_json_skip(&json);
            continue;
        }
        json_t *value = parse_value(&json);
        if (!json_equal(value, json_array_get(list, count)))
            ck_abort_msg("item %zu differs", count);
        json_decref(value);
    }
    ck_assert_int_eq(json.status, TT_JSON_OK);
    ck_assert_uint_eq(count, json_array_size(list));
    ck_assert_int_eq(tt_json_offset(&json), (int64_t)strlen(text));
    tt_json_release(&json);
    tt_input_close(&in);
    free(text);
}

START_TEST(parses_and_skips_random_documents_as_jansson_wrote_them)
{
    static const size_t layouts[] = {JSON_COMPACT, JSON_INDENT(3),
                                     JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH};
    for (uint64_t seed = 0; seed < 9; seed++) {
        json_t *list = random_list(seed);
        check_against_jansson(list, layouts[seed % TT_COUNT(layouts)]);
        json_decref(list);
    }
}
END_TEST

START_TEST(every_proper_start_of_a_document_is_cut_not_broken)
{
    struct tt_str whole = tt_test_json("{'a': [1, 'x\\\\', {'b\\'': null}], 'c': -2.5e3}");
    for (size_t length = 0; length < whole.len; length++) {
        for (int skip = 0; skip < 2; skip++) {
            struct tt_json json = tt_json_from_memory((struct tt_str){whole.ptr, length});
            if (skip)
                tt_json_skip(&json);
            else
                json_decref(parse_value(&json));
            ck_assert_msg(json.status == TT_JSON_CUT, "%zu bytes give status %d", length,
                          json.status);
            tt_json_release(&json);
        }
    }
}
END_TEST

static const char *rewritten(const char *text, bool lenient)
{
    struct tt_json json = tt_json_from_memory(tt_str_of(text));
    json.lenient = lenient;
    json_t *value = parse_value(&json);
    char *dumped = json_dumps(value, JSON_COMPACT);
    const char *result = json.status
                             ? json.problem
                             : tt_test_format("%s%s", dumped, json.repaired ? " repaired" : "");
    free(dumped);
    json_decref(value);
    tt_json_release(&json);
    return result;
}

START_TEST(accepts_trailing_commas_but_not_missing_ones)
{
    ck_assert_str_eq(rewritten("{\"a\":[1,2,],}", false), "{\"a\":[1,2]}");
    tt_assert_holds(rewritten("[1 2]", false), "expected a comma");
    tt_assert_holds(rewritten("{\"a\" 1}", false), "expected a colon");
    tt_assert_holds(rewritten("{a:1}", false), "expected a key");
}
END_TEST

START_TEST(guesses_at_text_that_was_never_escaped)
{
    ck_assert_str_eq(rewritten("[\"lib\\util\\new\"]", false), "[\"lib\\\\util\\\\new\"] repaired");
    ck_assert_str_eq(rewritten("{\"n\":\"get \"a\", \"b\"\",\"k\":1}", true),
                     "{\"n\":\"get \\\"a\\\", \\\"b\\\"\",\"k\":1} repaired");
    ck_assert_str_eq(rewritten("{\"n\":\"C:\\\",\"k\":1}", true),
                     "{\"n\":\"C:\\\\\",\"k\":1} repaired");
}
END_TEST

START_TEST(gives_microseconds_as_exact_nanoseconds)
{
    struct tt_json json = tt_json_from_memory(tt_test_json(
        "[1798167174232657, 1798167174232657.001, '12', -3, 1e2, null, {}, 99999999999999999, 0]"));
    static const int64_t expected[] = {1798167174232657000,
                                       1798167174232657001,
                                       12000,
                                       -3000,
                                       100000,
                                       TT_NONE,
                                       TT_NONE,
                                       TT_NONE,
                                       0};
    ck_assert(tt_json_enter(&json, '['));
    for (size_t i = 0; i < TT_COUNT(expected); i++) {
        ck_assert(tt_json_next_item(&json));
        ck_assert_int_eq(tt_json_parse_micros(&json), expected[i]);
    }
}
END_TEST

TT_RUN_TESTS(parses_and_skips_random_documents_as_jansson_wrote_them,
             every_proper_start_of_a_document_is_cut_not_broken,
             accepts_trailing_commas_but_not_missing_ones, guesses_at_text_that_was_never_escaped,
             gives_microseconds_as_exact_nanoseconds)
