#include "io/read_ahead.h"

#include "io/decode.h"
#include "testing/testing.h"

struct preparsed_word {
    struct tt_preparsed header;
    uint32_t entry;
};

/* Preparses each word that has a space on both sides. */
static void preparse_words(struct tt_preparse_block *block)
{
    struct tt_str rest = block->bytes, word;
    tt_str_split(&rest, ' ', &word);
    while (tt_str_split(&rest, ' ', &word) && word.len && word.ptr[word.len] == ' ' &&
           tt_block_has_room(block)) {
        struct preparsed_word *record = (void *)block->record;
        if (tt_block_intern(block, word, &record->entry))
            tt_block_keep(block, word, 0, sizeof *record);
    }
}

static struct tt_str make_words(void)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) /* one is far longer than a block's headroom */
        tt_write_format(&out, "%0*d ", i == 9000 ? 100000 : 7, (int)(tt_test_random(&seed) % 500));
    return tt_test_keep(&out);
}

/* Reads the words back, from preparsed records where it can. Returns how many came from those. */
static size_t read_words(struct tt_input *in, struct tt_str words)
{
    size_t preparsed = 0;
    while (tt_input_need(in, 1)) {
        const char *space;
        while (!(space = tt_str_find(tt_input_unread(in), " ")))
            if (!tt_input_more(in))
                return preparsed;
        const struct preparsed_word *record = (const void *)tt_input_preparsed(in, in->at);
        struct tt_str word = record ? in->preparsed->texts[record->entry].text
                                    : (struct tt_str){in->at, (size_t)(space - in->at)};
        const char *expected = words.ptr + tt_input_offset(in, in->at);
        if (memcmp(word.ptr, expected, word.len) != 0 || expected[word.len] != ' ')
            ck_abort_msg("the wrong word at byte %td", expected - words.ptr);
        preparsed += record != NULL;
        in->at = space + 1;
    }
    return preparsed;
}

START_TEST(bytes_and_preparsed_records_come_in_order_with_any_threads_and_blocks)
{
    struct tt_str words = make_words();
    const char *path = tt_test_write("words", tt_test_gzip(words));
    for (size_t jobs = 1; jobs < 10; jobs *= 2) {
        for (size_t block = 61; block < 500000; block *= 20) {
            struct tt_error err = {0};
            struct tt_input in;
            ck_assert(tt_input_open(&in, path, NULL, &err) && tt_decode_detected(&in) &&
                      tt_read_ahead(&in, (struct tt_ahead_options){jobs, block}, preparse_words));
            ck_assert_uint_gt(read_words(&in, words), 10000);
            ck_assert_int_eq(tt_input_offset(&in, in.end), (int64_t)words.len);
            ck_assert(err.code == TT_OK && !in.cut_short);
            tt_input_close(&in);
        }
    }
}
END_TEST

START_TEST(a_fault_shows_only_when_the_reader_gets_that_far)
{
    struct tt_str words = make_words();
    const char *path =
        tt_test_write("words", tt_test_join(tt_test_gzip(words), tt_str_of("no more gzip")));
    for (int reads_all = 0; reads_all < 2; reads_all++) {
        struct tt_error err = {0};
        struct tt_input in;
        ck_assert(tt_input_open(&in, path, NULL, &err) && tt_decode_detected(&in) &&
                  tt_read_ahead(&in, (struct tt_ahead_options){4, 50000}, NULL));
        ck_assert(tt_input_need(&in, 50001));
        if (reads_all)
            ck_assert(!tt_input_need(&in, words.len + 1));
        tt_input_close(&in);
        ck_assert_int_eq(err.code, reads_all ? TT_ERROR_INPUT : TT_OK);
    }
}
END_TEST

TT_RUN_TESTS(bytes_and_preparsed_records_come_in_order_with_any_threads_and_blocks,
             a_fault_shows_only_when_the_reader_gets_that_far)
