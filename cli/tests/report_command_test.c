/* report, requests and --symbols, on real recordings. */
#include "testing/reports.h"
#include "tests/shell.h"

static int64_t sum_of(json_t *split)
{
    int64_t sum = 0;
    for (void *at = json_object_iter(split); at; at = json_object_iter_next(split, at))
        sum += strcmp(json_object_iter_key(at), "idle") != 0
                   ? json_integer_value(json_object_iter_value(at))
                   : 0;
    return sum;
}

START_TEST(a_file_alone_gets_a_report)
{
    const char *text = shell_output("trace-tool testdata/chrome.json.gz");
    ck_assert_str_eq(text, shell_output("trace-tool report testdata/chrome.json.gz"));
    tt_assert_holds(text, "at 4x CPU throttling");
    tt_assert_holds(text, "7 long tasks");
    tt_assert_holds(text, "wasm-hot-function: convolve");
    tt_assert_holds(text, "copyOutOfWasm");
    tt_assert_holds(shell_output("trace-tool testdata/chrome.json.gz --long-task 2s"),
                    "1 long task over");
    tt_assert_holds(shell_output("trace-tool testdata/workerd.perfetto"), "js 87%");
}
END_TEST

START_TEST(the_split_adds_up_to_the_ranking)
{
    static const char *const files[] = {"chrome.json.gz", "chrome.pftrace.gz",
                                        "node-server.cpuprofile", "workerd.perfetto"};
    for (size_t i = 0; i < TT_COUNT(files); i++) {
        json_t *report =
            shell_json(shell_output("trace-tool report -q --format json testdata/%s", files[i]));
        json_t *top =
            shell_json(shell_output("trace-tool top -q --format json testdata/%s", files[i]));
        ck_assert_int_eq(sum_of(json_object_get(report, "split")),
                         json_integer_value(json_object_get(top, "total")));
        json_decref(report);
        json_decref(top);
    }
}
END_TEST

START_TEST(each_findings_command_runs_and_matches_something)
{
    const char *text = shell_output(
        "for file in chrome.json.gz node-server.cpuprofile node-trace-events.json.gz "
        "workerd.perfetto; do "
        "trace-tool testdata/$file | sed -n 's/^  [$] //p' | while read -r command; do "
        "eval \"$command\" >$TMP/out && test -s $TMP/out && echo ran || echo failed; done; done");
    tt_assert_holds(text, "ran\nran\nran\n");
    tt_assert_lacks(text, "failed");
}
END_TEST

START_TEST(a_healthy_trace_says_so_and_a_thin_one_does_not)
{
    const char *path =
        tt_test_write("calm", tt_test_profile("(idle) 9|a@a.js 40|b@a.js 40|c@a.js 40"));
    tt_assert_holds(shell_output("trace-tool report %s", path), "looks healthy");
    tt_assert_holds(shell_output("trace-tool report -q testdata/workerd-sleep.cpuprofile"),
                    "too little");
}
END_TEST

START_TEST(names_stay_text)
{
    const char *path =
        tt_test_write("odd", tt_test_profile("<b>\\u001b{time}$(x)\\u0027@a.js 200"));
    const char *text = shell_output("trace-tool report %s", path);
    tt_assert_holds(text, "--focus '<b>\\x1b{time}$(x)'\\'''");
    tt_assert_lacks(text, "\x1b");
    tt_assert_lacks(
        shell_output("trace-tool report --format markdown %s | grep -v '^      '", path), " <b>");
}
END_TEST

START_TEST(requests_stand_under_their_callers)
{
    const char *text = shell_output("trace-tool requests -n 2 testdata/workerd.perfetto");
    tt_assert_holds(text, "99 requests, 1 failed");
    tt_assert_holds(text, "200    http://pricing/quote?id=31\n");
    tt_assert_holds(
        shell_output(
            "trace-tool requests --routes --format csv testdata/node-trace-events.json.gz"),
        "count,unfinished,p50,p95,p99,max,outgoing,name,method,worker,kind,hottest.name,hottest."
        "self\n8,0,");
    tt_assert_holds(shell("trace-tool requests testdata/node-server.cpuprofile").err,
                    "no requests");
}
END_TEST

START_TEST(symbols_come_before_filters)
{
    const char *text =
        shell_output("trace-tool top --symbols testdata/symbols --name 'Cart|Route|Lines' --format "
                     "csv testdata/symbols/node-minified.cpuprofile");
    tt_assert_holds(text, "cheapestRoute,file:///srv/shop/src/shipping.ts,3,");
    tt_assert_holds(text, "fingerprintLines,file:///srv/shop/src/shipping.ts,8,");
    tt_assert_holds(text, "Cart,file:///srv/shop/src/cart.ts,4,");
    tt_assert_holds(shell_failure(3, "trace-tool top --symbols nowhere testdata/workerd.perfetto"),
                    "nowhere");
}
END_TEST

TT_RUN_TESTS(a_file_alone_gets_a_report, the_split_adds_up_to_the_ranking,
             each_findings_command_runs_and_matches_something,
             a_healthy_trace_says_so_and_a_thin_one_does_not, names_stay_text,
             requests_stand_under_their_callers, symbols_come_before_filters)
