/* Merging samples with slices. Each case is worked by hand from the rules in trace-tool-formats(7).
 */
#include "testing/traces.h"

#define NODE(id, name, parent) \
    "{'id':" #id ",'parent':" #parent ",'callFrame':{'functionName':'" name "'}},"

/* 2 is (idle), 3 the collector, 4 main, 5 main > work, and 6 callback. */
#define SAMPLES(ids, deltas)                                                                    \
    "{'ph':'P','name':'Profile','id':1,'ts':0},{'ph':'P','name':'ProfileChunk','id':1,'ts':0,'" \
    "args':{'data':{'cpuProfile':{'nodes':[" NODE(1, "(root)", 0) NODE(2, "(idle)", 1)          \
        NODE(3, "(garbage collector)", 1) NODE(4, "main", 1) NODE(5, "work", 4)                 \
            NODE(6, "callback", 1) "],'trace_ids':{'77':5},'samples':[" ids                     \
                                   "]},'timeDeltas':[" deltas "]}}},"
#define SLICE(category, name, ts, dur, args)                                                     \
    "{'ph':'X','cat':'" category "','name':'" name "','ts':" #ts ",'dur':" #dur ",'args':{" args \
    "}},"
#define CHROME(name, ts, dur) SLICE("devtools.timeline", name, ts, dur, "")

static const char *merged(const char *events, struct tt_filters filters)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(tt_test_format("[%s]", events)));
    const char *tree = tt_test_call_tree(trace, filters);
    tt_trace_free(trace);
    return tree;
}

#define assert_merges(events, expected) \
    ck_assert_str_eq(merged(events, (struct tt_filters){0}), expected)

START_TEST(functions_opened_in_a_slice_end_with_it)
{
    assert_merges(CHROME("FunctionCall", 0, 25) SAMPLES("4,5,2", "5,10,30"),
                  "FunctionCall 5/25, .main 10/20, ..work 10/10");
}
END_TEST

START_TEST(functions_stay_open_through_a_slice_in_which_no_script_runs)
{
    assert_merges(CHROME("FunctionCall", 0, 50) CHROME("Layout", 10, 20)
                      SAMPLES("4,5,4,2", "0,15,25,20"),
                  "FunctionCall 0/50, .main 30/50, ..Layout 20/20");
}
END_TEST

START_TEST(sample_id_puts_a_forced_layout_under_its_caller)
{
    assert_merges(CHROME("FunctionCall", 0, 50) SLICE("devtools.timeline", "Layout", 10, 20,
                                                      "'beginData':{'sampleTraceId':77}")
                      SAMPLES("4,4,2", "0,40,20"),
                  "FunctionCall 0/50, .main 20/50, ..work 10/30, ...Layout 20/20");
}
END_TEST

START_TEST(microtasks_start_with_an_empty_stack)
{
    assert_merges(CHROME("FunctionCall", 0, 50) CHROME("RunMicrotasks", 20, 30)
                      SAMPLES("4,6,2", "0,25,35"),
                  "FunctionCall 0/50, .RunMicrotasks 5/30, ..callback 25/25, .main 20/20");
}
END_TEST

#define COLLECTING                             \
    CHROME("FunctionCall", 0, 50)              \
    CHROME("MinorGC", 10, 20)                  \
    SLICE("v8", "V8.GC_SCAVENGER", 12, 15, "") \
    SAMPLES("4,3,2", "0,15,"                   \
                     "45")

START_TEST(inner_slices_fold_unless_all_are_asked_for)
{
    assert_merges(COLLECTING, "FunctionCall 0/50, .main 30/50, ..MinorGC 20/20");
    ck_assert_str_eq(merged(COLLECTING, (struct tt_filters){.all_events = true}),
                     "FunctionCall 0/50, .main 30/50, ..MinorGC 5/20, ...V8.GC_SCAVENGER 15/15");
}
END_TEST

START_TEST(each_source_can_stand_alone)
{
    ck_assert_str_eq(merged(COLLECTING, (struct tt_filters){.source = TT_SOURCE_SLICES}),
                     "FunctionCall 30/50, .MinorGC 5/20, ..V8.GC_SCAVENGER 15/15");
    ck_assert_str_eq(merged(COLLECTING, (struct tt_filters){.source = TT_SOURCE_SAMPLES}),
                     "main 15/60, .(garbage collector) 45/45");
}
END_TEST

START_TEST(users_slices_and_orphaned_inner_ones_never_vanish)
{
    assert_merges(SLICE("v8", "V8.Inner", 0, 5, "") CHROME("RunTask", 10, 20)
                      SLICE("app", "mine", 12, 10, "") SAMPLES("2,4,2", "0,14,30"),
                  "RunTask 10/20, .mine 2/10, ..main 8/8, V8.Inner 5/5");
}
END_TEST

START_TEST(idle_shows_only_between_slices_and_only_if_asked)
{
#define IDLING CHROME("RunTask", 10, 10) SAMPLES("2,2,2", "0,15,15")
    assert_merges(IDLING, "RunTask 10/10");
    ck_assert_str_eq(merged(IDLING, (struct tt_filters){.idle = true}),
                     "(idle) 25/25, RunTask 10/10");
}
END_TEST

START_TEST(choosing_a_folded_slice_earns_advice)
{
    struct tt_trace *trace = tt_test_load(tt_test_json("[" COLLECTING "]"));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.name = "GC"}), "MinorGC 20/20");
    ck_assert_str_eq(tt_test_warnings(trace), "folded:1");
    tt_trace_free(trace);
}
END_TEST

#define TIMERS(ts, dur) SLICE("node,node.environment", "RunTimers", ts, dur, "")

START_TEST(a_pause_is_not_given_to_a_function_that_has_returned)
{
    assert_merges(TIMERS(0, 10) CHROME("MajorGC", 20, 70) SLICE("v8", "V8.GCFinalizeMC", 21, 68, "")
                      SAMPLES("4,3,3,3,2", "0,15,15,30,30"),
                  "MajorGC 70/70, RunTimers 0/10, .main 10/10");
}
END_TEST

START_TEST(a_late_sample_does_not_take_the_whole_pause)
{
    assert_merges(CHROME("MajorGC", 20, 70) SLICE("v8", "V8.GCFinalizeMC", 21, 68, "")
                      SAMPLES("4,3,3,2", "22,3,30,35"),
                  "MajorGC 67/70, .main 3/3");
}
END_TEST

START_TEST(samples_show_the_collector_where_no_slice_does)
{
    assert_merges(TIMERS(0, 50) SAMPLES("4,3,4,2", "0,10,30,10"),
                  "RunTimers 0/50, .main 20/50, ..(garbage collector) 30/30");
}
END_TEST

TT_RUN_TESTS(functions_opened_in_a_slice_end_with_it,
             functions_stay_open_through_a_slice_in_which_no_script_runs,
             sample_id_puts_a_forced_layout_under_its_caller, microtasks_start_with_an_empty_stack,
             inner_slices_fold_unless_all_are_asked_for, each_source_can_stand_alone,
             users_slices_and_orphaned_inner_ones_never_vanish,
             idle_shows_only_between_slices_and_only_if_asked, choosing_a_folded_slice_earns_advice,
             a_pause_is_not_given_to_a_function_that_has_returned,
             a_late_sample_does_not_take_the_whole_pause,
             samples_show_the_collector_where_no_slice_does)
