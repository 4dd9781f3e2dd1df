#include "io/input.h"

#include <unistd.h>

#include "testing/testing.h"

START_TEST(a_file_that_shrinks_while_it_is_read_is_an_error)
{
    enum { SIZE = 1 << 20, LEFT = SIZE / 2 };
    const char *path = tt_test_write("shrinking", tt_str_of(tt_test_format("%*s", SIZE, "")));
    struct tt_error err = {0};
    struct tt_input in;
    ck_assert(tt_input_open(&in, path, NULL, &err) && tt_input_need(&in, 1));
    ck_assert_int_eq(truncate(path, LEFT), 0);
    ck_assert(!tt_input_need(&in, SIZE));
    ck_assert_str_eq(err.message, "the file shrank while it was being read");
    ck_assert_int_eq(err.offset, LEFT);
    tt_input_close(&in);
}
END_TEST

TT_RUN_TESTS(a_file_that_shrinks_while_it_is_read_is_an_error)
