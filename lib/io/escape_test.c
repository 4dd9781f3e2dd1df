#include "io/escape.h"

#include "render/units.h"
#include "testing/traces.h"

static const char *written(void (*write)(struct tt_output *, struct tt_str), struct tt_str text)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    write(&out, text);
    return tt_test_keep(&out).ptr;
}

START_TEST(terminal_gets_no_control_characters)
{
    ck_assert_str_eq(written(tt_write_plain, TT_BYTES_OF("a\x1b[2J\0\n\xC2\x9B\xE2\x80\xA8\xFF")),
                     "a\\x1b[2J\\x00\\n\\x9b\\u2028\xEF\xBF\xBD");
}
END_TEST

START_TEST(markup_stays_text)
{
    ck_assert_str_eq(written(tt_write_xml, tt_str_of("</script>&\"'\x01")),
                     "&lt;/script&gt;&amp;&quot;&#39;\\x01");
    ck_assert_str_eq(written(tt_write_markdown, tt_str_of("a|b <i> `c` [d](e) @f\n")),
                     "a\\|b &lt;i&gt; \\`c\\` \\[d\\](e) @&#8203;f\\\\n");
}
END_TEST

START_TEST(spreadsheet_gets_no_formula)
{
    static const char *const cases[][2] = {
        {"plain", "plain"},
        {"=1+1", "'=1+1"},
        {"+a", "'+a"},
        {"-a", "'-a"},
        {" @a", "' @a"},
        {"\t=a", "\\t=a"},
        {"=A(\"x\",1)", "\"'=A(\"\"x\"\",1)\""},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        ck_assert_str_eq(written(tt_write_csv, tt_str_of(cases[i][0])), cases[i][1]);
}
END_TEST

START_TEST(wide_characters_take_two_columns_and_are_never_split)
{
    struct tt_str text = tt_str_of("a\xE8\xAE\xA1\xE7\xAE\x97\t");
    ck_assert_uint_eq(tt_plain_width(text), 7);
    tt_assert_text(tt_plain_head(text, 4), "a\xE8\xAE\xA1");
    tt_assert_text(tt_plain_tail(text, 5), "\xE7\xAE\x97\t");
}
END_TEST

START_TEST(durations_have_four_digits_and_a_fitting_unit)
{
    static const struct {
        int64_t ns;
        const char *text;
    } cases[] = {
        {0, "0 ns"},
        {999, "999 ns"},
        {1000, "1.000 us"},
        {12345, "12.35 us"},
        {999949, "999.9 us"},
        {999950, "1.000 ms"},
        {-404666571, "-404.7 ms"},
        {1500000000, "1.500 s"},
        {86400000000000, "86400 s"},
        {INT64_MAX, "9223372037 s"},
    };
    struct tt_digits digits;
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        tt_assert_text(tt_duration_text(cases[i].ns, &digits), cases[i].text);
    tt_assert_text(tt_milliseconds_text(5499, &digits), "0.005 ms");
}
END_TEST

START_TEST(every_byte_is_escaped_alike_within_a_word)
{
    for (int byte = 0; byte <= 0xFF; byte++) {
        char text[] = "abcdefghijklmnopq";
        size_t index = (size_t)byte % 16;
        text[index] = (char)byte;
        struct tt_output whole = {.descriptor = TT_TO_MEMORY}, bytewise = whole;
        tt_write_xml(&whole, (struct tt_str){text, sizeof text - 1});
        for (size_t i = 0; i < sizeof text - 1; i++)
            tt_write_xml(&bytewise, (struct tt_str){text + i, 1});
        const char *expected = tt_test_keep(&bytewise).ptr, *written = tt_test_keep(&whole).ptr;
        ck_assert_str_eq(written, expected);
    }
}
END_TEST

START_TEST(recorded_names_are_scanned_a_word_at_a_time)
{
    struct tt_trace *trace = tt_test_load_path("testdata/node-server.cpuprofile");
    size_t scanned = 0, total = 0;
    for (uint32_t frame = 1; frame < trace->frames.count; frame++) {
        scanned += tt_printable_words(tt_frame_name(trace, frame));
        total += tt_frame_name(trace, frame).len;
    }
    ck_assert_uint_gt(scanned, total * 2 / 3);
    tt_trace_free(trace);
}
END_TEST

START_TEST(a_command_to_github_may_follow_any_space)
{
    ck_assert(tt_starts_log_command(tt_str_of(" \xC2\xA0::error::")));
    ck_assert(!tt_starts_log_command(tt_str_of("std::sort")));
    ck_assert(!tt_starts_log_command(tt_str_of(" ")));
}
END_TEST

TT_RUN_TESTS(terminal_gets_no_control_characters, markup_stays_text, spreadsheet_gets_no_formula,
             wide_characters_take_two_columns_and_are_never_split,
             durations_have_four_digits_and_a_fitting_unit,
             every_byte_is_escaped_alike_within_a_word, recorded_names_are_scanned_a_word_at_a_time,
             a_command_to_github_may_follow_any_space)
