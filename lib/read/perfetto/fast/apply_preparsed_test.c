#include <inttypes.h>

#include "model/args.h"
#include "testing/protobuf.h"
#include "testing/traces.h"

static void write_detail(struct tt_output *out, const struct tt_trace *trace, uint32_t detail)
{
    const struct tt_arg *args = trace->args.items;
    const struct tt_flow *flows = trace->flows.items;
    struct tt_digits digits;
    for (uint32_t id = trace->details.items[detail].args; id; id = args[id].next)
        tt_write_format(out, "%s=%.*s ", tt_trace_text(trace, args[id].key).ptr,
                        TT_STR_ARGS(tt_arg_text(trace, &args[id], &digits)));
    for (uint32_t id = trace->details.items[detail].flows; id; id = flows[id].next)
        tt_write_format(out, "%s %" PRIu64 " at %" PRId64 " ",
                        flows[id].terminates ? "ends" : "flow", flows[id].id, flows[id].ts);
    tt_write_char(out, ';');
}

static const char *details_text(const struct tt_trace *trace)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (size_t id = 1; id < trace->threads.count; id++)
        for (size_t i = 0; i < trace->threads.items[id].hints.count; i++)
            tt_write_format(&out, "stack %" PRIu32 " at %" PRId64 ";",
                            trace->threads.items[id].hints.items[i].stack,
                            trace->threads.items[id].hints.items[i].ts);
    for (size_t id = 1; id < trace->tracks.count; id++)
        for (size_t i = 0; i < trace->tracks.items[id].events.count; i++)
            write_detail(&out, trace, trace->tracks.items[id].events.items[i].detail);
    return tt_test_keep(&out).ptr;
}

/* What a ranking takes from a trace. */
static const char *ranking_text(struct tt_trace *trace, struct tt_filters filters)
{
    return tt_test_format(
        "%s\n%s, salvaged %" PRId64 ", %" PRId64 " events from %" PRId64 " to %" PRId64,
        tt_test_call_tree(trace, filters), tt_test_warnings(trace),
        trace->warnings.of[TT_NOTE_SALVAGED].count, trace->events_read, trace->start, trace->end);
}

static const char *describe(const char *path, struct tt_load_options options)
{
    struct tt_trace *trace = tt_test_load_with(path, options);
    const char *text =
        tt_test_format("%s\n%s\n%s", tt_test_events(trace), details_text(trace),
                       ranking_text(trace, (struct tt_filters){.by = TT_BY_CATEGORY}));
    tt_trace_free(trace);
    return text;
}

/* In blocks that hold no packet, there is no fast path. */
static void check_agreement(const char *path)
{
    static const struct tt_load_options each[] = {
        {.needs.call_tree_only = true},
        {.as_recorded = true},
        {.needs.requests = true},
        {.needs = {.args = true, .flows = true}},
    };
    for (size_t i = 0; i < TT_COUNT(each); i++) {
        struct tt_load_options general = each[i];
        general.ahead.block_bytes = 7;
        ck_assert_msg(strcmp(describe(path, each[i]), describe(path, general)) == 0,
                      "%s differs with options %zu", path, i);
    }
}

START_TEST(fast_and_general_paths_read_recordings_alike)
{
    check_agreement("testdata/workerd.perfetto");
    check_agreement("testdata/chrome.pftrace.gz");
}
END_TEST

/* The recording without `count` packets in every 2,000, from `first` on. */
static const char *with_gaps(size_t first, size_t count)
{
    struct tt_str whole = tt_test_read("testdata/workerd.perfetto");
    return tt_test_write("gaps", tt_test_lose_packets(whole, first, count, 2000));
}

START_TEST(they_do_so_after_gaps_and_after_a_lost_start)
{
    check_agreement(with_gaps(1500, 100));
    check_agreement(with_gaps(4, 700));
}
END_TEST

START_TEST(a_ranking_is_the_same_without_the_instants_that_it_leaves_out)
{
    const char *path = "testdata/workerd.perfetto";
    struct tt_trace *whole = tt_test_load_with(path, (struct tt_load_options){0});
    struct tt_trace *less =
        tt_test_load_with(path, (struct tt_load_options){.needs.call_tree_only = true});
    ck_assert_uint_lt(strlen(tt_test_events(less)), strlen(tt_test_events(whole)));
    for (int async = 0; async < 2; async++) {
        struct tt_filters filters = {.async = async};
        ck_assert(strcmp(ranking_text(less, filters), ranking_text(whole, filters)) == 0);
    }
    tt_trace_free(whole);
    tt_trace_free(less);
}
END_TEST

static void check_ranking_without_waits(const char *path)
{
    struct tt_filters filters = {0};
    struct tt_trace *whole = tt_test_load_with(path, (struct tt_load_options){0});
    struct tt_trace *less =
        tt_test_load_with(path, (struct tt_load_options){tt_filters_needs(
                                    &filters, (struct tt_needs){.call_tree_only = true})});
    ck_assert_uint_lt(less->tracks.count, whole->tracks.count);
    less->events_read =
        whole->events_read; /* a gap counts as an event on each track that it cuts */
    ck_assert_str_eq(ranking_text(less, filters), ranking_text(whole, filters));
    tt_trace_free(whole);
    tt_trace_free(less);
}

START_TEST(a_ranking_of_threads_is_the_same_without_the_tracks_of_waits)
{
    check_ranking_without_waits("testdata/workerd.perfetto");
    check_ranking_without_waits(with_gaps(1500, 100));
}
END_TEST

#define EVENT(ts, fields) \
    "packet { timestamp:" #ts " sequence_flags:2 track_event { " fields " } 10:1 } "
#define PLAIN EVENT(1, "type:1 category_iids:1 name_iid:1") EVENT(1, "type:2")
#define START                                                                                      \
    "packet { sequence_flags:1 trace_packet_defaults { timestamp_clock_id:64 "                     \
    "track_event_defaults { track_uuid:1 } } interned_data { event_categories { iid:1 name:'c' } " \
    "event_names { iid:1 name:'a' } debug_annotation_names { iid:1 name:'k' } } "                  \
    "clock_snapshot { clocks { clock_id:6 timestamp:100 } "                                        \
    "clocks { clock_id:64 timestamp:0 is_incremental:1 } } 10:1 } "                                \
    "packet { track_descriptor { uuid:1 thread { pid:5 tid:7 } } 10:1 } "

START_TEST(fast_path_leaves_odd_packets_to_the_general_one)
{
    check_agreement(tt_test_write(
        "odd",
        tt_test_perfetto(
            START PLAIN EVENT(1, "type:3 category_iids:1 name_iid:9")
                PLAIN EVENT(1, "type:3 category_iids:1 name_iid:1 track_uuid:0")
                    PLAIN EVENT(1, "type:3 category_iids:1 name_iid:1 timestamp_absolute_us:7")
                        PLAIN EVENT(1, "type:1 legacy_event { phase:88 duration_us:0 }")
                            PLAIN EVENT(1, "type:3 category_iids:1 name:'b' categories:'d'")
                                PLAIN EVENT(1, "type:3 flow_ids:1 name_iid:1") PLAIN
            "packet { timestamp:5 timestamp_clock_id:3 sequence_flags:2 track_event { type:3 } "
            "10:1 } " PLAIN "packet { timestamp:9 sequence_flags:2 track_event { type:2 } 10:1 "
            "previous_packet_dropped:1 } " PLAIN)));
}
END_TEST

START_TEST(fast_path_reads_details_of_any_shape_as_the_general_one_does)
{
    static const char *const details[] = {
        "flow_ids:1 terminating_flow_ids:2",
        "terminating_flow_ids:3 debug_annotations { name_iid:1 int_value:-4 } flow_ids:0",
        "flow_ids:5 flow_ids:6",
        "terminating_flow_ids:7 terminating_flow_ids:8",
        "flow_ids_old:9",
        "debug_annotations { name_iid:1 uint_value:1 } debug_annotations { name_iid:1 }",
        ("debug_annotations { name_iid:1 uint_value:1 } debug_annotations { name_iid:1 "
         "string_value:'s' }"),
        "debug_annotations { name_iid:1 string_value:'low' uint_value:2 }",
        "debug_annotations { name_iid:1 string_value:'s' }",
        "debug_annotations { name_iid:2 string_value:'lost' }",
        "debug_annotations { name_iid:1 bool_value:1 } source_location { line_number:3 }",
    };
    const char *text = START PLAIN;
    for (size_t i = 0; i < TT_COUNT(details); i++)
        text = tt_test_format("%s" EVENT(1, "type:1 category_iids:1 name_iid:1 %s")
                                  EVENT(1, "type:2 %s"),
                              text, details[i], details[(i + 1) % TT_COUNT(details)]);
    check_agreement(tt_test_write("details", tt_test_perfetto(text)));
}
END_TEST

START_TEST(fast_path_gives_times_that_overflow_as_the_general_one_does)
{
    static const char *const units[] = {"1", "1000", "4611686018427387904"};
    static const char *const steps[] = {"9223372036854776", "9223372036854775700",
                                        "9223372036854775807", "18446744073709551615"};
    for (size_t i = 0; i < TT_COUNT(units) * TT_COUNT(steps); i++) {
        const char *text = tt_test_format(
            START "packet { clock_snapshot { clocks { clock_id:6 timestamp:200 } clocks { "
                  "clock_id:64 timestamp:0 is_incremental:1 unit_multiplier_ns:%s } } 10:1 } " PLAIN
                  "packet { timestamp:%s sequence_flags:2 track_event { type:3 category_iids:1 "
                  "name_iid:1 } 10:1 } " PLAIN,
            units[i % TT_COUNT(units)], steps[i / TT_COUNT(units)]);
        check_agreement(tt_test_write("times", tt_test_perfetto(text)));
    }
}
END_TEST

#define WAIT(uuid)                                                                                 \
    "packet { timestamp:0 sequence_flags:2 track_descriptor { uuid:" #uuid " parent_uuid:1 "       \
    "name:'awaitIo' } 10:1 } " EVENT(0, "type:1 category_iids:2 name:'awaitIo' track_uuid:" #uuid) \
        EVENT(5000, "type:2 track_uuid:" #uuid)
#define WAITS                                                                                      \
    "packet { sequence_flags:2 interned_data { event_categories { iid:2 name:'workerd.async' } } " \
    "10:1 } " WAIT(2) WAIT(3) WAIT(4)

/* The ranking of a made-up file, read as `top` reads it. */
static const char *ranking_of(const char *packets, struct tt_filters filters)
{
    struct tt_load_options options = {
        tt_filters_needs(&filters, (struct tt_needs){.call_tree_only = true})};
    struct tt_trace *trace =
        tt_test_load_with(tt_test_write("waits", tt_test_perfetto(packets)), options);
    const char *text = tt_test_format("%zu tracks: %s", trace->tracks.count - 1,
                                      tt_test_call_tree(trace, filters));
    tt_trace_free(trace);
    return text;
}

START_TEST(waits_are_kept_wherever_a_ranking_may_show_them)
{
    ck_assert_str_eq(ranking_of(START PLAIN WAITS, (struct tt_filters){0}),
                     "3 tracks: a 0.001/0.001");
    ck_assert_str_eq(
        ranking_of(START PLAIN WAITS, (struct tt_filters){.async = true, .all_events = true}),
        "5 tracks: a 0.001/0.001, awaitIo 15/15");
    ck_assert_str_eq(ranking_of(START PLAIN WAITS, (struct tt_filters){.name = "awaitIo"}),
                     "5 tracks: awaitIo 15/15");
    ck_assert_str_eq(ranking_of(START EVENT(1, "type:3 category_iids:1 name_iid:1") WAITS,
                                (struct tt_filters){0}),
                     "5 tracks: awaitIo 15/15");
}
END_TEST

START_TEST(an_id_has_a_new_name_after_a_clear_and_in_another_sequence)
{
    const char *text = START PLAIN PLAIN;
    for (int sequence = 1; sequence <= 2; sequence++)
        text = tt_test_format(
            "%s packet { sequence_flags:1 trace_packet_defaults { timestamp_clock_id:6 "
            "track_event_defaults { track_uuid:1 } } interned_data { event_categories { iid:1 "
            "name:'c' } "
            "event_names { iid:1 name:'b%d' } } 10:%d } ",
            text, sequence, sequence);
    for (int i = 0; i < 6; i++)
        text = tt_test_format("%s packet { timestamp:%d sequence_flags:2 track_event { type:3 "
                              "category_iids:1 name_iid:1 } 10:%d } ",
                              text, 200 + i, 1 + i % 2);
    tt_assert_reads(tt_test_perfetto(text),
                    "a 101+1, a 103+1, b1 200, b2 201, b1 202, b2 203, b1 204, b2 205", "");
}
END_TEST

TT_RUN_TESTS(fast_path_gives_times_that_overflow_as_the_general_one_does,
             a_ranking_of_threads_is_the_same_without_the_tracks_of_waits,
             waits_are_kept_wherever_a_ranking_may_show_them,
             an_id_has_a_new_name_after_a_clear_and_in_another_sequence,
             fast_and_general_paths_read_recordings_alike,
             they_do_so_after_gaps_and_after_a_lost_start,
             a_ranking_is_the_same_without_the_instants_that_it_leaves_out,
             fast_path_leaves_odd_packets_to_the_general_one,
             fast_path_reads_details_of_any_shape_as_the_general_one_does)
