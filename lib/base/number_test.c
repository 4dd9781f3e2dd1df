#include "base/number.h"

#include "base/duration.h"
#include "testing/testing.h"

static int64_t scaled(const char *text, int scale)
{
    int64_t value;
    return tt_parse_scaled(tt_str_of(text), scale, &value) ? value : TT_NONE;
}

START_TEST(keeps_digits_that_a_double_would_lose)
{
    ck_assert_int_eq(scaled("1798167174232657.777", 3), 1798167174232657777);
    ck_assert_int_eq(scaled("1.798167174232657777e15", 3), 1798167174232657777);
    ck_assert_int_eq(scaled("9223372036854775807", 0), INT64_MAX);
}
END_TEST

START_TEST(rounds_half_away_from_zero)
{
    ck_assert_int_eq(scaled("0.0005", 3), 1);
    ck_assert_int_eq(scaled("0.00049999", 3), 0);
    ck_assert_int_eq(scaled("-2.5", 0), -3);
    ck_assert_int_eq(scaled("5e-9", 3), 0);
}
END_TEST

START_TEST(refuses_what_is_no_number_or_too_large)
{
    static const char *const bad[] = {
        "", "-", ".", "1e", "1x", "NaN", "0x10", "1e999999999999", "9223372036854775808"};
    for (size_t i = 0; i < TT_COUNT(bad); i++)
        ck_assert_msg(scaled(bad[i], 0) == TT_NONE, "%s", bad[i]);
    ck_assert_int_eq(scaled("0e999999999999", 3), 0);
}
END_TEST

START_TEST(arithmetic_saturates_short_of_none)
{
    ck_assert_int_eq(tt_add(INT64_MAX, 1), INT64_MAX);
    ck_assert_int_eq(tt_add(-INT64_MAX, -1), -INT64_MAX);
    ck_assert_int_eq(tt_subtract(5, -INT64_MAX), INT64_MAX);
    ck_assert_int_eq(tt_subtract(-INT64_MAX, 1), -INT64_MAX);
    ck_assert_int_eq(tt_subtract(-5, INT64_MAX), -INT64_MAX);
    ck_assert_int_eq(tt_subtract(0, TT_NONE), INT64_MAX);
    ck_assert_int_eq(tt_add(0, TT_NONE), -INT64_MAX);
    ck_assert_int_eq(tt_multiply(-(INT64_C(1) << 62), 2), -INT64_MAX);
    ck_assert_int_eq(tt_portion(INT64_C(1) << 62, 3, 4), INT64_C(3) << 60);
}
END_TEST

START_TEST(writes_doubles_with_the_fewest_digits)
{
    struct tt_digits digits;
    tt_assert_text(tt_double_text(0.1, &digits), "0.1");
    tt_assert_text(tt_double_text(0.1 + 0.2, &digits), "0.30000000000000004");
    tt_assert_text(tt_double_text(-42, &digits), "-42");
    tt_assert_text(tt_integer_text(INT64_MIN, &digits), "-9223372036854775808");
}
END_TEST

START_TEST(reads_durations_in_any_unit)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {{"0", 0},
                 {"7ns", 7},
                 {"1.5us", 1500},
                 {"650 ms", 650000000},
                 {"0.65s", 650000000},
                 {"2min", 120000000000}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        int64_t ns = -1;
        ck_assert_ptr_null(tt_parse_duration(tt_str_of(cases[i].text), &ns).problem);
        ck_assert_int_eq(ns, cases[i].ns);
    }
}
END_TEST

START_TEST(points_at_the_mistake_in_a_duration)
{
    int64_t ns;
    ck_assert_uint_eq(tt_parse_duration(tt_str_of("200xs"), &ns).at, 3);
    tt_assert_holds(tt_parse_duration(tt_str_of("200"), &ns).problem, "unit");
    tt_assert_holds(tt_parse_duration(tt_str_of("-1s"), &ns).problem, "duration");
    tt_assert_holds(tt_parse_duration(tt_str_of("9999999999h"), &ns).problem, "too long");
}
END_TEST

TT_RUN_TESTS(keeps_digits_that_a_double_would_lose, rounds_half_away_from_zero,
             refuses_what_is_no_number_or_too_large, arithmetic_saturates_short_of_none,
             writes_doubles_with_the_fewest_digits, reads_durations_in_any_unit,
             points_at_the_mistake_in_a_duration)
