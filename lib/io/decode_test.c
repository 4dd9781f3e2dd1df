#include "io/decode.h"

#include "testing/testing.h"

struct decoded {
    struct tt_str bytes;
    bool cut_short;
    struct tt_error err;
};

static struct decoded decode(struct tt_str file)
{
    struct decoded result = {0};
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_input in;
    ck_assert(tt_input_open(&in, tt_test_write("file", file), NULL, &result.err));
    for (bool ok = tt_decode_detected(&in); ok && tt_input_need(&in, 1); in.at = in.end)
        tt_write(&out, tt_input_unread(&in));
    result.cut_short = in.cut_short;
    result.bytes = tt_test_keep(&out);
    tt_input_close(&in);
    return result;
}

/* Several windows of it, and hard enough to compress that the packed form is too. */
static struct tt_str long_text(void)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (uint64_t seed = 1; out.buffer.count < 700000;)
        tt_write_unsigned(&out, tt_test_random(&seed));
    return tt_test_keep(&out);
}

START_TEST(reads_several_members_of_either_compression)
{
    struct tt_str text = long_text(), end = tt_str_of("the end"), both = tt_test_join(text, end);
    const struct tt_str files[] = {
        both,
        tt_test_join(tt_test_gzip(text), tt_test_gzip(end)),
        tt_test_join(tt_test_gzip(both), TT_BYTES_OF("\0\0\0\0")),
        tt_test_join(tt_test_zstd(text), tt_test_zstd(end)),
        tt_test_gzip(tt_test_zstd(both)),
    };
    for (size_t i = 0; i < TT_COUNT(files); i++) {
        struct decoded result = decode(files[i]);
        ck_assert_msg(tt_str_equal(result.bytes, both) && !result.cut_short && !result.err.code,
                      "file %zu", i);
    }
}
END_TEST

START_TEST(cut_stream_gives_its_start_and_says_so)
{
    struct tt_str text = long_text();
    const struct tt_str files[] = {tt_test_gzip(text), tt_test_zstd(text)};
    for (size_t i = 0; i < TT_COUNT(files); i++) {
        struct decoded result = decode((struct tt_str){files[i].ptr, files[i].len / 2});
        ck_assert(result.cut_short && !result.err.code);
        ck_assert_uint_gt(result.bytes.len, text.len / 4);
        ck_assert_mem_eq(result.bytes.ptr, text.ptr, result.bytes.len);
        ck_assert(decode((struct tt_str){files[i].ptr, files[i].len - 1}).cut_short);
    }
}
END_TEST

START_TEST(corrupt_stream_is_an_error_with_an_offset)
{
    struct tt_str packed = tt_test_gzip(long_text());
    char *bytes = tt_test_string(packed);
    bytes[packed.len / 2] ^= 0x55;
    struct decoded result = decode((struct tt_str){bytes, packed.len});
    ck_assert_int_eq(result.err.code, TT_ERROR_INPUT);
    ck_assert_int_ge(result.err.offset, (int64_t)packed.len / 2);
    tt_assert_holds(result.err.message, "corrupt gzip");
}
END_TEST

START_TEST(text_loses_its_mark_and_becomes_utf8)
{
    tt_assert_text(decode(tt_str_of("\xEF\xBB\xBF[]")).bytes, "[]");
    tt_assert_text(decode(TT_BYTES_OF("\xFF\xFE[\0\xE9\0\x3D\xD8\xD2\xDE]\0")).bytes,
                   "[\xC3\xA9\xF0\x9F\x9B\x92]");
    tt_assert_text(decode(TT_BYTES_OF("\xFE\xFF\0[\xD8\x3D\0]")).bytes, "[\xEF\xBF\xBD]");
    tt_assert_text(decode(TT_BYTES_OF("n\0o\0 \0m\0a\0r\0k\0!\0")).bytes, "no mark!");
}
END_TEST

/* The pairs fall at every position of the decoder's blocks. */
START_TEST(utf16_becomes_utf8_and_lone_surrogates_are_replaced)
{
    static const uint16_t units[] = {'a', 0xE9, 0xD83D, 0xDE00, 0xDC00, 0xD800, 0x20AC};
    for (unsigned big_endian = 0; big_endian < 2; big_endian++) {
        struct tt_output file = {.descriptor = TT_TO_MEMORY}, want = file;
        tt_write(&file, tt_str_of(big_endian ? "\xFE\xFF" : "\xFF\xFE"));
        for (size_t i = 0; i < 20000 * TT_COUNT(units); i++) {
            char bytes[2];
            bytes[big_endian] = (char)units[i % TT_COUNT(units)];
            bytes[!big_endian] = (char)(units[i % TT_COUNT(units)] >> 8);
            tt_write(&file, (struct tt_str){bytes, 2});
            if (i % TT_COUNT(units) == 0)
                tt_write(&want, tt_str_of("a\u00E9\U0001F600\uFFFD\uFFFD\u20AC"));
        }
        tt_write(&file, tt_str_of("\xD8\xD8x")); /* half a pair, and half a unit */
        tt_write(&want, tt_str_of("\uFFFD"));
        ck_assert(tt_str_equal(decode(tt_test_keep(&file)).bytes, tt_test_keep(&want)));
    }
}
END_TEST

TT_RUN_TESTS(utf16_becomes_utf8_and_lone_surrogates_are_replaced,
             reads_several_members_of_either_compression, cut_stream_gives_its_start_and_says_so,
             corrupt_stream_is_an_error_with_an_offset, text_loses_its_mark_and_becomes_utf8)
