#include "base/str.h"

#include "base/nearest.h"
#include "testing/testing.h"

START_TEST(globs_match_whole_text)
{
    ck_assert(tt_str_matches(tt_str_of("workerd.async"), "v8, workerd*"));
    ck_assert(tt_str_matches(tt_str_of("a.b.gc"), "*.*gc"));
    ck_assert(!tt_str_matches(tt_str_of("workerd.async"), "workerd"));
    ck_assert(!tt_str_matches(tt_str_of("v8"), ""));
    ck_assert(tt_list_matches(tt_str_of("devtools.timeline,v8"), "v8"));
    ck_assert(!tt_list_matches(tt_str_of("devtools.timeline,v8.execute"), "v8"));
}
END_TEST

static const char *hint_for(const char *typed)
{
    static const char *const known[] = {"flamegraph", "convolve", "convolveRows", "top",
                                        "blur_rows"};
    struct tt_nearest nearest = {.typed = tt_str_of(typed)};
    for (size_t i = 0; i < TT_COUNT(known); i++)
        tt_nearest_consider(&nearest, tt_str_of(known[i]));
    struct tt_nearest_hint hint = tt_nearest_hint(&nearest);
    return tt_test_format("%s", hint.text);
}

START_TEST(suggests_near_words_best_first)
{
    ck_assert_str_eq(hint_for("convlove"), "did you mean 'convolve' or 'convolveRows'?");
    ck_assert_str_eq(hint_for("FlameGraf"), "did you mean 'flamegraph'?");
    ck_assert_str_eq(hint_for("zzzzzz"), "");
}
END_TEST

TT_RUN_TESTS(globs_match_whole_text, suggests_near_words_best_first)
