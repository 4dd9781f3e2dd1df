/* `flamegraph` and `chart`, as files. browser/ has what they do in a browser. */
#include "tests/shell.h"

/* 100 ms on one thread, drawn 1,000 pixels wide. */
static const char *picture(const char *arguments)
{
    const char *path = tt_test_write(
        "calls.json", tt_test_json("[{'ph':'X','name':'main','pid':1,'tid':1,'ts':0,'dur':1e5},"
                                   "{'ph':'X','name':'work','pid':1,'tid':1,'ts':2e4,'dur':5e4},"
                                   "{'ph':'X','name':'work','pid':1,'tid':1,'ts':3e4,'dur':1e3}]"));
    return shell_output("trace-tool %s -q --width 1024 %s", arguments, path);
}

START_TEST(flamegraph_grows_up_from_the_root)
{
    const char *svg = picture("flamegraph");
    tt_assert_holds(svg, "<title>all\ntotal 100.0 ms (100.0%)</title><rect x=\"12.00\" y=\"126\"");
    tt_assert_holds(svg, "<title>work\ntotal 50.00 ms (50.0%)\nself 49.00 ms (49.0%)\nyour code"
                         "</title><rect x=\"12.00\" y=\"94\" width=\"499.50\" height=\"15\"");
    tt_assert_holds(svg, ">calls.json</text>");
    tt_assert_holds(svg, ">your code</text>");
    tt_assert_lacks(svg, "thread (1/1)");
}
END_TEST

START_TEST(flags_shape_the_flamegraph)
{
    tt_assert_holds(picture("flamegraph --inverted --height 20"),
                    "(100.0%)</title><rect x=\"12.00\" y=\"78\" width=\"999.50\" height=\"19\"");
    tt_assert_holds(picture("flamegraph --minwidth 10"), "total 1.000 ms");
    tt_assert_lacks(picture("flamegraph --minwidth 10.1"), "total 1.000 ms");
    tt_assert_lacks(picture("flamegraph --minwidth 2%"), "total 1.000 ms");
    tt_assert_holds(picture("flamegraph --reverse"), "main\nthrough this caller 49.00 ms (49.0%)");
    tt_assert_holds(picture("flamegraph --fold-recursion"),
                    "work\ntotal 50.00 ms (50.0%)\nself 50");
    tt_assert_holds(picture("flamegraph --countname ticks"), "total 50000000 ticks (50.0%)");
    tt_assert_lacks(picture("flamegraph --palette hot"), ">your code</text>");
}
END_TEST

START_TEST(frame_keeps_its_total_when_children_are_not_chosen)
{
    tt_assert_holds(picture("flamegraph --name main"),
                    "main\ntotal 100.0 ms (100.0%)\nself 50.00 ms (50.0%)");
}
END_TEST

START_TEST(titles_are_text)
{
    const char *svg = picture("chart --title '<b>' --subtitle 'a & b'");
    tt_assert_holds(svg, ">&lt;b&gt;</text>");
    tt_assert_holds(svg, ">a &amp; b</text>");
}
END_TEST

START_TEST(chart_keeps_time_from_the_start_of_the_trace)
{
    const char *svg = picture("chart --since 25ms --until 75ms");
    tt_assert_holds(svg, "<title>work\nat 30.000 ms\ntotal 1.000 ms (2.0%)\nself 1.000 ms (2.0%)\n"
                         "your code</title><rect x=\"112.00\" y=\"152\" width=\"19.50\"");
    tt_assert_holds(svg, "<text x=\"12.0\">25 ms</text>\n<text x=\"112.0\">30 ms</text>");
    tt_assert_holds(svg, "thread (1/1)</tspan> · busy 50.00 ms</text>");
}
END_TEST

START_TEST(empty_selection_says_so)
{
    tt_assert_holds(picture("flamegraph --name absent"), "selection is empty.</text>\n</svg>\n");
    tt_assert_holds(picture("chart --since 1s"), "selection is empty.</text>\n</svg>\n");
    tt_assert_holds(shell_output("echo '{\"traceEvents\":[]}' | trace-tool chart -q -"),
                    "Nothing to draw");
}
END_TEST

START_TEST(sizes_that_make_no_sense_are_usage_errors)
{
    tt_assert_holds(shell_failure(2, "trace-tool chart --width 0 testdata/workerd.perfetto"),
                    "--width must be from 100");
    tt_assert_holds(
        shell_failure(2, "trace-tool flamegraph --height 900 testdata/workerd.perfetto"),
        "the height of one frame");
    tt_assert_holds(
        shell_failure(2, "trace-tool flamegraph --minwidth x testdata/workerd.perfetto"),
        "expected pixels or a percentage");
}
END_TEST

START_TEST(recordings_show_threads_timings_and_locations)
{
    const char *svg = shell_output("trace-tool chart testdata/chrome.json.gz");
    tt_assert_holds(svg, ">User timings</tspan>");
    tt_assert_holds(svg, "7 long tasks");
    tt_assert_holds(svg, "Left out: the first 4.039 s, 13 quiet threads, 2 async lanes.");
    tt_assert_holds(shell_output("trace-tool flamegraph testdata/workerd.perfetto"),
                    "<title>workerd (18882/18882)\n");
    tt_assert_holds(shell_output("trace-tool flamegraph testdata/node-server.cpuprofile"),
                    "your code\nfile:///srv/shop/routes.js:13:24</title>");
}
END_TEST

START_TEST(script_is_the_same_for_every_trace)
{
    ck_assert_str_eq(strstr(picture("flamegraph"), "<script>"),
                     strstr(shell_output("trace-tool flamegraph -q testdata/node-names.cpuprofile"),
                            "<script>"));
}
END_TEST

/* A file of slices that start `step` microseconds apart. */
static const char *write_slices(int count, int step, int length)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (int i = 0; i < count; i++)
        tt_write_format(&out, "%c{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"ts\":%d,\"dur\":%d}",
                        i ? ',' : '[', i * step, length);
    tt_write_char(&out, ']');
    return tt_test_write("slices.json", tt_test_keep(&out));
}

static long count_frames(const char *arguments, const char *path)
{
    return strtol(shell_output("trace-tool %s %s | grep -c '<title>f'", arguments, path), NULL, 10);
}

START_TEST(deep_stack_is_drawn_whole)
{
    const char *path = write_slices(30000, 0, 5);
    ck_assert_int_eq(count_frames("flamegraph", path), 30000);
    ck_assert_int_eq(count_frames("flamegraph --reverse", path), 30000);
    ck_assert_int_eq(count_frames("chart", path), 30000);
}
END_TEST

START_TEST(chart_of_many_slices_stays_small)
{
    const char *path = write_slices(50000, 3, 2);
    ck_assert_int_le(count_frames("chart", path), 15001);
    ck_assert_int_le(count_frames("chart --max-frames 100", path), 101);
    ck_assert_int_eq(count_frames("chart --max-frames 50000", path), 50000);
}
END_TEST

START_TEST(a_counter_is_drawn_as_steps_around_zero)
{
    const char *path = tt_test_write(
        "heap.json", tt_test_json("[{'ph':'C','name':'heap','ts':0,'args':{'free':30}},"
                                  "{'ph':'C','name':'heap','ts':25,'args':{'free':-10}},"
                                  "{'ph':'C','name':'heap','ts':100,'args':{'free':10}}]"));
    const char *svg = shell_output("trace-tool chart -q --width 1024 %s", path);
    tt_assert_holds(svg, " · -10 to 30</text>");
    tt_assert_holds(svg, "d=\"M0.00 24.0H0.00V0.0H250.00V32.0H1000.00V16.0H1001V24.0\"");
}
END_TEST

TT_RUN_TESTS(flamegraph_grows_up_from_the_root, flags_shape_the_flamegraph,
             frame_keeps_its_total_when_children_are_not_chosen, titles_are_text,
             chart_keeps_time_from_the_start_of_the_trace, empty_selection_says_so,
             sizes_that_make_no_sense_are_usage_errors,
             recordings_show_threads_timings_and_locations, script_is_the_same_for_every_trace,
             deep_stack_is_drawn_whole, chart_of_many_slices_stays_small,
             a_counter_is_drawn_as_steps_around_zero)
