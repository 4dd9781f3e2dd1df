/* Bars, merging, packing and plots, as a chart brings them together. Times are nanoseconds. */
#include "analyze/chart/flame_chart.h"

#include <inttypes.h>

#include "testing/traces.h"

#define ON(tid, name, ts, dur) \
    "{'ph':'X','name':'" name "','pid':1,'tid':" #tid ",'ts':" #ts "e-3,'dur':" #dur "e-3},"
#define SLICE(name, ts, dur) ON(1, name, ts, dur)
#define EDGE(phase, category, id, name, ts)                                                   \
    "{'ph':'" phase "','cat':'" category "','id':" #id ",'name':'" name "','pid':1,'ts':" #ts \
    "e-3},"
#define ASYNC(category, id, name, from, to) \
    EDGE("b", category, id, name, from) EDGE("e", category, id, name, to)
#define COUNT(ts, value) "{'ph':'C','name':'c','pid':1,'ts':" #ts "e-3,'args':{'v':" #value "}},"
#define MARK(category, name, ts) \
    "{'ph':'i','cat':'" category "','name':'" name "','pid':1,'tid':1,'ts':" #ts "e-3},"

#define CALLS SLICE("main", 0, 100) SLICE("a", 10, 30) SLICE("leaf", 20, 10) SLICE("b", 50, 20)
#define WAITS                      \
    EDGE("b", "net", 1, "get", 0)  \
    ASYNC("net", 1, "dns", 0, 5)   \
    EDGE("e", "net", 1, "get", 30) \
    ASYNC("net", 2, "put", 10, 40) ASYNC("net", 3, "post", 20, 35) ASYNC("net", 4, "next", 30, 50)

static const struct tt_chart_limits roomy = {.bars = 1000};

/* "NAME START-END/SELF", with "*COUNT" if merged and "!" for a long task. */
static void write_row(struct tt_output *out, const struct tt_trace *trace, const tt_bars *row)
{
    for (size_t i = 0; i < row->count; i++) {
        const struct tt_bar *bar = &row->items[i];
        tt_write_format(out, "%s%s %" PRId64 "-%" PRId64 "/%" PRId64 "%s", i ? ", " : " | ",
                        tt_frame_name(trace, bar->frame).ptr, bar->interval.start,
                        bar->interval.end, bar->self, bar->is_long_task ? "!" : "");
        if (bar->count > 1)
            tt_write_format(out, "*%" PRId64, bar->count);
    }
}

static void write_chart(struct tt_output *out, const struct tt_trace *trace,
                        const struct tt_chart *chart)
{
    for (size_t i = 0; i < chart->lanes.all.count; i++) {
        const struct tt_lane *lane = &chart->lanes.all.items[i];
        tt_write_format(out, "%s%s", i ? "\n" : "", tt_trace_text(trace, lane->title).ptr);
        for (size_t row = 0; row < lane->rows.count; row++)
            write_row(out, trace, &lane->rows.items[row]);
    }
    for (size_t i = 0; i < chart->plots.count; i++) {
        const struct tt_plot *plot = &chart->plots.items[i];
        tt_write_format(out, "%g..%g", plot->min, plot->max);
        for (size_t k = 0; k < plot->points.count; k++)
            tt_write_format(out, " %" PRId64 "=%g", plot->points.items[k].ts,
                            plot->points.items[k].value);
    }
    if (chart->omitted.threads)
        tt_write_format(out, "\n%zu quiet", chart->omitted.threads);
}

static struct tt_trace *load(const char *events)
{
    return tt_test_load(tt_test_json(tt_test_format("[%s]", events)));
}

static const char *charted(const char *events, struct tt_filters filters,
                           struct tt_chart_limits limits)
{
    struct tt_trace *trace = load(events);
    struct tt_error err = {0};
    struct tt_selection selection;
    struct tt_chart chart;
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    ck_assert(tt_selection_init(&selection, trace, &filters, &err));
    ck_assert(tt_chart(&selection, limits, &chart));
    write_chart(&out, trace, &chart);
    tt_chart_release(&chart);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return tt_test_keep(&out).ptr;
}

#define assert_calls(rows, ...)                                               \
    ck_assert_str_eq(charted(CALLS, (struct tt_filters){__VA_ARGS__}, roomy), \
                     "thread (1/1) | " rows)

START_TEST(each_depth_is_a_row)
{
    assert_calls("main 0-100/50 | a 10-40/20, b 50-70/20 | leaf 20-30/10", 0);
}
END_TEST

START_TEST(window_clips_bars)
{
    assert_calls("main 25-50/10 | a 25-40/10 | leaf 25-30/5", .since = {TT_TIME_FROM_START, 25},
                 .until = {TT_TIME_FROM_START, 50});
    assert_calls("main 10-40/0, main 50-70/0 | a 10-40/20, b 50-70/20 | leaf 20-30/10",
                 .during = "^[ab]$");
    ck_assert_str_eq(charted(CALLS, (struct tt_filters){.during = "absent"}, roomy), "");
}
END_TEST

START_TEST(only_hiding_moves_self_time)
{
    assert_calls("main 0-100/70 | leaf 20-30/10, b 50-70/20", .hide = "a");
    assert_calls("main 0-100/50 | leaf 20-30/10", .name = "main|leaf");
    assert_calls("main 0-100/50 | a 10-40/20", .min_dur = 30);
}
END_TEST

START_TEST(dropped_stacks_leave_gaps)
{
    assert_calls("main 20-30/0 | a 20-30/0 | leaf 20-30/10", .focus = "leaf");
    assert_calls("main 0-10/10, main 40-100/40 | b 50-70/20", .ignore = "a");
}
END_TEST

START_TEST(async_slices_take_the_topmost_free_rows)
{
    ck_assert_str_eq(charted(WAITS ASYNC("disk", 5, "read", 0, 9), (struct tt_filters){0}, roomy),
                     "Async: disk (1) | read 0-9/9\n"
                     "Async: net (1) | get 0-30/25, next 30-50/20 | dns 0-5/5 | put 10-40/30 | "
                     "post 20-35/15");
}
END_TEST

START_TEST(crowded_async_slices_share_the_last_row)
{
    ck_assert_str_eq(
        charted(WAITS, (struct tt_filters){0}, (struct tt_chart_limits){1000, .async_rows = 1}),
        "Async: net (1) | get 0-30/25, next 30-50/20 | dns 0-5/5 | put 10-40/45*2");
}
END_TEST

START_TEST(user_timings_come_first)
{
    ck_assert_str_eq(charted(SLICE("work", 0, 9) MARK("blink.user_timing", "ready", 4)
                                 MARK("app", "tick", 6) ASYNC("blink.user_timing", 1, "load", 1, 3),
                             (struct tt_filters){0}, roomy),
                     "User timings | load 1-3/2, ready 4-4/0\n"
                     "thread (1/1) | work 0-9/9 | tick 6-6/0");
}
END_TEST

#define TASK(ms, length)                                                             \
    "{'ph':'X','cat':'devtools.timeline','name':'RunTask','pid':1,'tid':1,'ts':" #ms \
    "e3,'dur':" #length "e3},"

START_TEST(long_tasks_are_marked_and_never_merged)
{
    ck_assert_str_eq(charted("{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'"
                             "CrRendererMain'}}," TASK(0, 50) TASK(50, 51)
                                 ON(2, "end", 9000000000, 0),
                             (struct tt_filters){.thread = "1"}, (struct tt_chart_limits){0}),
                     "CrRendererMain (1/1) | RunTask 0-50000000/50000000, "
                     "RunTask 50000000-101000000/51000000!");
}
END_TEST

START_TEST(small_neighbours_merge_once_the_budget_is_passed)
{
    const char *events = SLICE("x", 0, 4) SLICE("y", 5, 5) SLICE("x", 11, 4) SLICE("far", 3000, 4)
        SLICE("big", 3005, 6000);
    ck_assert_str_eq(charted(events, (struct tt_filters){0}, (struct tt_chart_limits){.bars = 2}),
                     "thread (1/1) | x 0-15/13*3, far 3000-3004/4, big 3005-9005/6000");
    tt_assert_lacks(charted(events, (struct tt_filters){0}, (struct tt_chart_limits){.bars = 4}),
                    "*");
}
END_TEST

START_TEST(quiet_threads_are_left_out_unless_asked_for)
{
    const char *events = ON(1, "a", 0, 9) ON(2, "b", 0, 1000) ON(3, "c", 0, 10) ON(4, "d", 0, 500);
    ck_assert_str_eq(charted(events, (struct tt_filters){0}, roomy),
                     "thread (1/2) | b 0-1000/1000\nthread (1/4) | d 0-500/500\n"
                     "thread (1/3) | c 0-10/10\n1 quiet");
    tt_assert_holds(
        charted(events, (struct tt_filters){0}, (struct tt_chart_limits){9, .all_tracks = true}),
        "thread (1/1) | a 0-9/9");
}
END_TEST

START_TEST(plot_keeps_extremes_and_starts_with_the_value_in_force)
{
    const char *events =
        COUNT(0, 5) COUNT(1, 9) COUNT(2, 6) COUNT(3, -1) COUNT(4, 2) COUNT(20000, 3);
    ck_assert_str_eq(charted(events, (struct tt_filters){0}, roomy), "-1..9 1=9 3=-1 4=2 20000=3");
    ck_assert_str_eq(
        charted(events, (struct tt_filters){.since = {TT_TIME_FROM_START, 100}}, roomy),
        "2..3 100=2 20000=3");
}
END_TEST

static bool load_and_chart(const void *context)
{
    const char *path = context;
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load(&path, 1, false, &err);
    struct tt_filters filters = {0};
    struct tt_selection selection = {0};
    struct tt_chart chart = {0};
    bool ok = trace && tt_selection_init(&selection, trace, &filters, &err) &&
              tt_chart(&selection, (struct tt_chart_limits){2, 1}, &chart);
    if (ok ? chart.lanes.all.count != 2 || chart.plots.count != 1 : err.code != TT_ERROR_MEMORY)
        ck_abort_msg("running out of memory went unreported");
    tt_chart_release(&chart);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return ok;
}

START_TEST(survives_each_allocation_failing)
{
    tt_test_each_allocation(
        load_and_chart,
        tt_test_write("trace", tt_test_json("[" CALLS WAITS COUNT(0, 1) COUNT(9, 2) "]")));
}
END_TEST

TT_RUN_TESTS(each_depth_is_a_row, window_clips_bars, only_hiding_moves_self_time,
             dropped_stacks_leave_gaps, async_slices_take_the_topmost_free_rows,
             crowded_async_slices_share_the_last_row, user_timings_come_first,
             long_tasks_are_marked_and_never_merged,
             small_neighbours_merge_once_the_budget_is_passed,
             quiet_threads_are_left_out_unless_asked_for,
             plot_keeps_extremes_and_starts_with_the_value_in_force,
             survives_each_allocation_failing)
