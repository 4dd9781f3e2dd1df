/* Results on real recordings, and on traces that are hard to show. */
#include "tests/shell.h"

/* The figure under `key` in the first row called `name`. */
static int64_t figure(const char *arguments, const char *name, const char *key)
{
    json_t *result = shell_json(shell_output("trace-tool %s -n 0 --format json", arguments)), *row;
    int64_t value = -1;
    size_t index;
    json_array_foreach(json_object_get(result, "rows"), index,
                       row) if (value < 0 &&
                                strcmp(json_string_value(json_object_get(row, "name")), name) == 0)
        value = json_integer_value(json_object_get(row, key));
    json_decref(result);
    return value;
}

/* The expected figures are those of Perfetto's trace_processor v58 and DevTools' engine 0.0.71. */
START_TEST(figures_are_those_of_perfetto_and_devtools)
{
    ck_assert_int_eq(figure("top testdata/workerd.perfetto", "factory_new_worker()", "self"),
                     25139725);
    ck_assert_int_eq(
        figure("top --as-recorded testdata/workerd.perfetto", "RunMicrotasks", "total"), 85215842);
    ck_assert_int_eq(figure("top testdata/node-server.cpuprofile", "pbkdf2Sync", "total"),
                     414669000);
    ck_assert_int_eq(figure("top --thread 30962 testdata/chrome.json.gz", "convolve", "self"),
                     1263531000);
    ck_assert_int_eq(figure("top --thread 30962 testdata/chrome.json.gz", "describePixel", "total"),
                     630206000);
    ck_assert_int_eq(figure("stats testdata/node-trace-events.json.gz", "MinorGC", "p50"),
                     10796000);
    ck_assert_int_eq(
        figure("top --metric samples testdata/node-server.cpuprofile", "pbkdf2Sync", "self"), 155);
}
END_TEST

START_TEST(wasm_page_ranks_functions_and_browser_work_together)
{
    static const char *const names[] = {",convolve,", ",Layout,", ",MinorGC,", ",count_pixels,"};
    const char *json = shell_output("trace-tool top -n 0 --format csv testdata/chrome.json.gz");
    const char *protobuf =
        shell_output("trace-tool top -n 0 --format csv testdata/chrome.pftrace.gz");
    for (size_t i = 0; i < TT_COUNT(names); i++) {
        tt_assert_holds(json, names[i]);
        tt_assert_holds(protobuf, names[i]);
    }
    tt_assert_holds(json, ",putImageData,");
}
END_TEST

START_TEST(every_line_of_a_dump_is_json_in_time_order)
{
    struct tt_str rest = tt_str_of(
                      shell_output("trace-tool txt --format jsonl testdata/chrome.pftrace.gz")),
                  line;
    json_int_t previous = 0;
    size_t count = 0;
    for (; tt_str_split(&rest, '\n', &line); count++) {
        json_t *event = json_loadb(line.ptr, line.len, JSON_DECODE_INT_AS_REAL, NULL);
        json_int_t offset = (json_int_t)json_real_value(json_object_get(event, "offset"));
        if (!event || offset < previous)
            ck_abort_msg("line %zu: %.*s", count + 1, TT_STR_ARGS(line));
        previous = offset;
        json_decref(event);
    }
    ck_assert_uint_gt(count, 6306);
}
END_TEST

START_TEST(tables_have_locations_in_the_project_and_json_has_urls)
{
    tt_test_write(
        "p", tt_test_json(
                 "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2,3]},"
                 "{'id':2,'callFrame':{'functionName':'a','url':'file:///shop/src/"
                 "a.js','lineNumber':4}},"
                 "{'id':3,'callFrame':{'functionName':'b','url':'/shop/node_modules/b/index.js'}}],"
                 "'startTime':0,'endTime':2,'samples':[2,3],'timeDeltas':[0,1]}"));
    tt_assert_holds(shell_output("trace-tool top -q $TMP/p"), "  src/a.js:5\n");
    tt_assert_holds(shell_output("trace-tool tree -q $TMP/p"), "  node_modules/b/index.js\n");
    tt_assert_holds(shell_output("trace-tool top -q --by file $TMP/p"), "  src/a.js\n");
    tt_assert_holds(shell_output("trace-tool top -q --by file --format json $TMP/p"),
                    "\"file:///shop/src/a.js\"");
    tt_test_write("recording.json", tt_test_json("{'version':1,'git':{'root':'/shop/src'},"
                                                 "'files':[{'path':'p','type':'cpu-profile'}]}"));
    tt_assert_holds(shell_output("trace-tool top -q $TMP"), "  src/a.js:5\n");
    tt_assert_holds(shell_output("cd $TMP && sed 's|/shop/src|/work|' recording.json >r && "
                                 "mv r recording.json && sed 's|/shop/|/work/shop/|g' p >q && mv q "
                                 "p && trace-tool top -q ."),
                    "  shop/src/a.js:5\n");
}
END_TEST

/* The functions measured themselves at 58 and 68 ms. */
START_TEST(workerd_profile_alone_leaves_its_waits_out)
{
#define PROFILE " testdata/workers/catalog-alone.cpuprofile.gz"
    ck_assert_int_eq(figure("top -q" PROFILE, "decodeRecord", "self") / 1000000, 58);
    ck_assert_int_eq(figure("top -q" PROFILE, "scoreMatches", "self") / 1000000, 66);
    ck_assert_int_eq(figure("top -q" PROFILE, "(unsampled)", "self"), -1);
    ck_assert_int_eq(figure("top -q --idle" PROFILE, "(unsampled)", "self"), 1313248000);
    ck_assert_int_gt(figure("top --as-recorded" PROFILE, "scoreMatches", "self"), 200000000);
    tt_assert_holds(shell_output("trace-tool info -q" PROFILE), "128.9 ms    1.313 s");
    tt_assert_holds(shell_output("trace-tool report -q" PROFILE), "1.313 s");
    tt_assert_holds(shell("trace-tool top" PROFILE).err, "workerd.async");
    ck_assert_str_eq(shell_output("trace-tool top" PROFILE " 2>&1 >/dev/null | wc -l"), "1\n");
}
END_TEST

START_TEST(slowest_instances_come_first)
{
    const char *slowest = shell_output("trace-tool txt --sort dur -n 1 --name "
                                       "'WorkerEntrypoint::request()' testdata/workerd.perfetto");
    tt_assert_holds(slowest, "562.5 ms");
    tt_assert_holds(slowest, "/checkout?id=31");
}
END_TEST

START_TEST(focus_sees_the_functions_around_a_slice)
{
    const char *forced =
        shell_output("trace-tool stats --focus updatePalette --format csv testdata/chrome.json.gz");
    tt_assert_holds(forced, ",Layout,");
    tt_assert_lacks(forced, ",Paint,");
}
END_TEST

START_TEST(stack_30000_deep_works_in_every_view)
{
    enum { DEPTH = 30000 };
    struct tt_output json = {.descriptor = TT_TO_MEMORY};
    tt_write_char(&json, '[');
    for (int level = 0; level < DEPTH; level++)
        tt_write_format(&json, "{\"ph\":\"X\",\"name\":\"f%d\",\"ts\":%d,\"dur\":%d},", level % 3,
                        level, 2 * (DEPTH - level));
    tt_test_write("deep", tt_test_keep(&json));
    tt_assert_holds(shell_output("trace-tool top --format csv $TMP/deep"),
                    "\n20000000,0.333333,60000000,1,10000,f0,");
    tt_assert_holds(shell_output("trace-tool tree -n 0 $TMP/deep | tail -n 1"), "[29999] f2");
    tt_assert_holds(shell_output("trace-tool tree --reverse $TMP/deep"), "    f0");
    ck_assert_str_eq(shell_output("trace-tool tree --fold-recursion $TMP/deep | grep -c ''"),
                     "5\n");
    tt_assert_holds(shell_output("trace-tool txt --focus f $TMP/deep | tail -n 1"), "[29999] f2");
    tt_assert_holds(shell_output("trace-tool stats --format csv $TMP/deep"), "\n10000,0,");
}
END_TEST

START_TEST(escape_bytes_reach_no_output)
{
    static const char *const commands[] = {"txt",
                                           "txt --format csv",
                                           "txt --format jsonl",
                                           "top",
                                           "top --format markdown",
                                           "top --format csv",
                                           "top --format yaml",
                                           "tree --format json",
                                           "stats --split k",
                                           "info",
                                           "top --name zzz\\|evil --thread evi1"};
    tt_test_write(
        "evil", tt_test_json("[{'ph':'X','name':'evil\\u001b[2J','cat':'\\u001b','ts':0,'dur':1,'"
                             "args':{'k':'\\u001b','\\u001b':1}},"
                             "{'ph':'M','name':'thread_name','args':{'name':'evil\\u001b]0;'}}]"));
    for (size_t i = 0; i < TT_COUNT(commands); i++) {
        const char *output = shell_output("trace-tool %s $TMP/evil 2>&1", commands[i]);
        tt_assert_holds(output, "evil");
        tt_assert_lacks(output, "\x1b");
    }
}
END_TEST

START_TEST(stats_says_why_it_has_nothing_to_show)
{
    struct shell_result no_cpu = shell("trace-tool stats --metric cpu testdata/workerd.perfetto");
    ck_assert_str_eq(no_cpu.out, "");
    tt_assert_holds(no_cpu.err, "have no CPU time");
    tt_assert_holds(shell("trace-tool stats testdata/node-server.cpuprofile").err, "no slices");
}
END_TEST

/* The general path for real numbers would write 8e-05. */
START_TEST(shares_in_json_take_the_fixed_point_path)
{
    const char *json = shell_output("trace-tool top -n 0 --format json testdata/workerd.perfetto");
    tt_assert_holds(json, "\"self_share\": 0.00008,");
}
END_TEST

START_TEST(a_limit_shows_the_first_rows_of_the_whole_ranking)
{
    static const char *const orders[] = {"self", "total", "count"};
    const char *top = "trace-tool top -q --format csv testdata/chrome.json.gz";
    for (size_t i = 0; i < TT_COUNT(orders); i++)
        for (int limit = 1; limit < 100; limit *= 4)
            ck_assert_str_eq(
                shell_output("%s --sort %s -n %d", top, orders[i], limit),
                shell_output("%s --sort %s -n 0 | sed -n 1,%dp", top, orders[i], limit + 1));
}
END_TEST

TT_RUN_TESTS(a_limit_shows_the_first_rows_of_the_whole_ranking,
             tables_have_locations_in_the_project_and_json_has_urls,
             shares_in_json_take_the_fixed_point_path, figures_are_those_of_perfetto_and_devtools,
             wasm_page_ranks_functions_and_browser_work_together,
             every_line_of_a_dump_is_json_in_time_order, workerd_profile_alone_leaves_its_waits_out,
             slowest_instances_come_first, focus_sees_the_functions_around_a_slice,
             stack_30000_deep_works_in_every_view, escape_bytes_reach_no_output,
             stats_says_why_it_has_nothing_to_show)
