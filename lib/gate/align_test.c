#include "gate/align.h"

#include <ctype.h>

#include "testing/testing.h"

struct words {
    const char *old, *new;
    char pairs[8]; /* for each old letter, the place of its new one, or a dot */
};

/* A capital counts for three small letters. */
static double score_letters(const void *context, size_t old, size_t new)
{
    const struct words *words = context;
    return words->old[old] != words->new[new] ? 0 : isupper(words->old[old]) ? 3 : 1;
}

static void note_pair(void *context, size_t old, size_t new)
{
    ((struct words *)context)->pairs[old] = (char)('0' + new);
}

static const char *align(const char *old, const char *new)
{
    struct words words = {old, new};
    memset(words.pairs, '.', strlen(old));
    ck_assert(tt_align(
        (struct tt_alignment){strlen(old), strlen(new), score_letters, note_pair, &words}));
    return tt_test_format("%s", words.pairs);
}

START_TEST(what_was_added_or_removed_gets_no_pair)
{
    ck_assert_str_eq(align("abcd", "xacyd"), "1.24");
    ck_assert_str_eq(align("ab", "xy"), "..");
    ck_assert_str_eq(align("ab", ""), "..");
    ck_assert_str_eq(align("", "ab"), "");
}
END_TEST

START_TEST(of_pairs_that_cross_the_best_sum_stays)
{
    ck_assert_str_eq(align("abc", "cab"), "12.");
    ck_assert_str_eq(align("abC", "Cab"), "..0");
}
END_TEST

TT_RUN_TESTS(what_was_added_or_removed_gets_no_pair, of_pairs_that_cross_the_best_sum_stays)
