#include "analyze/report/report.h"
#include "runtime/classify.h"
#include "testing/reports.h"

enum { MS = 1000000 };

#define CHROME(name, ms, dur, more) TT_TEST_SLICE("devtools.timeline", name, ms, dur, more)
#define PAGE                                                                                \
    TT_TEST_EVENTS(TT_TEST_THREAD(1, "CrRendererMain") CHROME("RunTask", 0, 100, "")        \
                       CHROME("EventDispatch", 10, 60, ",'args':{'data':{'type':'click'}}") \
                           CHROME("MinorGC", 20, 5, "") CHROME("Layout", 70, 10, "")        \
                               CHROME("Paint", 80, 15, "") CHROME("RunTask", 150, 50, "")   \
                                   CHROME("MajorGC", 160, 8, ""))

/* Each part in milliseconds. */
static const char *parts_text(const int64_t *parts)
{
    const char *text = "";
    for (int part = 0; part < TT_PARTS; part++)
        text = tt_test_format("%s%s%d", text, part ? " " : "", (int)(parts[part] / MS));
    return text;
}

static struct tt_report measure(struct tt_test_view *view, struct tt_str bytes)
{
    struct tt_report report;
    tt_test_open(view, bytes);
    ck_assert(tt_report_measure(&view->selection, TT_LONG_TASK_NS, &report));
    return report;
}

START_TEST(splits_a_thread_and_its_long_task)
{
    struct tt_test_view view = {0};
    struct tt_report report = measure(&view, PAGE);
    ck_assert_str_eq(parts_text(report.parts), "55 0 0 13 0 10 15 57 50");
    ck_assert_uint_eq(report.long_tasks.count, 1);
    ck_assert_str_eq(parts_text(report.long_tasks.items[0].split.parts), "55 0 0 5 0 10 15 15 0");
    tt_assert_text(tt_trace_text(view.trace, report.long_tasks.items[0].trigger), "click");
    ck_assert(report.gc.count == 2 && report.gc.total / MS == 13 && report.gc.max / MS == 8);
    tt_report_release(&report);
    tt_test_close(&view);
}
END_TEST

START_TEST(clips_to_the_window)
{
    struct tt_test_view view = {.filters = {.since = {TT_TIME_FROM_START, 75 * (int64_t)MS},
                                            .until = {TT_TIME_FROM_START, 164 * (int64_t)MS}}};
    struct tt_report report = measure(&view, PAGE);
    ck_assert_str_eq(parts_text(report.parts), "0 0 0 4 0 5 15 15 50");
    ck_assert(report.gc.count == 1 && report.gc.total / MS == 4);
    tt_report_release(&report);
    tt_test_close(&view);
}
END_TEST

START_TEST(splits_a_profile_and_finds_its_pauses)
{
    struct tt_test_view view = {0};
    struct tt_report report =
        measure(&view, tt_test_profile("(idle) 7|f@a.js;copy@a.js 4|f@a.js;blur@m.wasm 60|(garbage "
                                       "collector) 3|f@a.js 9|(garbage collector) 2|(idle) 1"));
    ck_assert_str_eq(parts_text(report.parts), "9 60 4 5 0 0 0 0 8");
    ck_assert(report.gc.count == 2 && report.gc.max / MS == 3);
    ck_assert_uint_eq(report.blocks.count, 1);
    tt_assert_text(tt_frame_name(view.trace,
                                 tt_split_hottest(view.trace, &report.blocks.items[0].split).frame),
                   "blur");
    tt_report_release(&report);
    tt_test_close(&view);
}
END_TEST

#define TURN(ms, cpu) \
    TT_TEST_SLICE("node.environment", "CheckImmediate", ms, 1, ",'tts':" #cpu "e3")

START_TEST(work_that_only_the_cpu_clock_shows_is_not_idle)
{
    struct tt_test_view view = {0};
    struct tt_report report =
        measure(&view, TT_TEST_EVENTS(TT_TEST_THREAD(1, "JavaScriptMainThread") TURN(0, 0)
                                          TURN(100, 50) TURN(400, 52)));
    ck_assert_str_eq(parts_text(report.parts), "0 0 0 0 0 0 0 103 298");
    ck_assert(!report.records_gc);
    tt_report_release(&report);
    tt_test_close(&view);
}
END_TEST

START_TEST(a_slice_around_the_whole_loop_is_idle)
{
    struct tt_test_view view = {0};
    struct tt_report report =
        measure(&view, TT_TEST_EVENTS(TT_TEST_SLICE("test", "RunLoop::Run", 0, 90, "")
                                          CHROME("RunTask", 10, 20, "")));
    ck_assert_str_eq(parts_text(report.parts), "0 0 0 0 0 0 0 20 70");
    tt_report_release(&report);
    tt_test_close(&view);
}
END_TEST

static bool load_and_measure(const void *path)
{
    struct tt_error err = {0};
    struct tt_filters filters = {0};
    struct tt_selection selection = {0};
    struct tt_report report = {0};
    struct tt_trace *trace = tt_test_try_load_for_report(path, NULL, &err);
    bool ok = trace && tt_selection_init(&selection, trace, &filters, &err) &&
              tt_report_measure(&selection, TT_LONG_TASK_NS, &report);
    ck_assert_int_eq(err.code, ok ? TT_OK : TT_ERROR_MEMORY);
    tt_report_release(&report);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return ok;
}

START_TEST(survives_each_allocation_failing)
{
    tt_test_each_allocation(load_and_measure, tt_test_write("page", PAGE));
    tt_test_each_allocation(
        load_and_measure,
        tt_test_write("profile", tt_test_profile("(idle) 1|f@a.js;blur@m.wasm 60")));
    tt_test_each_allocation(
        load_and_measure,
        tt_test_write("node",
                      TT_TEST_EVENTS(TT_TEST_THREAD(1, "JavaScriptMainThread") TURN(0, 0) TURN(
                          100, 50) TT_TEST_SLICE("node.http", "http.server.request", 2, 9, ""))));
}
END_TEST

START_TEST(time_in_unfinished_slices_earns_a_warning_or_is_idle)
{
    static const char *const parts[] = {"0 0 0 0 0 0 0 100 0", "0 0 0 0 0 0 0 10 90"};
    for (int finished_only = 0; finished_only < 2; finished_only++) {
        struct tt_test_view view = {.filters.finished_only = finished_only};
        struct tt_report report =
            measure(&view, tt_test_json("[{'ph':'B','name':'open','ts':0},"
                                        "{'ph':'X','name':'inner','ts':90000,'dur':10000}]"));
        ck_assert_str_eq(parts_text(report.parts), parts[finished_only]);
        ck_assert_str_eq(view.trace->warnings.of[TT_WARN_UNFINISHED_TIME].detail,
                         finished_only ? "" : "90.0 ms of 100.0, such as in 'open'");
        tt_report_release(&report);
        tt_test_close(&view);
    }
}
END_TEST

TT_RUN_TESTS(a_slice_around_the_whole_loop_is_idle, splits_a_thread_and_its_long_task,
             clips_to_the_window, splits_a_profile_and_finds_its_pauses,
             work_that_only_the_cpu_clock_shows_is_not_idle, survives_each_allocation_failing,
             time_in_unfinished_slices_earns_a_warning_or_is_idle)
