/* What Chrome still writes in the terms of its JSON format, and names that are translated late. */
#include "testing/protobuf.h"
#include "testing/traces.h"

#define THREAD                                                                                    \
    "packet { 10:1 sequence_flags:1 trace_packet_defaults { track_event_defaults { track_uuid:1 " \
    "} "                                                                                          \
    "} track_descriptor { uuid:1 thread { pid:5 tid:7 } } } "
#define LEGACY(ts, fields, legacy) \
    "packet { 10:1 timestamp:" #ts " track_event { " fields " legacy_event { " legacy " } } } "

/* Phases are characters: 77 is M, 88 is X, 98 is b, 101 is e, and 105 is i. */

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

START_TEST(a_whole_slice_needs_its_duration)
{
    tt_assert_reads(tt_test_perfetto(THREAD LEGACY(1, "name:'a'", "phase:88 duration_us:2")
                                         LEGACY(9, "name:'b'", "phase:88")),
                    "a 1+2000", "broken-events:1");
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

TT_RUN_TESTS(metadata_names_threads_and_processes, scopes_choose_tracks,
             a_whole_slice_needs_its_duration, a_table_at_the_end_translates_names)
