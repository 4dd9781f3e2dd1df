#include "base/digits.h"

#include <inttypes.h>

#include "testing/testing.h"

static void assert_as_printf(uint64_t value)
{
    struct tt_output out = {TT_TO_MEMORY};
    tt_write_unsigned(&out, value);
    tt_write_integer(&out, (int64_t)value);
    tt_assert_text(tt_test_keep(&out),
                   tt_test_format("%" PRIu64 "%" PRId64, value, (int64_t)value));
}

START_TEST(agrees_with_printf_around_each_power_of_two_and_ten)
{
    for (uint64_t less = 0; less < 2; less++) {
        for (size_t i = 0; i < TT_MOST_DIGITS; i++)
            assert_as_printf(tt_powers_of_ten[i] - less);
        for (int bits = 0; bits < 64; bits++)
            assert_as_printf(((uint64_t)1 << bits) - less);
    }
    assert_as_printf(UINT64_MAX);
}
END_TEST

TT_RUN_TESTS(agrees_with_printf_around_each_power_of_two_and_ten)
