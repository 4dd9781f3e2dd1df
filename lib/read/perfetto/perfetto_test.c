#include "model/args.h"
#include "render/args_to_json.h"
#include "testing/protobuf.h"
#include "testing/traces.h"
#include "json/writer.h"

/* Sequence 1, whose default track is that of thread 7 in process 5. */
#define START(clock)                                                \
    "packet { 10:1 sequence_flags:1 trace_packet_defaults { " clock \
    " track_event_defaults { track_uuid:1 } } "                     \
    "  track_descriptor { uuid:1 thread { pid:5 tid:7 thread_name:'main' } } } "
#define EVENT(ts, fields) \
    "packet { 10:1 sequence_flags:2 timestamp:" #ts " track_event { " fields " } } "
#define SNAPSHOT(clocks) "packet { 10:1 clock_snapshot { " clocks " } } "
#define CLOCK(id, ts) "clocks { clock_id:" #id " timestamp:" #ts " } "

#define assert_reads(text, events, warnings) \
    tt_assert_reads(tt_test_perfetto(text), events, warnings)

START_TEST(interned_names_last_until_a_clear)
{
    assert_reads(
        START("") "packet { 10:1 interned_data { event_names { iid:1 name:'a' } event_names { "
                  "iid:1 name:'ignored' } } } " EVENT(1, "type:3 name_iid:1") START("") EVENT(
                      2, "type:3 name_iid:1") "packet { 10:1 interned_data { event_names { iid:1 "
                                              "name:'late' } } } "
                                              "packet { 10:2 sequence_flags:1 timestamp:3 "
                                              "track_event { type:3 name_iid:1 track_uuid:1 } }",
        "a 1, late 2, (unnamed #1 of sequence 2) 3", "names-lost:1");
}
END_TEST

START_TEST(incremental_clock_sums_scaled_deltas_from_each_snapshot)
{
#define RESTART(micros, ns)                                         \
    SNAPSHOT(CLOCK(6, ns) "clocks { clock_id:64 timestamp:" #micros \
                          " is_incremental:1 unit_multiplier_ns:1000 }")
    assert_reads(
        START("timestamp_clock_id:64") RESTART(10, 500000) EVENT(
            1, "type:1 name:'a'") "packet { 10:1 timestamp:2 track_descriptor { uuid:9 } "
                                  "} " /* which moves the clock too */
                                  "packet { 10:1 timestamp:502500 timestamp_clock_id:6 "
                                  "track_event { type:3 name:'absolute' } } " EVENT(4, "type:2")
                                      RESTART(20, 600007) EVENT(0, "type:3 name:'b'"),
        "a 501000+6000, .absolute 502500, b 600007", "");
}
END_TEST

START_TEST(time_hops_through_clocks_with_the_offset_of_its_snapshot)
{
    assert_reads(SNAPSHOT("primary_trace_clock:6 " CLOCK(6, 1000) CLOCK(3, 100))
                     SNAPSHOT(CLOCK(6, 2050) CLOCK(3, 1100)) START("timestamp_clock_id:65")
                         SNAPSHOT(CLOCK(65, 0) CLOCK(64, 10)) SNAPSHOT(CLOCK(64, 0) CLOCK(3, 40))
                             EVENT(0, "type:3 name:'before'") EVENT(1049, "type:3 name:'first'")
                                 EVENT(1050, "type:3 name:'second'"),
                 "before 950, first 1999, second 2050", "");
}
END_TEST

START_TEST(snapshot_may_follow_the_events_that_need_it)
{
    assert_reads(START("timestamp_clock_id:3") EVENT(5, "type:3 name:'a'")
                     SNAPSHOT(CLOCK(6, 1000) CLOCK(3, 0)),
                 "a 1005", "");
}
END_TEST

START_TEST(a_flow_that_is_not_needed_waits_for_its_snapshot_too)
{
    const char *path = tt_test_write(
        "flow", tt_test_perfetto(START("timestamp_clock_id:3")
                                     EVENT(5, "name:'a' legacy_event { phase:115 unscoped_id:1 }")
                                         SNAPSHOT(CLOCK(6, 1000) CLOCK(3, 0))));
    struct tt_trace *trace = tt_test_load_with(path, (struct tt_load_options){0});
    ck_assert_int_eq(trace->start, 1005);
    tt_trace_free(trace);
}
END_TEST

START_TEST(unrelated_clock_warns_only_beside_another)
{
    assert_reads(START("timestamp_clock_id:3") EVENT(5, "type:3 name:'a'"), "a 5", "");
    assert_reads(START("timestamp_clock_id:3")
                     EVENT(5, "type:3 name:'a'") "packet { 10:1 timestamp:9 timestamp_clock_id:6 "
                                                 "track_event { type:3 name:'b' } }",
                 "a 5, b 9", "unknown-clock:1");
}
END_TEST

START_TEST(legacy_deltas_build_on_the_thread_descriptor)
{
    assert_reads("packet { 10:1 sequence_flags:1 thread_descriptor { pid:5 tid:7 "
                 "reference_timestamp_us:100 } } "
                 "packet { 10:1 track_event { timestamp_delta_us:5 name:'x' legacy_event { "
                 "phase:88 duration_us:3 } } } "
                 "packet { 10:1 track_event { timestamp_absolute_us:900 name:'late' legacy_event { "
                 "phase:73 } } } "
                 "packet { 10:1 track_event { timestamp_delta_us:1 name:'mark' legacy_event { "
                 "phase:82 } } }",
                 "x 105000+3000, .mark 106000, late 900000", "");
}
END_TEST

#define LEGACY(ts, phase, name, category, id)                                                     \
    EVENT(ts, "name:'" name "' categories:'" category "' legacy_event { phase:" #phase " " id " " \
              "}")

START_TEST(legacy_async_events_pair_by_category_and_id)
{
    assert_reads(START("") LEGACY(1, 98, "fetch", "net", "unscoped_id:1")
                     LEGACY(2, 98, "fetch", "net", "unscoped_id:2")
                         LEGACY(3, 98, "fetch", "disk", "unscoped_id:1")
                             LEGACY(4, 110, "step", "net", "global_id:1")
                                 LEGACY(5, 101, "fetch", "net", "global_id:1")
                                     LEGACY(7, 101, "fetch", "disk", "unscoped_id:1")
                                         LEGACY(9, 101, "fetch", "net", "unscoped_id:2"),
                 "fetch 1+4, .step 4 | fetch 2+7 | fetch 3+4", "");
}
END_TEST

START_TEST(old_async_phases_pair_by_name_and_local_ids_by_process)
{
    assert_reads(START("") LEGACY(1, 83, "load", "a", "global_id:1")
                     LEGACY(4, 70, "load", "b", "global_id:1"),
                 "load 1+3", "");
    assert_reads(START("") LEGACY(1, 98, "job", "c", "local_id:1")
                     LEGACY(2, 101, "job", "c", "local_id:1 pid_override:6 tid_override:6"),
                 "job 1+?", "");
}
END_TEST

START_TEST(tracks_inherit_their_owner_whenever_they_are_described)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(
        "packet { 10:1 timestamp:1 track_event { type:3 name:'first' track_uuid:3 } } "
        "packet { 10:1 timestamp:2 track_event { type:3 name:'own' track_uuid:1 } } "
        "packet { track_descriptor { uuid:3 parent_uuid:2 } } packet { track_descriptor { uuid:2 "
        "parent_uuid:1 } } "
        "packet { track_descriptor { uuid:8 parent_uuid:9 } } packet { track_descriptor { uuid:9 "
        "parent_uuid:8 } } " START("")));
    const struct tt_track *child = &trace->tracks.items[1];
    ck_assert_int_eq(child->type, TT_TRACK_ASYNC);
    tt_assert_text(tt_track_name(trace, child), "first");
    const struct tt_thread *thread = &trace->threads.items[child->thread];
    ck_assert_int_eq(thread->tid, 7);
    ck_assert_int_eq(trace->processes.items[child->process].pid, 5);
    ck_assert_uint_eq(trace->tracks.items[thread->track].events.count, 1);
    tt_trace_free(trace);
}
END_TEST

START_TEST(counters_are_scaled_and_summed)
{
    assert_reads(START("") "packet { track_descriptor { uuid:2 name:'heap' counter { "
                           "unit_multiplier:10 is_incremental:1 } } } "
                           "packet { track_descriptor { uuid:3 name:'load' counter { } } } " EVENT(
                               1, "type:4 track_uuid:2 counter_value:3")
                               EVENT(2, "type:4 track_uuid:2 counter_value:-1")
                                   EVENT(3, "type:3 name:'i' extra_double_counter_track_uuids:3 "
                                            "extra_double_counter_values:0.5"),
                 "i 3 | heap 1=30, heap 2=20 | load 3=0.5", "");
}
END_TEST

START_TEST(thread_time_counter_becomes_cpu_time)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(
        "packet { 10:1 sequence_flags:1 trace_packet_defaults { track_event_defaults { "
        "track_uuid:1 extra_counter_track_uuids:2 } } "
        "  track_descriptor { uuid:1 thread { pid:5 tid:7 } } } "
        "packet { track_descriptor { uuid:2 counter { type:1 unit_multiplier:1000 is_incremental:1 "
        "} } } " EVENT(0, "type:1 name:'a' extra_counter_values:500")
            EVENT(1000, "type:1 name:'b' extra_counter_values:1")
                EVENT(8000, "type:2 extra_counter_values:2")
                    EVENT(9000, "type:2 extra_counter_values:1")));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.metric = TT_METRIC_CPU}),
                     "a 2/4, .b 2/2");
    tt_trace_free(trace);
}
END_TEST

static const char *first_args(const char *text)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(text));
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_escape_cache strings = {trace, tt_write_json_string};
    tt_write_json_args(
        &out, &strings,
        tt_event_args(trace, trace->tracks.items[trace->threads.items[1].track].events.items));
    tt_write_text(&out, tt_test_warnings(trace));
    tt_escape_cache_release(&strings);
    tt_trace_free(trace);
    return tt_test_keep(&out).ptr;
}

#define ARG(name, value) "debug_annotations { name:'" name "' " value " } "
#define EVERY_ANNOTATION                                                                          \
    START("")                                                                                     \
    "packet { 10:1 interned_data { debug_annotation_names { iid:1 name:'interned' } "             \
    "  debug_annotation_string_values { iid:2 name:'text' } log_message_body { iid:3 "            \
    "name:'hello' } "                                                                             \
    "  source_locations { iid:4 file_name:'a.cc' function_name:'Run' line_number:9 } } } " EVENT( \
        1, "type:1 name:'e' flow_ids:5 task_execution { posted_from_iid:4 } source_location { "   \
           "file_name:'b.cc' } log_message { body_iid:3 } "                                       \
           "debug_annotations { name_iid:1 string_value_iid:2 } " ARG("b", "bool_value:1")        \
               ARG("u", "uint_value:18446744073709551615") ARG("i", "int_value:-1")               \
                   ARG("d", "double_value:0.5") ARG("p", "pointer_value:255")                     \
                       ARG("j", "legacy_json_value:'[1,{}]'")                                     \
                           ARG("o", "dict_entries { name:'list' array_values { int_value:1 } }")  \
                               ARG("n", "nested_value { nested_type:1 dict_keys:'k' dict_values " \
                                        "{ string_value:'v' } }")                                 \
                                   ARG("t", "proto_type_name:'.Type' proto_value:'abc'"))         \
        EVENT(2, "type:2 " ARG("b", "bool_value:0")                                               \
                     ARG("o", "dict_entries { name:'list' array_values { int_value:2 } }"))

START_TEST(every_form_of_annotation_becomes_an_argument)
{
    ck_assert_str_eq(first_args(EVERY_ANNOTATION),
                     tt_test_json("{'task':{'posted_from':{'file_name':'a.cc','function_name':'Run'"
                                  ",'line_number':9}},'source':{'file_name':'b.cc'},"
                                  "'log':{'message':'hello'},'interned':'text','b':false,'u':"
                                  "18446744073709551615,'i':-1,'d':0.5,'p':255,'j':[1,{}],"
                                  "'o':{'list':[1,2]},'n':{'k':'v'},'t':'(.Type, 3 bytes)'}")
                         .ptr);
}
END_TEST

START_TEST(annotations_nested_too_deep_are_cut_and_counted)
{
    const char *nested = "int_value:1";
    for (int level = 0; level < 500; level++)
        nested = tt_test_format("array_values { %s }", nested);
    tt_assert_holds(
        first_args(tt_test_format(START("") EVENT(1, "type:3 " ARG("deep", "%s")), nested)),
        "]]]}broken-args:1");
}
END_TEST

static struct tt_str compressed_trace(void)
{
    struct tt_str deflated =
        tt_test_field(50, tt_test_gzip(tt_test_perfetto(START("") EVENT(1, "type:1 name:'a'"))));
    struct tt_str zstd = tt_test_field(
        133, tt_test_zstd(tt_test_perfetto(EVENT(2, "type:3 name:'b'") EVENT(3, "type:2"))));
    return tt_test_join(tt_test_field(1, deflated), tt_test_field(1, zstd));
}

START_TEST(deflate_and_zstd_packets_are_spliced_in)
{
    tt_assert_reads(compressed_trace(), "a 1+2, .b 2", "");
}
END_TEST

START_TEST(unknown_fields_are_skipped_and_lengths_may_be_padded)
{
    struct tt_str padded =
        TT_BYTES_OF("\x0A\x8A\x80\x80\x00\x50\x01\x40\x09\x5A\x82\x80\x00\x48\x03");
    tt_assert_reads(tt_test_join(tt_test_perfetto(START("") "packet { 900:'x' } 7:1 " EVENT(
                                     1, "1000 { 1:1 } type:3 name:'a' 999:5")),
                                 padded),
                    "a 1, (unnamed) 9", "");
}
END_TEST

START_TEST(cut_file_gives_what_it_holds)
{
    struct tt_str whole =
        tt_test_perfetto(START("") EVENT(1, "type:1 name:'a'") EVENT(2, "type:2"));
    tt_assert_reads(((struct tt_str){whole.ptr, whole.len - 1}), "a 1+?", "cut-short:1");
}
END_TEST

START_TEST(corrupt_packet_is_an_error_at_its_offset)
{
    struct tt_str good = tt_test_perfetto(START("") EVENT(1, "type:3"));
    ck_assert_str_eq(
        tt_test_load_error(tt_test_join(good, TT_BYTES_OF("\x0A\x02\x5A\x7F"))),
        tt_test_format("byte %zu: corrupt packet: its fields are not valid protobuf", good.len));
    tt_assert_holds(tt_test_load_error(tt_test_join(good, TT_BYTES_OF("\x0F"))),
                    tt_test_format("byte %zu: corrupt file", good.len));
    tt_assert_holds(tt_test_load_error(tt_test_join(
                        good, tt_test_field(1, tt_test_field(133, tt_str_of("junk"))))),
                    tt_test_format("byte %zu: corrupt zstd", good.len));
}
END_TEST

START_TEST(recording_that_started_must_stop)
{
#define STARTED \
    "packet { service_event { tracing_started:1 } } " START("") EVENT(1, "type:3 name:'a'")
    assert_reads(STARTED, "a 1", "not-stopped:1");
    assert_reads(STARTED "packet { service_event { tracing_disabled:1 } }", "a 1", "");
    assert_reads(STARTED "packet { service_event { tracing_disabled:1 } } packet { trace_stats { "
                         "buffer_stats { chunks_discarded:3 } } }",
                 "a 1", "data-lost:1");
}
END_TEST

START_TEST(survives_cuts_changed_bytes_and_failed_allocations)
{
    tt_test_corrupt_input(
        tt_test_join(compressed_trace(),
                     tt_test_perfetto(SNAPSHOT(CLOCK(6, 1000) CLOCK(3, 0)) EVERY_ANNOTATION LEGACY(
                         3, 98, "job", "c",
                         "local_id:1") "packet { 10:1 sequence_flags:2 previous_packet_dropped:1 "
                                       "timestamp:9 track_event { type:4 track_uuid:4 } }")));
}
END_TEST

START_TEST(a_clock_too_many_snapshots_away_is_unknown)
{
    const char *chain = SNAPSHOT(CLOCK(6, 1) CLOCK(201, 0));
    for (int id = 202; id <= 217; id++)
        chain = tt_test_format(
            "%s" SNAPSHOT("clocks { clock_id:%d timestamp:1 } clocks { clock_id:%d timestamp:0 }"),
            chain, id - 1, id);
    assert_reads(tt_test_format("%s" START("timestamp_clock_id:216")
                                    EVENT(100, "type:3 name:'near'") START("timestamp_clock_id:217")
                                        EVENT(200, "type:3 name:'far'"),
                                chain),
                 "near 116, far 200", "unknown-clock:1");
}
END_TEST

START_TEST(a_key_that_was_joined_too_often_stands_again)
{
    const char *parts = "";
    for (int i = 1; i <= 258; i++)
        parts = tt_test_format("%s" ARG("k", "array_values { int_value:%d }"), parts, i);
    tt_assert_holds(first_args(tt_test_format(START("") EVENT(1, "type:3 %s"), parts)),
                    "256,257],\"k\":[258]}");
}
END_TEST

#define CONFIG(fields) "packet { trace_config { buffers { size_kb:4096 } " fields " } } "
#define FLUSHED "packet { service_event { all_data_sources_flushed:1 } }"

START_TEST(nodes_last_flush_is_its_end)
{
    assert_reads(CONFIG("") STARTED FLUSHED, "a 1", "");
    assert_reads(CONFIG("") STARTED, "a 1", "not-stopped:1");
    assert_reads(CONFIG("write_into_file:1") STARTED FLUSHED, "a 1", "not-stopped:1");
    assert_reads(CONFIG("flush_period_ms:100") STARTED FLUSHED, "a 1", "not-stopped:1");
}
END_TEST

#define HEAP_VALUE(ts, value) EVENT(ts, "type:4 track_uuid:2 counter_value:" #value)
#define HEAP_TRACK(fields)                                                                        \
    "packet { track_descriptor { uuid:2 name:'heap' counter { unit_multiplier:10 " fields " } } " \
    "} "

START_TEST(a_counters_descriptor_may_follow_its_values)
{
    const char *text =
        START("") HEAP_VALUE(1, 3) HEAP_VALUE(2, 1) HEAP_TRACK("is_incremental:1") HEAP_VALUE(3, 1);
    assert_reads(text, "heap 1=30, heap 2=40, heap 3=50", "");
    tt_test_corrupt_input(tt_test_perfetto(text));
    assert_reads(START("") HEAP_VALUE(2, 3) HEAP_VALUE(1, 1) HEAP_TRACK(""), "heap 1=10, heap 2=30",
                 "");
}
END_TEST

START_TEST(a_profile_that_precedes_its_clocks_snapshot_is_reported)
{
    const char *profile = START("timestamp_clock_id:3") EVENT(5, "type:3 name:'a'")
        EVENT(6, "name:'Profile' legacy_event { phase:80 unscoped_id:1 }");
    const char *snapshot = SNAPSHOT(CLOCK(6, 1000) CLOCK(3, 0));
    assert_reads(tt_test_format("%s%s", profile, snapshot), "a 1005", "unknown-clock:1");
    assert_reads(tt_test_format("%s%s", snapshot, profile), "a 1005", "");
    assert_reads(profile, "a 5", "");
}
END_TEST

#define DEFINE(table) "packet { 10:1 interned_data { " table " { iid:1 name:'late' } } } "

START_TEST(a_late_name_keeps_the_category_of_each_event)
{
    const char *events =
        EVENT(1, "type:3 name_iid:1 categories:'c1'") EVENT(2, "type:3 name_iid:1 categories:'c2'");
    struct tt_str file =
        tt_test_perfetto(tt_test_format("%s%s%s", START(""), events, DEFINE("event_names")));
    tt_assert_reads(file, "late 1, late 2", "");
    struct tt_trace *trace = tt_test_load(file);
    const struct tt_event *added = trace->tracks.items[TT_LAST(&trace->threads).track].events.items;
    tt_assert_text(tt_trace_text(trace, trace->frames.items[added[0].frame].category), "c1");
    tt_assert_text(tt_trace_text(trace, trace->frames.items[added[1].frame].category), "c2");
    tt_trace_free(trace);
    tt_test_corrupt_input(file);
}
END_TEST

START_TEST(a_late_category_or_counter_name_is_reported)
{
    assert_reads(START("") EVENT(1, "type:3 name:'a' category_iids:1") DEFINE("event_categories"),
                 "a 1", "undefined-ids:1");
    const char *counter = EVENT(
        1, "name_iid:1 debug_annotations { name:'used' int_value:5 } legacy_event { phase:67 }");
    assert_reads(tt_test_format("%s%s%s", START(""), counter, DEFINE("event_names")),
                 "(unnamed #1) used 1=5", "undefined-ids:1");
}
END_TEST

START_TEST(an_undefined_id_is_another_name_after_a_clear)
{
    assert_reads(START("") EVENT(1, "type:3 name_iid:1") START("") EVENT(2, "type:3 name_iid:1"),
                 "(unnamed #1) 1, (unnamed #1 of sequence 1, part 2) 2", "names-lost:2");
}
END_TEST

static const struct tt_track *only_used_track(const struct tt_trace *trace)
{
    const struct tt_track *track = &TT_LAST(&trace->tracks);
    while (!track->events.count && track > trace->tracks.items)
        track--;
    ck_assert_uint_gt(track->events.count, 0);
    return track;
}

START_TEST(a_descriptor_without_a_uuid_leaves_the_global_track_alone)
{
    static const char *const cases[][2] = {{"thread { pid:5 tid:99 }", "broken-events:1"},
                                           {"parent_uuid:1", ""}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_trace *trace = tt_test_load(tt_test_perfetto(
            tt_test_format("%s packet { 10:2 track_descriptor { %s } } %s", START(""), cases[i][0],
                           EVENT(1, "type:3 name:'a' track_uuid:0"))));
        ck_assert_str_eq(tt_test_warnings(trace), cases[i][1]);
        ck_assert_uint_eq(only_used_track(trace)->thread, 0);
        tt_trace_free(trace);
    }
}
END_TEST

START_TEST(a_nameless_track_is_named_after_its_earliest_event)
{
    const char *text = START("") EVENT(5, "type:3 name:'later' track_uuid:9")
        EVENT(1, "type:3 name:'earlier' track_uuid:9");
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(text));
    tt_assert_text(tt_trace_text(trace, only_used_track(trace)->name), "earlier");
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(
    a_flow_that_is_not_needed_waits_for_its_snapshot_too, interned_names_last_until_a_clear,
    incremental_clock_sums_scaled_deltas_from_each_snapshot,
    time_hops_through_clocks_with_the_offset_of_its_snapshot,
    snapshot_may_follow_the_events_that_need_it, unrelated_clock_warns_only_beside_another,
    legacy_deltas_build_on_the_thread_descriptor, legacy_async_events_pair_by_category_and_id,
    old_async_phases_pair_by_name_and_local_ids_by_process,
    tracks_inherit_their_owner_whenever_they_are_described, counters_are_scaled_and_summed,
    thread_time_counter_becomes_cpu_time, every_form_of_annotation_becomes_an_argument,
    annotations_nested_too_deep_are_cut_and_counted, deflate_and_zstd_packets_are_spliced_in,
    unknown_fields_are_skipped_and_lengths_may_be_padded, cut_file_gives_what_it_holds,
    corrupt_packet_is_an_error_at_its_offset, recording_that_started_must_stop,
    survives_cuts_changed_bytes_and_failed_allocations, a_clock_too_many_snapshots_away_is_unknown,
    a_key_that_was_joined_too_often_stands_again, nodes_last_flush_is_its_end,
    a_counters_descriptor_may_follow_its_values,
    a_profile_that_precedes_its_clocks_snapshot_is_reported,
    a_late_name_keeps_the_category_of_each_event, a_late_category_or_counter_name_is_reported,
    an_undefined_id_is_another_name_after_a_clear,
    a_descriptor_without_a_uuid_leaves_the_global_track_alone,
    a_nameless_track_is_named_after_its_earliest_event)
