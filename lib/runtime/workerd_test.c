#include "runtime/workerd.h"

#include "model/args.h"
#include "testing/protobuf.h"
#include "testing/traces.h"

#define REQUEST TT_WORKERD_REQUEST
#define START                                                                                     \
    "packet { 10:1 sequence_flags:1 trace_packet_defaults { track_event_defaults { track_uuid:1 " \
    "} } "                                                                                        \
    "  track_descriptor { uuid:1 thread { pid:5 tid:5 } } } "
#define EVENT(ts, fields) "packet { 10:1 timestamp:" #ts " track_event { " fields " } } "
#define BEGIN(ts, flow) EVENT(ts, "type:1 name:'" REQUEST "' flow_ids:" #flow)
#define STAGE(ts, name, flow) \
    EVENT(ts, "type:1 name:'" REQUEST " " name "' terminating_flow_ids:" #flow)
#define END(ts) EVENT(ts, "type:2")
#define RUN(from, to) EVENT(from, "type:1 name:'run'") END(to)

START_TEST(requests_end_in_the_order_of_their_stages)
{
    tt_assert_reads(tt_test_perfetto(START BEGIN(1, 10) RUN(2, 3) BEGIN(4, 20) STAGE(
                        5, "finish proxying", 10) STAGE(6, "finish proxying", 20) RUN(7, 8) END(9)
                                         END(10) END(11) END(12)),
                    "run 2+1, run 7+1 | " REQUEST " 1+9, ." REQUEST
                    " finish proxying 5+4 | " REQUEST " 4+8, ." REQUEST " finish proxying 6+5",
                    "");
}
END_TEST

START_TEST(request_that_throws_closes_once)
{
    tt_assert_reads(
        tt_test_perfetto(START BEGIN(1, 10) STAGE(2, "after output lock wait", 10) END(3)
                             STAGE(4, "exception", 10) END(5) END(6)),
        REQUEST " 1+5, ." REQUEST " after output lock wait 2+1, ." REQUEST " exception 4+1", "");
}
END_TEST

static const char *doubt_about(struct tt_str bytes)
{
    struct tt_trace *trace = tt_test_load(bytes);
    const char *detail = tt_test_format("%s", trace->warnings.of[TT_WARN_REPAIR_UNSURE].detail);
    tt_trace_free(trace);
    return detail;
}

START_TEST(renamed_stage_makes_the_repair_doubt_itself)
{
    struct tt_str whole = tt_test_read("testdata/workerd.perfetto");
    char *renamed = tt_test_string(whole);
    renamed[tt_str_find(whole, "finish proxying") - whole.ptr] = 'F';
    ck_assert_str_eq(doubt_about(whole), "");
    ck_assert_str_eq(doubt_about((struct tt_str){renamed, whole.len}),
                     "stray ends: 98, requests left open: 98");
}
END_TEST

START_TEST(extra_end_makes_the_repair_doubt_itself)
{
    ck_assert_str_eq(doubt_about(tt_test_perfetto(
                         START BEGIN(1, 10) END(2) STAGE(3, "finish proxying", 10) END(4) END(5))),
                     "stray ends: 1, requests left open: 0");
}
END_TEST

START_TEST(open_request_is_ordinary_only_if_the_recording_was_killed)
{
    ck_assert_str_eq(doubt_about(tt_test_perfetto(START BEGIN(1, 10))),
                     "stray ends: 0, requests left open: 1");
    ck_assert_str_eq(doubt_about(tt_test_perfetto(
                         "packet { service_event { tracing_started:1 } } " START BEGIN(1, 10))),
                     "");
}
END_TEST

START_TEST(request_must_end_with_its_connection)
{
#define CONNECTED(end)                                                                        \
    START EVENT(0, "type:1 name:'HttpConnection::request()' track_uuid:2")                    \
        EVENT(end, "type:2 track_uuid:2") BEGIN(1, 10) STAGE(2, "finish proxying", 10) END(3) \
            END(20)
    ck_assert_str_eq(doubt_about(tt_test_perfetto(CONNECTED(21))), "");
    ck_assert_str_eq(doubt_about(tt_test_perfetto(CONNECTED(10))),
                     "1 of 1 requests do not end with their connection");
    ck_assert_str_eq(doubt_about(tt_test_perfetto(CONNECTED(90000000))),
                     "1 of 1 requests do not end with their connection");
}
END_TEST

START_TEST(real_recording_gets_its_true_slowest_request_and_no_tower)
{
    struct tt_trace *trace = tt_test_load_path("testdata/workerd.perfetto");
    struct tt_event slowest = {0};
    uint32_t deepest = 0;
    for (size_t id = 1; id < trace->tracks.count; id++) {
        for (size_t i = 0; i < trace->tracks.items[id].events.count; i++) {
            struct tt_event event = trace->tracks.items[id].events.items[i];
            deepest = TT_MAX(deepest, event.depth);
            if (tt_str_is(tt_frame_name(trace, event.frame), REQUEST) && event.dur > slowest.dur)
                slowest = event;
        }
    }
    ck_assert_uint_le(deepest, 8);
    ck_assert_int_eq(slowest.dur / 100000, 5624);
    const struct tt_arg *url =
        tt_args_find(trace, tt_event_args(trace, &slowest), tt_str_of("url"));
    tt_assert_holds(tt_trace_text(trace, url->string).ptr, "/checkout?id=31");
    tt_trace_free(trace);
}
END_TEST

START_TEST(survives_cuts_changed_bytes_and_failed_allocations)
{
    tt_test_corrupt_input(tt_test_perfetto(CONNECTED(21) BEGIN(30, 10)));
}
END_TEST

START_TEST(request_that_streams_a_body_is_not_closed_by_a_quick_one)
{
#define CONNECTION(uuid, from, to)                                           \
    EVENT(from, "type:1 name:'" TT_WORKERD_CONNECTION "' track_uuid:" #uuid) \
    EVENT(to, "type:2 track_uuid:" #uuid)
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(
        START CONNECTION(2, 0, 90000009) BEGIN(1, 10) STAGE(2, "finish proxying", 10)
            CONNECTION(3, 3, 8) BEGIN(4, 20) STAGE(5, "finish proxying", 20) END(6) END(7)
                END(90000000) END(90000001)));
    tt_assert_holds(tt_test_events(trace), "| " REQUEST " 1+90000000, ");
    tt_assert_holds(tt_test_events(trace), "| " REQUEST " 4+3, ");
    ck_assert_str_eq(tt_test_warnings(trace), "");
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(requests_end_in_the_order_of_their_stages, request_that_throws_closes_once,
             renamed_stage_makes_the_repair_doubt_itself, extra_end_makes_the_repair_doubt_itself,
             open_request_is_ordinary_only_if_the_recording_was_killed,
             request_must_end_with_its_connection,
             real_recording_gets_its_true_slowest_request_and_no_tower,
             survives_cuts_changed_bytes_and_failed_allocations,
             request_that_streams_a_body_is_not_closed_by_a_quick_one)
