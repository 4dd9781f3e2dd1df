#include "model/builder.h"
#include "testing/traces.h"

/* Random begins, ends, instants, gaps and slices, in order but for `late` in a hundred. */
static const char *build(uint64_t seed, uint64_t late, bool pairs_at_once)
{
    static const uint8_t types[] = {TT_BEGIN, TT_BEGIN,   TT_BEGIN, TT_END,  TT_END,
                                    TT_END,   TT_INSTANT, TT_GAP,   TT_SLICE};
    struct tt_builder builder = {.trace = tt_trace_new()};
    struct tt_trace *trace = builder.trace;
    tt_builder_begin_file(&builder, "made up");
    uint32_t track = tt_builder_instant_track(&builder, 0);
    uint32_t frame = tt_builder_event_frame(&builder, tt_trace_intern(trace, tt_str_of("a")), 0);
    if (!pairs_at_once)
        tt_track_unpair(trace, &trace->tracks.items[track]);
    size_t kinds = TT_COUNT(types) - seed / 3 % 3;
    int opening = seed / 9 % 2 ? 8 : 0;
    int64_t ts = 10;
    for (int i = 0; i < 150; i++) {
        struct tt_event event = {.type =
                                     i < opening ? TT_BEGIN : types[tt_test_random(&seed) % kinds]};
        ts += (int64_t)(tt_test_random(&seed) % 2);
        event.ts = tt_test_random(&seed) % 100 < late ? ts - 5 : ts;
        event.dur = event.type == TT_SLICE ? 2 : 0;
        event.frame = event.type == TT_END ? 0 : frame;
        tt_builder_add(&builder, track, &event);
    }
    for (size_t id = 1; !pairs_at_once && id < trace->tracks.count; id++)
        trace->tracks.items[id].may_overlap = true;
    ck_assert(tt_builder_end_file(&builder) && tt_builder_finish(&builder));
    const char *text = tt_test_events(trace);
    tt_trace_free(trace);
    return text;
}

START_TEST(pairing_at_once_gives_what_sorting_pairing_and_nesting_do)
{
    for (uint64_t seed = 1; seed <= 900; seed++)
        ck_assert_str_eq(build(seed, seed % 3, true), build(seed, seed % 3, false));
}
END_TEST

START_TEST(a_short_list_that_was_outgrown_is_used_again)
{
    struct tt_trace *trace = tt_trace_new();
    tt_events first = {0}, second = {0};
    const struct tt_event *room = tt_events_append(trace, &first, &(struct tt_event){.ts = 1});
    for (int64_t ts = 2; ts <= 2 * (int64_t)TT_SHORT_TRACK; ts++)
        tt_events_append(trace, &first, &(struct tt_event){.ts = ts});
    ck_assert_ptr_eq(tt_events_append(trace, &second, &(struct tt_event){.ts = 7}), room);
    for (size_t i = 0; i < first.count; i++)
        ck_assert_int_eq(first.items[i].ts, (int64_t)i + 1);
    tt_events_release(trace, &first);
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(pairing_at_once_gives_what_sorting_pairing_and_nesting_do,
             a_short_list_that_was_outgrown_is_used_again)
