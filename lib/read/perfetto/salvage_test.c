/* Removes packets from a whole recording, and compares what is salvaged with the original. */
#include "testing/protobuf.h"
#include "testing/traces.h"

#define WHOLE "testdata/workerd.perfetto"

/* The recording without packets [from, to). */
static struct tt_str lose_packets(size_t from, size_t to)
{
    return tt_test_lose_packets(tt_test_read(WHOLE), from, to - from, SIZE_MAX);
}

static bool is_in(const struct tt_trace *whole, struct tt_str name, const struct tt_event *slice,
                  int64_t slack_ns)
{
    for (size_t id = 1; id < whole->tracks.count; id++) {
        const tt_events *events = &whole->tracks.items[id].events;
        for (const struct tt_event *event = events->items;
             events->count && event <= &TT_LAST(events); event++)
            if (event->type == TT_SLICE && event->dur == slice->dur &&
                llabs(event->ts - slice->ts) <= slack_ns &&
                (tt_str_starts_with(name, TT_LOST_NAME) ||
                 tt_str_equal(name, tt_frame_name(whole, event->frame))))
                return true;
    }
    return false;
}

struct tally {
    size_t right, wrong;
};

/* Counts the finished slices that have their true name and duration, and start nearly on time. */
static struct tally compare_with_whole(const struct tt_trace *damaged, enum tt_track_type type,
                                       int64_t slack_ns)
{
    struct tt_trace *whole = tt_test_load_path(WHOLE);
    struct tally tally = {0};
    for (size_t id = 1; id < damaged->tracks.count; id++) {
        const struct tt_track *track = &damaged->tracks.items[id];
        for (size_t i = 0; track->type == type && i < track->events.count; i++) {
            const struct tt_event *slice = &track->events.items[i];
            bool is_added = tt_str_starts_with(tt_frame_name(damaged, slice->frame), "(Worker ");
            if (slice->type == TT_SLICE && !slice->unfinished && !is_added)
                ++*(is_in(whole, tt_frame_name(damaged, slice->frame), slice, slack_ns)
                        ? &tally.right
                        : &tally.wrong);
        }
    }
    tt_trace_free(whole);
    return tally;
}

START_TEST(slices_after_a_gap_keep_their_durations_and_nearly_their_times)
{
    static const size_t gaps[][2] = {{2000, 2001}, {3000, 4500}, {6000, 7000}};
    for (size_t i = 0; i < TT_COUNT(gaps); i++) {
        struct tt_trace *trace = tt_test_load(lose_packets(gaps[i][0], gaps[i][1]));
        ck_assert_int_eq(trace->warnings.of[TT_WARN_DATA_LOST].count, 1);
        struct tally own = compare_with_whole(trace, TT_TRACK_THREAD, 10000),
                     async = compare_with_whole(trace, TT_TRACK_ASYNC, 10000);
        ck_assert_uint_gt(own.right, 1500);
        ck_assert_uint_eq(own.wrong, 0);
        ck_assert_uint_gt(async.right, 500);
        ck_assert_uint_eq(async.wrong, 0);
        tt_trace_free(trace);
    }
}
END_TEST

START_TEST(lost_start_leaves_durations_under_numbered_names)
{
    struct tt_trace *trace = tt_test_load(lose_packets(13, 1500));
    tt_assert_holds(tt_test_warnings(trace), "data-lost:1 names-lost:");
    tt_assert_holds(tt_test_events(trace), "(unnamed #");
    struct tally own = compare_with_whole(trace, TT_TRACK_THREAD, 10000);
    ck_assert_uint_gt(own.right, 1000);
    ck_assert_uint_eq(own.wrong, 0);
    tt_trace_free(trace);
}
END_TEST

START_TEST(as_recorded_drops_what_follows_a_gap)
{
    struct tt_error err = {0};
    const char *path = tt_test_write("gap", lose_packets(3000, 3001));
    struct tt_trace *trace = tt_test_try_load(&path, 1, true, &err);
    ck_assert_ptr_nonnull(trace);
    ck_assert_str_eq(tt_test_warnings(trace), "data-lost:1");
    ck_assert_int_eq(trace->warnings.of[TT_NOTE_SALVAGED].count, 0);
    ck_assert_uint_lt(trace->tracks.items[trace->threads.items[1].track].events.count, 1500);
    tt_trace_free(trace);
}
END_TEST

#define START                                                                                    \
    "packet { 10:1 sequence_flags:1 previous_packet_dropped:1 trace_packet_defaults { "          \
    "timestamp_clock_id:64 track_event_defaults { track_uuid:1 } } "                             \
    "  clock_snapshot { clocks { clock_id:6 timestamp:100 } clocks { clock_id:64 timestamp:100 " \
    "is_incremental:1 } } } "                                                                    \
    "packet { 10:1 track_descriptor { uuid:1 thread { pid:5 tid:7 } } } "
#define BEGIN(delta, name)                                                                        \
    "packet { 10:1 sequence_flags:2 timestamp:" #delta " track_event { type:1 name:'" name "' } " \
    "} "
#define END(delta) "packet { 10:1 sequence_flags:2 timestamp:" #delta " track_event { type:2 } } "
#define FLAGGED_BEGIN(delta, name)                                               \
    "packet { 10:1 sequence_flags:2 previous_packet_dropped:1 timestamp:" #delta \
    " track_event { type:1 name:'" name "' } } "

START_TEST(no_slice_pairs_across_a_gap)
{
    tt_assert_reads(tt_test_perfetto(START BEGIN(1, "a") FLAGGED_BEGIN(10, "b") END(2) END(3)),
                    "a 101+?, b 111+2", "data-lost:1");
}
END_TEST

START_TEST(the_warning_says_how_much_was_overwritten)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(START BEGIN(1, "a") FLAGGED_BEGIN(
        10, "b") "packet { trace_stats { buffer_stats { bytes_written:800 bytes_overwritten:300 } "
                 "} }"));
    tt_assert_holds(trace->warnings.of[TT_WARN_DATA_LOST].detail, ": 37.5% of the trace is lost");
    tt_trace_free(trace);
}
END_TEST

START_TEST(repeated_packets_count_once_and_are_no_loss)
{
    tt_assert_reads(tt_test_perfetto(START BEGIN(1, "a") END(2) START BEGIN(1, "a") END(2) BEGIN(
                        3, "b") END(4) FLAGGED_BEGIN(3, "b") END(4) BEGIN(5, "c") END(6)),
                    "a 101+2, b 106+4, c 115+6", "");
}
END_TEST

START_TEST(regular_rhythm_is_not_taken_for_a_repeat)
{
    tt_assert_reads(tt_test_perfetto(START BEGIN(1, "a") END(2) BEGIN(1, "a") END(2)
                                         FLAGGED_BEGIN(1, "a") END(2) BEGIN(1, "a") END(2)),
                    "a 101+2, a 104+2, a 107+2, a 110+2", "data-lost:1");
}
END_TEST

START_TEST(producer_that_clears_its_state_is_not_second_guessed)
{
    tt_assert_reads(tt_test_perfetto(START BEGIN(1, "a") END(2) FLAGGED_BEGIN(10, "unsure") END(
                        2) "packet { 10:1 sequence_flags:1 timestamp:500 track_event { type:3 "
                           "name:'fresh' track_uuid:1 } }"),
                    "a 101+2, fresh 500", "data-lost:1");
}
END_TEST

static struct tt_str overwritten(const char *config, int of_a_thousand)
{
    return tt_test_perfetto(tt_test_format(
        "packet { trace_config { %s } } %s"
        "packet { trace_stats { buffer_stats { bytes_written:1000 bytes_overwritten:%d } } }",
        config, START BEGIN(1, "a") END(2), of_a_thousand));
}

START_TEST(overwriting_that_leaves_no_gap_is_a_loss_too)
{
    tt_assert_reads(overwritten("", 4), "a 101+2", "data-lost:1");
    tt_assert_reads(overwritten("write_into_file:1", 4), "a 101+2", "");
    struct tt_trace *trace = tt_test_load(overwritten("write_into_file:1", 900));
    tt_assert_holds(trace->warnings.of[TT_WARN_DATA_LOST].detail, ": 90.0% of the trace was");
    tt_trace_free(trace);
}
END_TEST

START_TEST(a_descriptor_that_is_held_back_still_scales_its_counter)
{
    const char *counter =
        "packet { 10:1 track_descriptor { uuid:2 name:'heap' counter { unit_multiplier:10 "
        "is_incremental:1 } } } "
        "packet { 10:2 timestamp:200 track_event { type:4 track_uuid:2 counter_value:3 } } "
        "packet { 10:2 timestamp:300 track_event { type:4 track_uuid:2 counter_value:1 } } ";
    const char *gap = START BEGIN(1, "a") END(2) FLAGGED_BEGIN(10, "b") END(2);
    tt_assert_reads(tt_test_perfetto(tt_test_format("%s%s", gap, counter)),
                    "a 101+2, b 113+2 | heap 200=30, heap 300=40", "data-lost:1");
}
END_TEST

START_TEST(a_gap_stays_in_place_if_the_clock_snapshot_comes_last)
{
    const char *start =
        "packet { 10:1 sequence_flags:1 trace_packet_defaults { timestamp_clock_id:3 "
        "track_event_defaults { track_uuid:1 } } } ";
    const char *events = BEGIN(1, "a") FLAGGED_BEGIN(2, "b") END(3) END(9);
    const char *snapshot = "packet { clock_snapshot { clocks { clock_id:6 timestamp:500 } "
                           "clocks { clock_id:3 timestamp:0 } } }";
    tt_assert_reads(tt_test_perfetto(tt_test_format("%s%s%s", start, events, snapshot)),
                    "a 501+?, b 502+1", "data-lost:1");
}
END_TEST

TT_RUN_TESTS(slices_after_a_gap_keep_their_durations_and_nearly_their_times,
             lost_start_leaves_durations_under_numbered_names, as_recorded_drops_what_follows_a_gap,
             no_slice_pairs_across_a_gap, the_warning_says_how_much_was_overwritten,
             repeated_packets_count_once_and_are_no_loss, regular_rhythm_is_not_taken_for_a_repeat,
             producer_that_clears_its_state_is_not_second_guessed,
             overwriting_that_leaves_no_gap_is_a_loss_too,
             a_descriptor_that_is_held_back_still_scales_its_counter,
             a_gap_stays_in_place_if_the_clock_snapshot_comes_last)
