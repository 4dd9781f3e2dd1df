/* What Chrome still writes in the terms of its JSON format, and names that are translated late. */
#include "runtime/event_args.h"
#include "testing/protobuf.h"
#include "testing/traces.h"

#define THREAD                                                                                    \
    "packet { 10:1 sequence_flags:1 trace_packet_defaults { track_event_defaults { track_uuid:1 " \
    "} "                                                                                          \
    "} track_descriptor { uuid:1 thread { pid:5 tid:7 } } } "
#define LEGACY(ts, fields, legacy) \
    "packet { 10:1 timestamp:" #ts " track_event { " fields " legacy_event { " legacy " } } } "

/* Phases are characters: 67 is C, 77 is M, 88 is X, 98 is b, 101 is e, and 105 is i. */

START_TEST(metadata_names_threads_and_processes)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(
        THREAD LEGACY(1, "name:'thread_name' debug_annotations { string_value:'io' }", "phase:77")
            LEGACY(1, "name:'process_name' debug_annotations { string_value:'GPU' }", "phase:77")
                LEGACY(1, "name:'thread_name' debug_annotations { int_value:3 }", "phase:77")));
    tt_assert_text(tt_trace_text(trace, TT_LAST(&trace->threads).name), "io");
    tt_assert_text(tt_trace_text(trace, TT_LAST(&trace->processes).name), "GPU");
    tt_trace_free(trace);
}
END_TEST

START_TEST(scopes_choose_tracks)
{
    tt_assert_reads(
        tt_test_perfetto(THREAD LEGACY(1, "name:'all'", "phase:105 instant_event_scope:1")
                             LEGACY(2, "name:'process'", "phase:105 instant_event_scope:2")
                                 LEGACY(3, "name:'thread'", "phase:105 instant_event_scope:3")),
        "thread 3 | all 1 | process 2", "");
    tt_assert_reads(
        tt_test_perfetto(THREAD LEGACY(1, "name:'a'", "phase:98 unscoped_id:9 id_scope:'x'")
                             LEGACY(2, "name:'a'", "phase:98 unscoped_id:9 id_scope:'y'")
                                 LEGACY(4, "name:'a'", "phase:101 unscoped_id:9 id_scope:'x'")
                                     LEGACY(8, "name:'a'", "phase:101 unscoped_id:9 id_scope:'y'")),
        "a 1+3 | a 2+6", "");
}
END_TEST

START_TEST(a_whole_slice_without_its_duration_is_unfinished)
{
    tt_assert_reads(tt_test_perfetto(THREAD LEGACY(1, "name:'a'", "phase:88 duration_us:2")
                                         LEGACY(3000, "name:'b'", "phase:88")
                                             LEGACY(4000, "name:'c'", "phase:88 duration_us:-1")),
                    "a 1+2000, b 3000+?", "broken-events:1");
}
END_TEST

START_TEST(a_table_at_the_end_translates_names)
{
    tt_assert_reads(
        tt_test_perfetto(THREAD LEGACY(1, "name:'a'", "phase:105") LEGACY(
            2, "name:'b'", "phase:105") "packet { 10:1 translation_table { slice_name { "
                                        "raw_to_deobfuscated_name { key:'a' value:'paint' } } } }"),
        "paint 1, b 2", "");
}
END_TEST

START_TEST(each_argument_of_a_counter_is_a_series)
{
    tt_assert_reads(
        tt_test_perfetto(
            THREAD LEGACY(1,
                          "name:'heap' source_location { line_number:3 } debug_annotations { "
                          "name:'used' int_value:5 } "
                          "debug_annotations { name:'free' double_value:2.5 }",
                          "phase:67")
                LEGACY(2, "name:'heap' debug_annotations { name:'used' uint_value:6 }", "phase:67")
                    LEGACY(3, "name:'heap' debug_annotations { name:'used' int_value:7 }",
                           "phase:67 local_id:31")
                        LEGACY(4,
                               "name:'heap' debug_annotations { name:'used' string_value:'much' }",
                               "phase:67")),
        "heap used 1=5, heap used 2=6 | heap free 1=2.5 | heap id: 0x1f used 3=7",
        "broken-events:1");
}
END_TEST

#define BEGIN(ts, category, name, id) \
    LEGACY(ts, "type:1 categories:'" category "' name:'" name "'", "global_id:" #id)
#define END(ts, category, id) LEGACY(ts, "type:2 categories:'" category "'", "global_id:" #id)
#define CROSSING(category)                                                           \
    THREAD BEGIN(1, category, "a", 1) BEGIN(2, category, "b", 2) END(4, category, 1) \
        END(9, category, 2)

START_TEST(nodes_typed_events_pair_by_their_ids)
{
    tt_assert_reads(tt_test_perfetto(CROSSING("node.http")), "a 1+3 | b 2+7", "");
    tt_assert_reads(tt_test_perfetto(CROSSING("blink")), "a 1+8, .b 2+2", "");

    const char *path = tt_test_write("node.pftrace", tt_test_perfetto(CROSSING("node.http")));
    struct tt_error err = {0};
    struct tt_trace *as_recorded = tt_test_try_load(&path, 1, true, &err);
    ck_assert_str_eq(tt_test_events(as_recorded), "a 1+8, .b 2+2");
    tt_trace_free(as_recorded);
}
END_TEST

START_TEST(nodes_callbacks_stay_on_the_thread)
{
#define HOOKS "node.async_hooks"
    struct tt_trace *trace =
        tt_test_load(tt_test_perfetto(THREAD BEGIN(1000, HOOKS, "Timeout", 5) BEGIN(
            6000, HOOKS, "Timeout_CALLBACK", 5) END(8000, HOOKS, 5) END(9000, HOOKS, 5)));
    ck_assert_str_eq(tt_test_events(trace), "Timeout_CALLBACK 6000+2000 | Timeout 1000+8000");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "Timeout_CALLBACK 2/2");
    tt_trace_free(trace);
}
END_TEST

#define DESCRIBE(fields) "packet { 10:1 track_descriptor { " fields " } } "
#define PROCESS_AS(name, rest) DESCRIBE("uuid:2 process { pid:5 process_name:'" name "' } " rest)
#define THREAD_AS(name, rest) DESCRIBE("uuid:1 thread { pid:5 tid:7 thread_name:'" name "' } " rest)

static const char *names_from(const char *packets)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(tt_test_format(THREAD "%s", packets)));
    const char *names =
        tt_test_format("%s/%s", tt_trace_text(trace, TT_LAST(&trace->processes).name).ptr,
                       tt_trace_text(trace, TT_LAST(&trace->threads).name).ptr);
    tt_trace_free(trace);
    return names;
}

START_TEST(the_programs_names_outrank_the_systems)
{
#define FROM_SYSTEM PROCESS_AS("chromium", "") THREAD_AS("ThreadPoolForeg", "")
    ck_assert_str_eq(names_from(PROCESS_AS("old", "") FROM_SYSTEM), "chromium/ThreadPoolForeg");
    ck_assert_str_eq(
        names_from(PROCESS_AS("/bin/chromium --type=renderer", "chrome_process { process_type:2 }")
                       THREAD_AS("", "chrome_thread { thread_type:16 }") FROM_SYSTEM),
        "Renderer/CrRendererMain");
    ck_assert_str_eq(
        names_from(PROCESS_AS("Service: audio", "chrome_process { process_type:3 }")
                       THREAD_AS("CompositorTileWorker2", "chrome_thread { thread_type:10 }")
                           PROCESS_AS("", "chrome_process { process_type:3 }") FROM_SYSTEM),
        "Service: audio/CompositorTileWorker2");
    ck_assert_str_eq(
        names_from(FROM_SYSTEM PROCESS_AS("", "chrome_process { process_type:999 }") LEGACY(
            1, "name:'thread_name' debug_annotations { string_value:'[worker 1]' }", "phase:77")
                       FROM_SYSTEM),
        "chromium/[worker 1]");
    ck_assert_str_eq(names_from(PROCESS_AS("shop", "") PROCESS_AS("/usr/bin/node", "")), "shop/");
    ck_assert_str_eq(names_from(DESCRIBE("uuid:2 process { pid:5 chrome_process_type:1 }")),
                     "Browser/");
}
END_TEST

START_TEST(nodes_url_is_read_from_a_nameless_end)
{
    struct tt_str file =
        tt_test_perfetto(THREAD BEGIN(1, "node.http", "http.server.request", 1) LEGACY(
            4, "type:2 categories:'node.http' debug_annotations { name:'url' string_value:'/a' }",
            "global_id:1"));
    struct tt_trace *trace = tt_test_load_with(tt_test_write("node.pftrace", file),
                                               (struct tt_load_options){.needs.requests = true});
    const struct tt_event *request = TT_LAST(&trace->tracks).events.items;
    ck_assert_str_eq(tt_trace_text(trace, tt_event_string(trace, request, "url")).ptr, "/a");
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(metadata_names_threads_and_processes, scopes_choose_tracks,
             a_whole_slice_without_its_duration_is_unfinished, a_table_at_the_end_translates_names,
             each_argument_of_a_counter_is_a_series, nodes_typed_events_pair_by_their_ids,
             nodes_callbacks_stay_on_the_thread, the_programs_names_outrank_the_systems,
             nodes_url_is_read_from_a_nameless_end)
