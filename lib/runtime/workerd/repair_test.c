#include "runtime/workerd/workerd.h"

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

static struct tt_event slowest_request(const struct tt_trace *trace)
{
    struct tt_event slowest = {0};
    for (size_t id = 1; id < trace->tracks.count; id++) {
        for (size_t i = 0; i < trace->tracks.items[id].events.count; i++) {
            struct tt_event event = trace->tracks.items[id].events.items[i];
            if (tt_str_is(tt_frame_name(trace, event.frame), REQUEST) && event.dur > slowest.dur)
                slowest = event;
        }
    }
    return slowest;
}

START_TEST(requests_with_a_renamed_stage_still_end_with_their_connections)
{
    struct tt_str whole = tt_test_read("testdata/workerd.perfetto");
    char *renamed = tt_test_string(whole);
    renamed[tt_str_find(whole, "finish proxying") - whole.ptr] = 'F';
    struct tt_trace *trace = tt_test_load((struct tt_str){renamed, whole.len});
    ck_assert_int_eq(slowest_request(trace).dur / 1000000, 562);
    tt_trace_free(trace);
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

static const char *events_of(const char *packets)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(packets));
    const char *events = tt_test_events(trace);
    tt_trace_free(trace);
    return events;
}

START_TEST(request_does_not_outlive_its_connection)
{
#define CONNECTED(end)                                                                        \
    START EVENT(0, "type:1 name:'HttpConnection::request()' track_uuid:2")                    \
        EVENT(end, "type:2 track_uuid:2") BEGIN(1, 10) STAGE(2, "finish proxying", 10) END(3) \
            END(20)
    tt_assert_holds(events_of(CONNECTED(21)), "| " REQUEST " 1+19, ");
    tt_assert_holds(events_of(CONNECTED(10)), "| " REQUEST " 1+9, ");
}
END_TEST

START_TEST(real_recording_gets_its_true_slowest_request_and_no_tower)
{
    struct tt_trace *trace = tt_test_load_path("testdata/workerd.perfetto");
    struct tt_event slowest = slowest_request(trace);
    uint32_t deepest = 0;
    for (size_t id = 1; id < trace->tracks.count; id++)
        for (size_t i = 0; i < trace->tracks.items[id].events.count; i++)
            deepest = TT_MAX(deepest, trace->tracks.items[id].events.items[i].depth);
    ck_assert_uint_le(deepest, 9);
    ck_assert_int_eq(slowest.dur / 100000, 5624);
    const struct tt_arg *url =
        tt_args_find(trace, tt_event_args(trace, &slowest), tt_str_of("url"));
    tt_assert_holds(tt_trace_text(trace, url->string).ptr, "/checkout?id=31");
    tt_trace_free(trace);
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

#define OPEN(ts, name) EVENT(ts, "type:1 categories:'workerd' name:'" name "'")
#define CALLBACK(from, to) OPEN(from, REQUEST " run") END(to)

START_TEST(unknown_slice_that_spans_an_await_does_not_spoil_its_neighbours)
{
    ck_assert_str_eq(events_of(START BEGIN(1, 10) OPEN(2, "novel") CALLBACK(3, 4)
                                   STAGE(5, "finish proxying", 10) END(6) END(7) END(90000000)),
                     REQUEST " run 3+1 | " REQUEST " 1+6, ." REQUEST
                             " finish proxying 5+1 | novel 2+89999998");
}
END_TEST

START_TEST(unknown_slice_inside_a_known_one_is_the_one_that_is_moved)
{
    ck_assert_str_eq(events_of(START BEGIN(1, 10) OPEN(2, REQUEST " run") OPEN(3, "novel") END(4)
                                   STAGE(5, "finish proxying", 10) END(6) END(7) END(90000000)),
                     REQUEST " run 2+2 | " REQUEST " 1+6, ." REQUEST
                             " finish proxying 5+1 | novel 3+89999997");
}
END_TEST

START_TEST(alarm_that_awaits_takes_only_its_own_ends)
{
    const char *events = events_of(
        START OPEN(1, TT_WORKERD_ALARM) OPEN(2, "WorkerEntrypoint::runAlarmImpl()") BEGIN(3, 10)
            STAGE(4, "finish proxying", 10) END(5) END(6) END(90000000) END(90000001));
    tt_assert_holds(events, TT_WORKERD_ALARM " 1+90000000, ");
    tt_assert_holds(events, REQUEST " 3+3, ");
}
END_TEST

START_TEST(end_that_could_be_either_streams_settles_neither)
{
#define TWO_STREAMS                                                 \
    START BEGIN(1, 10) STAGE(2, "finish proxying", 10) BEGIN(3, 20) \
        STAGE(4, "finish proxying", 20) END(50000000) END(50000001)
    const char *events = events_of(TWO_STREAMS END(90000000) END(90000001));
    tt_assert_holds(events, REQUEST " 1+?");
    tt_assert_holds(events, REQUEST " 3+?");
    tt_assert_lacks(events_of(TWO_STREAMS END(50000002) END(50000003)), "?");
}
END_TEST

START_TEST(request_that_returns_at_once_lasts_as_long_as_its_connection)
{
    const char *events =
        events_of(START OPEN(1, "Server.run") OPEN(2, "Connection:request()") BEGIN(3, 10) END(4)
                      BEGIN(5, 20) END(6) STAGE(7, "finish proxying", 20) END(8)
                          STAGE(9, "finish proxying", 10) END(10) END(11) END(90000000));
    tt_assert_holds(events, "| Server.run 1+89999999 | Connection:request() 2+9, ." REQUEST
                            " 3+8 | " REQUEST " 5+2");
}
END_TEST

#define CONTEXT "packet { 10:1 track_descriptor { uuid:7 name:'shop (1f) ctx 3' } } "
#define IN_CONTEXT(ts, name) \
    EVENT(ts, "type:1 categories:'workerd.async' name:'" name "' track_uuid:7")
#define TURN(from, locked, to) \
    IN_CONTEXT(from, "turn")   \
    IN_CONTEXT(from, "lock") EVENT(locked, "type:2 track_uuid:7") EVENT(to, "type:2 track_uuid:7")

START_TEST(each_turn_is_on_the_thread_from_the_end_of_its_lock)
{
    tt_assert_holds(events_of(START CONTEXT TURN(1, 2, 6) CALLBACK(3, 4) TURN(10, 11, 20)),
                    "(Worker shop) 2+4, ." REQUEST " run 3+1, (Worker shop) 11+9 |");
}
END_TEST

START_TEST(slice_that_seems_to_begin_just_before_its_turn_is_inside_it)
{
    tt_assert_holds(events_of(START CONTEXT TURN(1, 4, 9) CALLBACK(3, 8)),
                    "(Worker shop) 3+6, ." REQUEST " run 3+5 |");
}
END_TEST

START_TEST(survives_cuts_changed_bytes_and_failed_allocations)
{
    tt_test_corrupt_input(tt_test_perfetto(CONNECTED(21) CONTEXT TURN(31, 32, 36) BEGIN(30, 10)
                                               OPEN(33, "novel") CALLBACK(34, 35) END(90000000)));
}
END_TEST

START_TEST(the_workers_of_wrangler_and_vite_are_not_the_users)
{
    static const char *const names[] = {"core:entry", "core:user:miniflare-collector",
                                        "core:user:__router-worker__", "core:user:__shop"};
    struct tt_trace *trace = tt_test_load_path("testdata/workers/wrangler/trace.perfetto.gz");
    for (size_t i = 0; i < TT_COUNT(names); i++)
        ck_assert_int_eq(
            tt_workerd_is_miniflare(trace, tt_trace_intern(trace, tt_str_of(names[i]))), i < 3);
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(the_workers_of_wrangler_and_vite_are_not_the_users,
             slice_that_seems_to_begin_just_before_its_turn_is_inside_it,
             requests_end_in_the_order_of_their_stages, request_that_throws_closes_once,
             requests_with_a_renamed_stage_still_end_with_their_connections,
             extra_end_makes_the_repair_doubt_itself,
             open_request_is_ordinary_only_if_the_recording_was_killed,
             request_does_not_outlive_its_connection,
             real_recording_gets_its_true_slowest_request_and_no_tower,
             request_that_streams_a_body_is_not_closed_by_a_quick_one,
             unknown_slice_that_spans_an_await_does_not_spoil_its_neighbours,
             unknown_slice_inside_a_known_one_is_the_one_that_is_moved,
             alarm_that_awaits_takes_only_its_own_ends,
             end_that_could_be_either_streams_settles_neither,
             request_that_returns_at_once_lasts_as_long_as_its_connection,
             each_turn_is_on_the_thread_from_the_end_of_its_lock,
             survives_cuts_changed_bytes_and_failed_allocations)
