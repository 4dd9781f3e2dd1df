#include "render/escape_cache.h"

#include "io/escape.h"
#include "testing/testing.h"
#include "json/writer.h"

/* Writes each string through the cache three times, and compares with escaping it. */
static void assert_same_as_escaping(tt_escape_fn *escape)
{
    struct tt_trace *trace = tt_trace_new();
    struct tt_output text = {TT_TO_MEMORY}, cached = {TT_TO_MEMORY}, escaped = {TT_TO_MEMORY};
    for (size_t length = 0; length < 1100; length++) {
        tt_trace_intern(trace, tt_output_text(&text));
        tt_write_char(&text, "a\"\x1b,\\ "[length % 6]);
    }
    struct tt_escape_cache cache = {trace, escape};
    for (uint32_t i = 0; i < 3 * 1100; i++) {
        tt_write_cached(&cached, &cache, i % 1100);
        escape(&escaped, tt_trace_text(trace, i % 1100));
    }
    ck_assert(tt_str_equal(tt_test_keep(&cached), tt_test_keep(&escaped)));
    tt_escape_cache_release(&cache);
    tt_output_release(&text);
    tt_trace_free(trace);
}

START_TEST(cached_text_equals_escaped_text)
{
    assert_same_as_escaping(tt_write_plain);
    assert_same_as_escaping(tt_write_csv);
    assert_same_as_escaping(tt_write_json_string);
}
END_TEST

START_TEST(json_in_csv_equals_json_escaped_as_a_field)
{
    struct tt_str text = TT_BYTES_OF("a\"b\\\n\0\x7F,\xE2\x80\xA8\xC3\xA9");
    struct tt_output json = {TT_TO_MEMORY}, twice = {TT_TO_MEMORY}, once = {TT_TO_MEMORY};
    tt_write_json_string(&json, text);
    tt_write_csv(&twice, tt_test_keep(&json));
    tt_write_json_string_in_csv(&once, text);
    tt_assert_text(tt_test_keep(&twice), tt_test_format("\"%s\"", tt_test_keep(&once).ptr));
}
END_TEST

TT_RUN_TESTS(cached_text_equals_escaped_text, json_in_csv_equals_json_escaped_as_a_field)
