#include "analyze/stats.h"

#include <inttypes.h>

#include "testing/traces.h"

/* Each series as "NAME[SPLIT] COUNT+UNFINISHED TOTAL MIN P50 P95 MAX". */
static const char *measure(struct tt_str json, struct tt_filters filters,
                           struct tt_stats_request request)
{
    struct tt_trace *trace = tt_test_load(json);
    struct tt_error err = {0};
    struct tt_selection selection;
    struct tt_stats stats = {0};
    ck_assert(tt_selection_init(&selection, trace, &filters, &err) &&
              tt_stats_measure(&selection, request, &stats));
    const char *text = "";
    for (size_t i = 0; i < stats.series.count; i++) {
        const struct tt_series *series = &stats.series.items[i];
        text = tt_test_format(
            "%s%s%s[%s] %zu+%" PRId64, text, i ? "; " : "", tt_frame_name(trace, series->label).ptr,
            tt_trace_text(trace, series->split).ptr, series->amounts.count, series->unfinished);
        const union tt_amount amounts[] = {
            series->total, tt_series_percentile(series, 0), tt_series_percentile(series, 50),
            tt_series_percentile(series, 95), tt_series_percentile(series, 100)};
        for (size_t j = 0; j < TT_COUNT(amounts); j++)
            text = tt_test_format(
                "%s %g", text, stats.of_counters ? amounts[j].value : (double)amounts[j].ns / 1e3);
    }
    tt_stats_release(&stats);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return text;
}

/* Slices of 1 to 20 us, shuffled, 100 us apart, and one that never ends. */
static struct tt_str twenty_slices(void)
{
    const char *json = "[";
    for (int i = 0; i < 20; i++) {
        int dur = i * 7 % 20 + 1;
        json =
            tt_test_format("%s{'ph':'X','name':'s','ts':%d,'dur':%d,'args':{'data':{'odd':%s}}},",
                           json, i * 100, dur, dur % 2 ? "true" : "false");
    }
    return tt_test_json(
        tt_test_format("%s{'ph':'B','name':'s','ts':5000,'args':{'odd':true}}]", json));
}

START_TEST(percentiles_go_by_nearest_rank_over_finished_slices)
{
    ck_assert_str_eq(measure(twenty_slices(), (struct tt_filters){0}, (struct tt_stats_request){0}),
                     "s[] 20+1 210 1 10 19 20");
}
END_TEST

START_TEST(argument_splits_a_name)
{
    ck_assert_str_eq(
        measure(twenty_slices(), (struct tt_filters){0}, (struct tt_stats_request){.split = "odd"}),
        "s[false] 10+0 110 2 10 20 20; s[true] 10+1 100 1 9 19 19");
}
END_TEST

START_TEST(window_clips_durations)
{
    struct tt_filters filters = {.since = {TT_TIME_FROM_START, 103000},
                                 .until = {TT_TIME_FROM_START, 202000}};
    ck_assert_str_eq(measure(twenty_slices(), filters, (struct tt_stats_request){0}),
                     "s[] 2+0 7 2 2 5 5");
}
END_TEST

START_TEST(counters_are_measured_if_there_is_nothing_else)
{
    struct tt_str json = tt_test_json("[{'ph':'C','name':'c','ts':1,'args':{'v':2.5}},{'ph':'C','"
                                      "name':'c','ts':2,'args':{'v':-4}},"
                                      "{'ph':'C','name':'c','ts':3,'args':{'v':-1}}]");
    ck_assert_str_eq(measure(json, (struct tt_filters){0}, (struct tt_stats_request){0}),
                     "c v[] 3+0 -2.5 -4 -1 2.5 2.5");
}
END_TEST

START_TEST(histogram_of_durations_has_bins_of_equal_ratio)
{
    union tt_amount amounts[] = {{1000}, {2000}, {30000}, {900000}, {1000000}};
    struct tt_series series = {.amounts = {amounts, TT_COUNT(amounts), TT_COUNT(amounts)}};
    size_t bins[3];
    tt_series_histogram(&series, false, bins, TT_COUNT(bins));
    ck_assert_mem_eq(bins, ((size_t[]){2, 1, 2}), sizeof bins);
}
END_TEST

TT_RUN_TESTS(percentiles_go_by_nearest_rank_over_finished_slices, argument_splits_a_name,
             window_clips_durations, counters_are_measured_if_there_is_nothing_else,
             histogram_of_durations_has_bins_of_equal_ratio)
