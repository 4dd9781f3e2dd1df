#include "render/finding_words.h"

#include "testing/reports.h"

#define MS(count) (INT64_C(1000000) * (count))

static struct tt_subject function_named(const struct tt_trace *trace, const char *name)
{
    uint32_t frame = 1;
    while (!tt_str_is(tt_frame_name(trace, frame), name))
        frame++;
    return (struct tt_subject){frame, tt_frame_name(trace, frame)};
}

/* Every member has a value of its own, so the text shows which one a key stands for. */
static void write_example(struct tt_output *out, const struct tt_wording *wording)
{
    struct tt_test_view view = {0};
    tt_test_open(&view, tt_test_profile("outer@a.js;inner@a.js 1|second@a.js 1"));
    struct tt_subject name = function_named(view.trace, "inner"),
                      caller = function_named(view.trace, "outer");
    struct tt_culprit culprits[] = {{{MS(70)}, name.frame, caller.frame},
                                    {{MS(20)}, function_named(view.trace, "second").frame}};
    struct tt_finding finding = {wording,
                                 .time = MS(100),
                                 .whole = MS(400),
                                 .peak = MS(70),
                                 .other = MS(5),
                                 .count = 3,
                                 .from_bytes = 1 << 20,
                                 .to_bytes = 2 << 20,
                                 .interval = {11, 22},
                                 .name = name,
                                 .caller = caller,
                                 .culprits = culprits,
                                 .culprit_count = TT_COUNT(culprits)};
    tt_write_format(out, "%s: ", wording->code);
    tt_write_finding_message(out, view.trace, &finding);
    tt_write_text(out, "\n  $ ");
    tt_write_finding_command(out, view.trace, &finding);
    tt_write_char(out, '\n');
    tt_test_close(&view);
}

START_TEST(every_rule_has_its_message_and_command)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (size_t i = 0; tt_rule_wording(i); i++)
        write_example(&out, tt_rule_wording(i));
    struct tt_str actual = tt_test_keep(&out),
                  expected = tt_test_read("testdata/finding-words.txt");
    tt_assert_lacks(actual.ptr, "{");
    for (struct tt_str line, wanted; tt_str_split(&actual, '\n', &line);) {
        ck_assert_msg(tt_str_split(&expected, '\n', &wanted), "no line for %s",
                      tt_test_string(line));
        tt_assert_text(line, tt_test_string(wanted));
    }
    tt_assert_text(expected, "");
}
END_TEST

START_TEST(an_unknown_key_is_not_taken_for_another)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    write_example(&out, &(struct tt_wording){"code", "{tiem}", "", "{nmae}"});
    ck_assert_str_eq(tt_test_keep(&out).ptr, "code: {tiem}\n  $ trace-tool '{nmae}'\n");
}
END_TEST

TT_RUN_TESTS(every_rule_has_its_message_and_command, an_unknown_key_is_not_taken_for_another)
