#include "json/writer.h"

#include <jansson.h>

#include "base/utf8.h"
#include "testing/testing.h"

static void write_sample(struct tt_json_writer *json)
{
    tt_json_open(json, NULL, '{');
    tt_json_put_string(json, "name", tt_str_of("a\"b"));
    tt_json_open(json, "empty", '{');
    tt_json_close(json, '}');
    tt_json_newline(json);
    tt_json_open(json, "rows", '[');
    for (int row = 0; row < 2; row++) {
        tt_json_newline(json);
        tt_json_open(json, NULL, '[');
        tt_json_put_integer(json, NULL, -row);
        tt_json_put_bool(json, NULL, row);
        tt_json_close(json, ']');
    }
    tt_json_newline(json);
    tt_json_close(json, ']');
    tt_json_put_null(json, "last");
    tt_json_close(json, '}');
}

static const char *sample(bool is_spaced)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    write_sample(&(struct tt_json_writer){&out, is_spaced});
    return tt_test_keep(&out).ptr;
}

START_TEST(lines_break_only_where_asked)
{
    tt_assert_text(tt_test_json("{'name':'a\\'b','empty':{},\n"
                                "'rows':[\n"
                                "[0,false],\n"
                                "[-1,true]\n"
                                "],'last':null}"),
                   sample(false));
}
END_TEST

START_TEST(spaced_output_is_indented_by_depth)
{
    tt_assert_text(tt_test_json("{'name': 'a\\'b', 'empty': {},\n"
                                "  'rows': [\n"
                                "    [0,false],\n"
                                "    [-1,true]\n"
                                "  ], 'last': null}"),
                   sample(true));
}
END_TEST

START_TEST(any_string_can_be_a_key_and_infinity_is_null)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_json_writer json = {&out};
    tt_json_open(&json, NULL, '{');
    tt_json_put_double(&json, "half", 0.5);
    tt_json_put_string(&json, NULL, tt_str_of("\n\xFF"));
    tt_json_end_key(&json);
    tt_json_put_double(&json, NULL, INFINITY);
    tt_json_put_double(&json, "nan", NAN);
    tt_json_close(&json, '}');
    tt_assert_text(tt_test_keep(&out), "{\"half\":0.5,\"\\n\xEF\xBF\xBD\":null,\"nan\":null}");
}
END_TEST

START_TEST(jansson_reads_back_every_character)
{
    struct tt_output all = {.descriptor = TT_TO_MEMORY}, out = all;
    for (uint32_t character = 0; character <= 0x10FFFF;
         character += character < 0x11000 ? 1 : 257) {
        char bytes[TT_UTF8_MAX_BYTES];
        tt_write(&all, (struct tt_str){bytes, tt_utf8_encode(character, bytes)});
    }
    struct tt_str text = tt_test_keep(&all);
    tt_write_json_string(&out, text);
    json_t *string = json_loads(tt_test_keep(&out).ptr, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    ck_assert(
        tt_str_equal(text, (struct tt_str){json_string_value(string), json_string_length(string)}));
    json_decref(string);
}
END_TEST

static bool write_to_memory(const void *expected)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    write_sample(&(struct tt_json_writer){&out, .is_spaced = true});
    bool ok = tt_output_flush(&out);
    ck_assert(!ok || tt_str_is(tt_output_text(&out), expected));
    tt_output_release(&out);
    return ok;
}

START_TEST(output_is_complete_unless_a_failure_is_reported)
{
    tt_test_each_allocation(write_to_memory, sample(true));
}
END_TEST

TT_RUN_TESTS(lines_break_only_where_asked, spaced_output_is_indented_by_depth,
             any_string_can_be_a_key_and_infinity_is_null, jansson_reads_back_every_character,
             output_is_complete_unless_a_failure_is_reported)
