#include "testing/protobuf.h"
#include "testing/traces.h"

#define THREAD(name) "[{'ph':'M','pid':1,'tid':1,'name':'thread_name','args':{'name':'" name "'}}"
#define EVENT(phase, name, rest) \
    ",{'ph':'" phase "','pid':1,'tid':1,'cat':'devtools.timeline','name':'" name "'," rest "}"
#define LATER ",{'ph':'i','pid':1,'tid':2,'name':'end','ts':0.1}]"

static void check(const char *json, const char *expected)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(json));
    const tt_events *events = &trace->tracks.items[trace->threads.items[1].track].events;
    const char *found = "";
    for (size_t i = 0; i < events->count; i++)
        found = tt_test_format("%s%.*s%d ", found, (int)events->items[i].depth, "....",
                               (int)events->items[i].dur);
    ck_assert_str_eq(found, expected);
    tt_trace_free(trace);
}

START_TEST(a_navigations_open_slices_end_before_the_next_task)
{
    check(THREAD("CrBrowserMain") EVENT("B", "RunTask", "'ts':0")
              EVENT("B", "Navigate", "'ts':0.001") EVENT("X", "Inner", "'ts':0.002,'dur':0.005")
                  EVENT("X", "RunTask", "'ts':0.02,'dur':0.01")
                      EVENT("X", "Inner", "'ts':0.021,'dur':0.002")
                          EVENT("B", "RunTask", "'ts':0.04")
                              EVENT("X", "Inner", "'ts':0.041,'dur':0.003")
                                  EVENT("B", "RunTask", "'ts':0.09") LATER,
          "7 .6 ..5 10 .2 4 .3 10 ");
}
END_TEST

START_TEST(they_do_so_inside_a_message_loop_with_the_schedulers_names)
{
    check(THREAD("CrBrowserMain") EVENT("B", "RunLoop::Run", "'ts':0")
              EVENT("B", "ThreadController active", "'ts':0.001")
                  EVENT("B", "ThreadControllerImpl::RunTask", "'ts':0.002")
                      EVENT("X", "Navigate", "'ts':0.003,'dur':0.005")
                          EVENT("X", "ThreadController active", "'ts':0.05,'dur':0.01")
                              EVENT("X", "ThreadControllerImpl::RunTask", "'ts':0.051,'dur':0.002")
                                  LATER,
          "100 .7 ..6 ...5 .10 ..2 ");
}
END_TEST

START_TEST(a_slice_that_is_cut_off_inside_a_finished_one_is_around_no_later_task)
{
    check(THREAD("CrBrowserMain") EVENT("B", "RunTask", "'ts':0")
              EVENT("X", "Outer", "'ts':0.001,'dur':0.005") EVENT("B", "Cut", "'ts':0.002")
                  EVENT("X", "RunTask", "'ts':0.02,'dur':0.01")
                      EVENT("X", "Inner", "'ts':0.021,'dur':0.002") LATER,
          "6 .5 ..4 10 .2 ");
}
END_TEST

#define PACKET(ts, fields, flags) \
    "packet { 10:1 timestamp:" #ts " track_event { " fields " } " flags " } "
#define BEGIN(name) "type:1 categories:'devtools.timeline' name:'" name "'"

START_TEST(a_task_that_a_gap_closed_is_around_no_later_one)
{
    tt_assert_reads(
        tt_test_perfetto("packet { 10:1 sequence_flags:1 trace_packet_defaults { "
                         "track_event_defaults { track_uuid:1 } } "
                         "track_descriptor { uuid:1 thread { pid:5 tid:5 "
                         "thread_name:'CrBrowserMain' } } } " PACKET(1, BEGIN("RunTask"), "")
                             PACKET(10, BEGIN("RunTask"), "previous_packet_dropped:1")
                                 PACKET(11, BEGIN("child"), "") PACKET(19, "type:2", "")
                                     PACKET(20, "type:2", "")),
        "RunTask 1+?, RunTask 10+10, .child 11+8", "data-lost:1");
}
END_TEST

START_TEST(a_workers_last_task_ends_with_its_events_unless_a_script_still_runs)
{
    check(THREAD("DedicatedWorker thread") EVENT("B", "RunTask", "'ts':0")
              EVENT("X", "MajorGC", "'ts':0.001,'dur':0.002") LATER,
          "3 .2 ");
    check(THREAD("DedicatedWorker thread") EVENT("B", "RunTask", "'ts':0")
              EVENT("B", "FunctionCall", "'ts':0.001") LATER,
          "100 .99 ");
    check(THREAD("CrRendererMain") EVENT("B", "RunTask", "'ts':0") LATER, "100 ");
}
END_TEST

TT_RUN_TESTS(a_slice_that_is_cut_off_inside_a_finished_one_is_around_no_later_task,
             a_task_that_a_gap_closed_is_around_no_later_one,
             they_do_so_inside_a_message_loop_with_the_schedulers_names,
             a_navigations_open_slices_end_before_the_next_task,
             a_workers_last_task_ends_with_its_events_unless_a_script_still_runs)
