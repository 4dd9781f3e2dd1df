#include "json/numbers.h"

#include "testing/testing.h"

enum { COUNT = 600 };

START_TEST(numbers_of_any_length_come_in_batches_of_any_size)
{
    static const char *const separators[] = {",", ",", ",", ",", ",", ",", "\n,", ", ", " \r\n,"};
    uint64_t seed = 1;
    int64_t expected[COUNT], parsed[COUNT + 50];
    struct tt_output out = {TT_TO_MEMORY};
    for (size_t i = 0; i < COUNT; i++) {
        expected[i] = (int64_t)(tt_test_random(&seed) >> 1 >> tt_test_random(&seed) % 63);
        tt_write_text(&out, i ? separators[tt_test_random(&seed) % TT_COUNT(separators)] : "[");
        tt_write_integer(&out, expected[i]);
    }
    tt_write_text(
        &out, "],1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30");
    struct tt_str text = tt_test_keep(&out);
    for (size_t batch = 1; batch <= 50; batch += 7) {
        struct tt_json json = tt_json_from_memory(text);
        size_t count = 0, more = batch;
        for (tt_json_enter(&json, '['); more == batch; count += more)
            more = tt_json_parse_naturals(&json, parsed + count, batch);
        ck_assert_uint_eq(count, COUNT);
        ck_assert_mem_eq(parsed, expected, sizeof expected);
        ck_assert_int_eq(json.status, TT_JSON_OK);
        ck_assert_int_eq(json.at[-1], ']');
        tt_json_release(&json);
    }
}
END_TEST

START_TEST(anything_else_is_a_fault)
{
    static const char *const items[] = {"-1",
                                        "1.5",
                                        "",
                                        "\n",
                                        "1 2",
                                        "\"1\"",
                                        "1:",
                                        "12345678x",
                                        "x12345678",
                                        "[1]",
                                        "99999999999999999999"};
    for (size_t i = 0; i < TT_COUNT(items); i++) {
        struct tt_json json =
            tt_json_from_memory(tt_str_of(tt_test_format("[1,2,%s,3%100s]", items[i], "")));
        int64_t parsed[8];
        tt_json_enter(&json, '[');
        tt_json_parse_naturals(&json, parsed, TT_COUNT(parsed));
        ck_assert_msg(json.status == TT_JSON_BROKEN, "%s", items[i]);
        tt_json_release(&json);
    }
}
END_TEST

TT_RUN_TESTS(numbers_of_any_length_come_in_batches_of_any_size, anything_else_is_a_fault)
