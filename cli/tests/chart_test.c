/* What `chart` says of requests, and what it leaves out. */
#include "testing/reports.h"
#include "tests/shell.h"

static const char *chart_of(const char *options, struct tt_str bytes)
{
    return shell_output("trace-tool chart -q --width 1024 %s %s", options,
                        tt_test_write("trace", bytes));
}

START_TEST(picture_alone_says_which_request_was_slowest_and_why)
{
    const char *svg = shell_output("trace-tool chart -q testdata/workers/overlap");
    tt_assert_holds(svg, "<title>overlap</title>");
    tt_assert_holds(svg, "Requests</tspan> · 40, of which 2 failed</text>");
    tt_assert_holds(svg,
                    "The slowest: <tspan font-weight=\"bold\">/_cron · 200 · 161.5 ms</tspan>");
    tt_assert_holds(svg, " fetch 160.2 ms waiting for library scheduled</text>");
    tt_assert_holds(
        svg, ">↳ GET http://catalog/records/1000 · 200 · 10.82 ms · running 10.45 ms</text>");
    tt_assert_holds(svg, "\nqueued 13.31 ms, while the thread worked for /members/:id (13.05 ms) "
                         "and ran verifyCard (12.87 ms)\n");
    tt_assert_holds(svg, "\n4.385 ms in tokenizeQuery, library-work.js:39\n");
    tt_assert_lacks(svg, "Async: workerd");
    tt_assert_holds(shell_output("trace-tool chart -q --all-tracks testdata/workers/overlap"),
                    "Async: workerd.async");
}
END_TEST

START_TEST(request_without_a_row_can_still_be_found)
{
    const char *svg = shell_output("trace-tool chart -q --request-rows 4 testdata/workers/overlap");
    tt_assert_holds(svg, "<title>GET http://catalog/records/1000\n200 · 10.82 ms · at ");
    tt_assert_lacks(svg, "↳ GET http://catalog/records/1000");
    tt_assert_holds(svg, "Other requests and calls</tspan> · 53 · up to ");
}
END_TEST

START_TEST(url_is_text)
{
    const char *svg = chart_of(
        "", TT_TEST_EVENTS(TT_TEST_EVENT("b", "node.http", "http.server.request", 0, ",'id':1")
                               TT_TEST_EVENT("e", "node.http", "http.server.request", 5,
                                             ",'id':1,'args':{'url':'/<b>&\\n'}")));
    tt_assert_holds(svg, ">/&lt;b&gt;&amp;\\n · 5.000 ms</text>");
    tt_assert_lacks(svg, "<b>");
}
END_TEST

START_TEST(clipped_slice_is_marked_and_keeps_its_true_times)
{
    struct tt_str events = TT_TEST_EVENTS(TT_TEST_SLICE("app", "main", 0, 100, "")
                                              TT_TEST_SLICE("app", "work", 20, 30, ""));
    const char *svg = chart_of("--since 40ms --until 80ms", events);
    tt_assert_holds(svg, "<title>work\nat 20.000 ms\ntotal 30.00 ms\nclipped to 10.00 ms (25.0%)");
    tt_assert_holds(svg, ">work ←</text>");
    tt_assert_holds(svg, ">main ↔</text>");
    tt_assert_lacks(chart_of("--ignore work", events), "clipped to");
}
END_TEST

START_TEST(long_task_that_a_filter_cuts_counts_once)
{
    struct tt_str events = TT_TEST_EVENTS(
        "{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'CrRendererMain'}}"
        "," TT_TEST_SLICE("devtools.timeline", "RunTask", 0, 200, "")
            TT_TEST_SLICE("app", "work", 50, 10, "") TT_TEST_SLICE("app", "work", 150, 10, ""));
    tt_assert_holds(chart_of("--ignore work", events), "busy 180.0 ms · 1 long task<");
    tt_assert_holds(chart_of("--during work", events), "busy 20.00 ms · 1 long task<");
}
END_TEST

#define ASYNC(category, id, from, to)                        \
    TT_TEST_EVENT("b", category, "wait", from, ",'id':" #id) \
    TT_TEST_EVENT("e", category, "wait", to, ",'id':" #id)
#define COUNT(name, pid, ms, value) \
    "{'ph':'C','name':'" name "','pid':" #pid ",'ts':" #ms "e3,'args':{'v':" #value "}},"

START_TEST(what_says_nothing_is_left_out_and_counted)
{
    struct tt_str events = TT_TEST_EVENTS(
        TT_TEST_SLICE("app", "work", 400, 600, "") ASYNC("sliver", 1, 0, 1)
            ASYNC("always", 2, 0, 1000) ASYNC("cc", 3, 500, 600) ASYNC("disk", 4, 300, 700)
                COUNT("limit", 1, 0, 5) COUNT("limit", 1, 900, 5) COUNT("heap", 1, 0, 1)
                    COUNT("heap", 1, 900, 2) COUNT("heap", 2, 0, 1) COUNT("heap", 2, 900, 2));
    const char *svg = chart_of("", events);
    tt_assert_holds(svg, ">606.0 ms in time order</text>");
    tt_assert_holds(svg, "<title>wait\nat 300.000 ms\ntotal 400.0 ms\nclipped to 306.0 ms");
    tt_assert_holds(
        svg, "Left out: the first 394.0 ms, 2 async lanes, 2 counters. --all-tracks shows all.");
    svg = chart_of("--all-tracks", events);
    tt_assert_holds(svg, ">1.000 s in time order</text>");
    tt_assert_lacks(svg, "Left out");
}
END_TEST

START_TEST(overlapping_slices_that_share_a_row_have_no_share)
{
    tt_assert_holds(chart_of("--async-rows 1", TT_TEST_EVENTS(ASYNC("net", 1, 0, 90) ASYNC(
                                                   "net", 2, 0, 80) ASYNC("net", 3, 0, 70))),
                    "<title>wait and 1 more\nat 0.000 ms\ntogether 150.0 ms\n");
}
END_TEST

START_TEST(long_profile_is_drawn_from_some_samples_and_says_so)
{
    struct tt_str profile =
        tt_test_profile("main;a 100001|main;rare 1|main;pause 1x9000|main;b 50000");
    const char *svg = chart_of("", profile);
    tt_assert_holds(svg, "; drawn from one sample in 5</text>");
    tt_assert_holds(svg, "<title>main\nat 0.000 ms\ntotal 159.0 s");
    tt_assert_holds(svg, "<title>pause\nat 100002.000 ms\ntotal 9.000 s");
    tt_assert_holds(chart_of("--focus rare", profile),
                    "<title>rare\nat 100001.000 ms\ntotal 1.000 ms");
    svg = chart_of("--since 100s --until 101s", profile);
    tt_assert_holds(svg, "<title>rare\nat 100001.000 ms\ntotal 1.000 ms");
    tt_assert_lacks(svg, "drawn from");
}
END_TEST

TT_RUN_TESTS(picture_alone_says_which_request_was_slowest_and_why,
             request_without_a_row_can_still_be_found, url_is_text,
             clipped_slice_is_marked_and_keeps_its_true_times,
             long_task_that_a_filter_cuts_counts_once, what_says_nothing_is_left_out_and_counted,
             overlapping_slices_that_share_a_row_have_no_share,
             long_profile_is_drawn_from_some_samples_and_says_so)
