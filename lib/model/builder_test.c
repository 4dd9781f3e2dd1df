/* Ordering, pairing and nesting, through the JSON reader because its events are short to write. */
#include "testing/traces.h"

#define EVENT(phase, name, ts) \
    "{'ph':'" phase "','name':'" name "','pid':1,'tid':1,'ts':" #ts "e-3},"
#define WHOLE(name, ts, dur) \
    "{'ph':'X','name':'" name "','pid':1,'tid':1,'ts':" #ts "e-3,'dur':" #dur "e-3},"
#define ASYNC(phase, name, ts) \
    "{'ph':'" phase "','name':'" name "','cat':'c','id':0,'pid':1,'ts':" #ts "e-3},"
#define LIST(events) tt_test_json("[" events "]")

START_TEST(orders_by_time_and_nests_by_containment)
{
    tt_assert_reads(LIST(WHOLE("leaf", 30, 10) WHOLE("next", 40, 5) WHOLE("inner", 10, 30)
                             WHOLE("outer", 10, 35)),
                    "outer 10+35, .inner 10+30, ..leaf 30+10, .next 40+5", "");
}
END_TEST

START_TEST(nameless_end_closes_the_innermost_slice)
{
    tt_assert_reads(LIST(EVENT("B", "a", 1) EVENT("B", "b", 2) EVENT("E", "", 3) EVENT("E", "", 9)),
                    "a 1+8, .b 2+1", "");
}
END_TEST

START_TEST(named_end_closes_the_innermost_of_its_name)
{
    tt_assert_reads(LIST(ASYNC("b", "a", 1) ASYNC("b", "a", 2) ASYNC("b", "b", 3) ASYNC("e", "a", 4)
                             ASYNC("e", "b", 5) ASYNC("e", "a", 6)),
                    "a 1+5, .a 2+2 | b 3+2", "");
}
END_TEST

START_TEST(end_without_begin_is_damage_only_after_a_begin)
{
    tt_assert_reads(
        LIST(EVENT("E", "early", 1) EVENT("B", "a", 2) EVENT("E", "a", 3) EVENT("E", "", 4)),
        "a 2+1", "");
    tt_assert_reads(LIST(EVENT("B", "a", 2) EVENT("E", "other", 3) EVENT("E", "a", 4)), "a 2+2",
                    "stray-ends:1");
}
END_TEST

START_TEST(unfinished_slice_lasts_until_its_parent_or_the_trace_ends)
{
    struct tt_trace *trace = tt_test_load(LIST(WHOLE("parent", 0, 5000) EVENT(
        "B", "cut", 1000) EVENT("B", "open", 7000) EVENT("i", "last", 9000)));
    ck_assert_str_eq(tt_test_events(trace), "parent 0+5000, .cut 1000+?, open 7000+?, .last 9000");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}),
                     "open 2/2, parent 1/5, .cut 4/4");
    ck_assert_str_eq(tt_test_warnings(trace), "unfinished-time:1");
    tt_trace_free(trace);
}
END_TEST

START_TEST(instant_at_an_end_nests_as_it_was_recorded)
{
    tt_assert_reads(
        LIST(EVENT("B", "a", 1) EVENT("i", "in", 5) EVENT("E", "", 5) EVENT("i", "out", 5)),
        "a 1+4, .in 5, out 5", "");
}
END_TEST

START_TEST(begin_and_end_at_one_time_make_an_empty_slice)
{
    tt_assert_reads(LIST(WHOLE("x", 0, 1) EVENT("B", "a", 5) EVENT("E", "a", 5) EVENT("B", "b", 5)
                             EVENT("E", "b", 7)),
                    "x 0+1, a 5+0, b 5+2", "");
}
END_TEST

START_TEST(overlapping_slices_keep_their_durations_and_warn)
{
    tt_assert_reads(LIST(WHOLE("a", 0, 10) WHOLE("b", 5, 10) WHOLE("c", 6, 8)),
                    "a 0+10 | b 5+10, .c 6+8", "overlaps:2");
}
END_TEST

START_TEST(staircase_of_overlaps_loses_no_slice)
{
    enum { STEPS = 100 };
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_char(&out, '[');
    for (int i = 0; i < STEPS; i++)
        tt_write_format(&out, "{\"ph\":\"X\",\"name\":\"s\",\"ts\":%d,\"dur\":1000},", i);
    struct tt_trace *trace = tt_test_load(tt_test_keep(&out));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "s 100000/100000");
    tt_trace_free(trace);
}
END_TEST

static const char *events_of_files(struct tt_str first, struct tt_str second)
{
    struct tt_error err = {0};
    const char *paths[] = {tt_test_write("first", first), tt_test_write("second", second)};
    struct tt_trace *trace = tt_test_try_load(paths, 2, false, &err);
    ck_assert_ptr_nonnull(trace);
    const char *events = tt_test_events(trace);
    tt_trace_free(trace);
    return events;
}

START_TEST(slices_pair_across_rotated_files_in_any_order)
{
    struct tt_str early = LIST(EVENT("B", "a", 1) ASYNC("b", "wait", 2) WHOLE("x", 3, 1));
    struct tt_str late = LIST(WHOLE("y", 6, 1) EVENT("E", "a", 8) ASYNC("e", "wait", 9));
    ck_assert_str_eq(events_of_files(early, late), "a 1+7, .x 3+1, .y 6+1 | wait 2+7");
    ck_assert_str_eq(events_of_files(late, early), "a 1+7, .x 3+1, .y 6+1 | wait 2+7");
}
END_TEST

START_TEST(ties_across_rotated_files_keep_their_order_whichever_is_longer)
{
    ck_assert_str_eq(
        events_of_files(LIST(EVENT("i", "a", 1) EVENT("i", "b", 5)),
                        LIST(EVENT("i", "c", 5) EVENT("i", "d", 6) EVENT("i", "e", 7))),
        "a 1, b 5, c 5, d 6, e 7");
    ck_assert_str_eq(
        events_of_files(LIST(EVENT("i", "a", 1) EVENT("i", "b", 5)), LIST(EVENT("i", "c", 5))),
        "a 1, b 5, c 5");
}
END_TEST

START_TEST(runs_that_only_share_ids_stay_apart)
{
    ck_assert_str_eq(events_of_files(LIST(WHOLE("a", 0, 10)), LIST(WHOLE("b", 1, 8))),
                     "a 0+10 | b 1+8");
    ck_assert_str_eq(events_of_files(LIST(EVENT("B", "a", 0)), LIST(WHOLE("b", 3600000000000, 8))),
                     "a 0+? | b 3600000000000+8");
}
END_TEST

TT_RUN_TESTS(ties_across_rotated_files_keep_their_order_whichever_is_longer,
             orders_by_time_and_nests_by_containment, nameless_end_closes_the_innermost_slice,
             named_end_closes_the_innermost_of_its_name,
             end_without_begin_is_damage_only_after_a_begin,
             unfinished_slice_lasts_until_its_parent_or_the_trace_ends,
             instant_at_an_end_nests_as_it_was_recorded,
             begin_and_end_at_one_time_make_an_empty_slice,
             overlapping_slices_keep_their_durations_and_warn, staircase_of_overlaps_loses_no_slice,
             slices_pair_across_rotated_files_in_any_order, runs_that_only_share_ids_stay_apart)
