#include "testing/protobuf.h"
#include "testing/traces.h"

/* The events, the call tree and the notes. In blocks that hold no packet, there is no fast path. */
static const char *describe(const char *path, bool as_recorded, size_t block_bytes)
{
    struct tt_error err = {0};
    struct tt_paths paths = {0};
    ck_assert(tt_paths_add(&paths, path, &err));
    struct tt_trace *trace = tt_load(
        &paths,
        &(struct tt_load_options){.as_recorded = as_recorded, .ahead.block_bytes = block_bytes},
        &err);
    ck_assert_ptr_nonnull(trace);
    const char *text =
        tt_test_format("%s\n%s\n%s, salvaged %d", tt_test_events(trace),
                       tt_test_call_tree(trace, (struct tt_filters){.by = TT_BY_CATEGORY}),
                       tt_test_warnings(trace), (int)trace->warnings.of[TT_NOTE_SALVAGED].count);
    tt_trace_free(trace);
    tt_paths_release(&paths);
    return text;
}

static void check_agreement(const char *path)
{
    for (int as_recorded = 0; as_recorded < 2; as_recorded++)
        ck_assert_msg(strcmp(describe(path, as_recorded, 0), describe(path, as_recorded, 7)) == 0,
                      "%s differs", path);
}

START_TEST(fast_and_general_paths_read_recordings_alike)
{
    check_agreement("testdata/workerd.perfetto");
    check_agreement("testdata/chrome.pftrace.gz");
}
END_TEST

#define EVENT(ts, fields) \
    "packet { timestamp:" #ts " sequence_flags:2 track_event { " fields " } 10:1 } "
#define PLAIN EVENT(1, "type:1 category_iids:1 name_iid:1") EVENT(1, "type:2")

START_TEST(fast_path_leaves_odd_packets_to_the_general_one)
{
    check_agreement(tt_test_write(
        "odd",
        tt_test_perfetto(
            "packet { sequence_flags:1 trace_packet_defaults { timestamp_clock_id:64 "
            "track_event_defaults { track_uuid:1 } } "
            "  interned_data { event_categories { iid:1 name:'c' } event_names { iid:1 name:'a' } "
            "} "
            "  clock_snapshot { clocks { clock_id:6 timestamp:100 } clocks { clock_id:64 "
            "timestamp:0 is_incremental:1 } } 10:1 } "
            "packet { track_descriptor { uuid:1 thread { pid:5 tid:7 } } 10:1 } " PLAIN EVENT(
                1, "type:3 category_iids:1 name_iid:9")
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

TT_RUN_TESTS(fast_and_general_paths_read_recordings_alike,
             fast_path_leaves_odd_packets_to_the_general_one)
