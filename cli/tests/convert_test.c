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

/* The samples take turns between two functions, and each slice repeats a URL of 100 kB. */
START_TEST(a_large_timeline_is_announced_before_it_is_written)
{
    shell_output(
        "url=$(printf %%0100000d 0); node='\"callFrame\":{\"url\":\"'$url'\",\"functionName\":'\n"
        "cat >$TMP/profile <<END\n"
        "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,3]},\n"
        "{\"id\":2,$node\"a\"}},{\"id\":3,$node\"b\"}}],\"startTime\":0,\"endTime\":3001000,\n"
        "\"samples\":[$(yes 2,3 | head -n 1500 | paste -sd, -)],\n"
        "\"timeDeltas\":[$(yes 1000 | head -n 3000 | paste -sd, -)]}\n"
        "END");
    static const char *const formats[] = {"perfetto", "json"};
    for (size_t i = 0; i < TT_COUNT(formats); i++)
        tt_assert_holds(
            shell("trace-tool convert --to %s $TMP/profile 2>&1 | head -n 1", formats[i]).out,
            "may take about 300 MB, because the samples become 3000 slices");
    ck_assert_ptr_null(strstr(
        shell("trace-tool convert --to perfetto --until 10ms $TMP/profile >/dev/null").err, " MB"));
}
END_TEST

TT_RUN_TESTS(a_large_timeline_is_announced_before_it_is_written, a_format_must_be_named,
             a_timeline_is_of_time_and_of_functions, what_is_lost_is_told_and_is_no_damage,
             what_stands_beside_the_events_is_told_too,
             a_repaired_workerd_trace_needs_no_second_repair)
