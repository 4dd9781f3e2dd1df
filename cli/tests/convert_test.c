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

START_TEST(what_stands_beside_the_events_is_told_too)
{
    tt_test_write(
        "saved.json",
        tt_test_json(
            "{'metadata':{'cpuThrottling':4,'sourceMaps':[{'url':'a.js','sourceMapUrl':'a.js.map',"
            "'sourceMap':{'version':3,'sources':[],'mappings':''}}]},"
            "'traceEvents':[{'ph':'X','pid':1,'tid':1,'ts':0,'dur':1,'name':'a'}]}"));
    tt_assert_holds(
        shell("trace-tool convert --to json $TMP/saved.json").err,
        "2 kinds of detail were lost in conversion: 1 recording setting; 1 saved source map\n");
#define TO_PPROF "trace-tool convert --to pprof testdata/node-server.cpuprofile"
    tt_assert_holds(shell(TO_PPROF).err, " samples; the samples by line of 1 trace\n");
    tt_assert_lacks(shell(TO_PPROF " --by line").err, "by line");
}
END_TEST

START_TEST(a_repaired_workerd_trace_needs_no_second_repair)
{
    const char *expected =
        shell_output("trace-tool top -n 0 --format csv testdata/workerd.perfetto");
    ck_assert_str_eq(shell_output("trace-tool convert -q --to perfetto testdata/workerd.perfetto | "
                                  "trace-tool top -n 0 --format csv --as-recorded -"),
                     expected);
}
END_TEST

TT_RUN_TESTS(a_format_must_be_named, a_timeline_is_of_time_and_of_functions,
             what_is_lost_is_told_and_is_no_damage, what_stands_beside_the_events_is_told_too,
             a_repaired_workerd_trace_needs_no_second_repair)
