#include "json/skip.h"

#include "testing/testing.h"
#include "json/scan.h"

START_TEST(blocks_and_bytes_agree_on_any_text_split_anywhere)
{
    static const char *const pieces[] = {"\"key\":", "\"a [long} string, with brackets\",",
                                         "12345,",   "{",
                                         "[",        "},",
                                         "]",        "\"\\\"\\\\\",",
                                         "\"x\" ",   "\"bad\"quote\"",
                                         "\"",       "\\"};
    uint64_t seed = 1;
    size_t closed = 0, broken = 0;
    for (int trial = 0; trial < 20000; trial++) {
        struct tt_output out = {.descriptor = TT_TO_MEMORY};
        for (int left = 30; left; left--)
            tt_write_text(&out,
                          pieces[tt_test_random(&seed) % (TT_COUNT(pieces) - (trial % 4 ? 3 : 0))]);
        const char *start = out.buffer.items, *end = start + out.buffer.count;
        struct tt_json_skipper slow = {.depth = 2}, fast = slow;
        const char *expected = tt_json_skip_bytes(&slow, start, end);
        const char *at =
            tt_json_skip_on(&fast, start, start + tt_test_random(&seed) % out.buffer.count);
        at = fast.broken ? at : tt_json_skip_on(&fast, at, end);
        if (at != expected || fast.depth != slow.depth || fast.broken != slow.broken)
            ck_abort_msg("they differ on %.*s", TT_STR_ARGS(tt_output_text(&out)));
        closed += !slow.depth;
        broken += slow.broken;
        tt_output_release(&out);
    }
    ck_assert_uint_gt(closed, 1000);
    ck_assert_uint_gt(broken, 1000);
}
END_TEST

START_TEST(digits_of_every_length_stop_at_any_other_byte)
{
    static const char stops[] = ",/:.e\x80\xFF";
    for (size_t length = 0; length < TT_JSON_SHORT_TOKEN; length++) {
        for (size_t stop = 0; stop < sizeof stops; stop++) {
            char text[] = "90817263544536271809";
            text[length] = stops[stop];
            int64_t value;
            ck_assert_ptr_eq(tt_json_scan_digits(text, &value), text + length);
            text[length] = '\0';
            ck_assert_int_eq(value, strtoll(text, NULL, 10));
        }
    }
}
END_TEST

TT_RUN_TESTS(blocks_and_bytes_agree_on_any_text_split_anywhere,
             digits_of_every_length_stop_at_any_other_byte)
