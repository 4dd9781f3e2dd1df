#include "tests/shell.h"

START_TEST(a_format_must_be_named)
{
    tt_assert_holds(shell_failure(2, "trace-tool convert testdata/small.json"), "needs --to");
}
END_TEST

START_TEST(a_timeline_is_of_time_and_of_functions)
{
    tt_assert_holds(shell_failure(2, "trace-tool convert --to json --metric samples "
                                     "testdata/node-server.cpuprofile"),
                    "measures samples");
    tt_assert_holds(
        shell_failure(2, "trace-tool convert --to perfetto --by file testdata/small.json"), "--by");
}
END_TEST

START_TEST(what_is_lost_is_told_and_is_no_damage)
{
    struct shell_result result =
        shell("trace-tool convert --strict --to folded testdata/workerd.perfetto >$TMP/out");
    ck_assert_int_eq(result.status, 0);
    tt_assert_holds(result.err, "lost in conversion");
    tt_assert_holds(result.err, "4 counter values");
}
END_TEST

START_TEST(a_repaired_workerd_trace_needs_no_second_repair)
{
    const char *expected =
        shell_output("trace-tool top -n 0 --format csv testdata/workerd.perfetto");
    ck_assert_str_eq(shell_output("trace-tool convert --to perfetto testdata/workerd.perfetto | "
                                  "trace-tool top -n 0 --format csv --as-recorded -"),
                     expected);
}
END_TEST

TT_RUN_TESTS(a_format_must_be_named, a_timeline_is_of_time_and_of_functions,
             what_is_lost_is_told_and_is_no_damage, a_repaired_workerd_trace_needs_no_second_repair)
