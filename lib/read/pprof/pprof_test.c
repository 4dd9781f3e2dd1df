#include "pprof.pb-c.h"
#include "testing/protobuf.h"
#include "testing/traces.h"

#define TYPES                                                                                      \
    "sample_type { type: 1 unit: 2 } sample_type { type: 3 unit: 4 } sample_type { type: 5 unit: " \
    "6 } "
#define TABLES                                                                                 \
    "mapping { id: 1 filename: 11 } location { id: 9 mapping_id: 1 } "                         \
    "location { id: 1 line { function_id: 1 } } "                                              \
    "location { id: 2 line { function_id: 3 line: 7 } line { function_id: 2 } } "              \
    "function { id: 1 name: 7 } function { id: 2 name: 8 } function { id: 3 system_name: 9 } " \
    "6: '' 6: 'samples' 6: 'count' 6: 'space' 6: 'bytes' 6: 'cpu' 6: 'microseconds' "          \
    "6: 'main' 6: 'outer' 6: 'inlined' 6: 'route' 6: '/bin/a' "
#define SAMPLES                                 \
    "sample { 1: 2 1: 1  2: 3 2: 4096 2: 30 } " \
    "sample { 1: 9  2: 1 2: 16 2: 10  label { key: 10 str: 11 } } "

static struct tt_str profile(const char *text)
{
    return tt_test_protobuf(&pprof__profile__descriptor, text);
}

static void assert_samples(const char *text, const char *samples, const char *warnings)
{
    struct tt_trace *trace = tt_test_load(profile(text));
    ck_assert_str_eq(tt_test_samples(trace), samples);
    ck_assert_str_eq(tt_test_warnings(trace), warnings);
    tt_trace_free(trace);
}

START_TEST(weighs_the_default_type_or_else_the_last)
{
    assert_samples(TYPES SAMPLES TABLES, "time: main;outer;inlined=30000 [unknown]=10000", "");
    assert_samples(TABLES "14: 3 " SAMPLES TYPES, "bytes: main;outer;inlined=4096 [unknown]=16",
                   "");
}
END_TEST

START_TEST(numbers_may_be_packed)
{
    assert_samples(TYPES "sample { 1: '\2\1' 2: '\1\1\5' } sample { 1: '\x81' } " TABLES,
                   "time: main;outer;inlined=5000", "broken-events:1");
}
END_TEST

START_TEST(labels_name_threads)
{
    struct tt_trace *trace = tt_test_load(profile(TYPES SAMPLES TABLES));
    tt_assert_text(tt_trace_text(trace, TT_LAST(&trace->threads).name), "route=/bin/a");
    ck_assert_uint_eq(trace->threads.items[1].samples.items[0].count, 3);
    tt_trace_free(trace);
}
END_TEST

START_TEST(bad_samples_are_counted)
{
    assert_samples(TYPES "sample { 1: 77 2: 1 2: 1 2: 1 } sample { 1: 1 2: 1 } "
                         "sample { 1: 1 2: 1 2: 1 2: -5 } sample { 1: 1 2: 1 2: 1 2: 2 } " TABLES,
                   "time: main=2000", "broken-events:3");
}
END_TEST

START_TEST(samples_that_differ_only_in_numbers_are_summed)
{
    assert_samples(TYPES "sample { 1: 1 2: 1 2: 1 2: 2  label { key: 10 num: 1 } } "
                         "sample { 1: 1 2: 1 2: 1 2: -1 } sample { 1: 1 2: 1 2: 1 2: -1 } "
                         "sample { 1: 1 2: '\1\1\5'  label { key: 10 num: 2 } } " TABLES,
                   "time: main=7000", "broken-events:2");
}
END_TEST

START_TEST(a_sum_may_count_past_32_bits)
{
    struct tt_trace *trace = tt_test_load(profile(
        TYPES
        "sample { 1: 1 2: 3000000000 2: 1 2: 1 } sample { 1: 1 2: 3000000000 2: 1 2: 1 } " TABLES));
    const struct tt_sample *samples = trace->threads.items[1].samples.items;
    ck_assert_int_eq((int64_t)samples[0].count + samples[1].count, 6000000000);
    ck_assert_int_eq(samples[0].dur + samples[1].dur, 2000);
    tt_trace_free(trace);
}
END_TEST

START_TEST(a_type_needs_no_name)
{
    assert_samples("sample_type { } sample { 1: 1 2: 8 } " TABLES, "samples: main=8", "");
}
END_TEST

START_TEST(a_type_that_is_zero_everywhere_keeps_its_unit)
{
    assert_samples("sample_type { type: 5 unit: 6 } sample_type { type: 3 unit: 4 } "
                   "sample { 1: 2 2: 5 2: 0 } sample { 1: 1 2: 7 2: 0 } " TABLES,
                   "bytes: main=0", "");
}
END_TEST

START_TEST(a_cut_profile_is_refused)
{
    struct tt_str bytes = profile(TYPES SAMPLES TABLES);
    tt_test_corrupt_input(bytes);
    bytes.len -= 2;
    tt_assert_holds(tt_test_load_error(bytes), "pprof profile is cut short");
}
END_TEST

TT_RUN_TESTS(weighs_the_default_type_or_else_the_last, numbers_may_be_packed, labels_name_threads,
             bad_samples_are_counted, samples_that_differ_only_in_numbers_are_summed,
             a_sum_may_count_past_32_bits, a_type_needs_no_name,
             a_type_that_is_zero_everywhere_keeps_its_unit, a_cut_profile_is_refused)
