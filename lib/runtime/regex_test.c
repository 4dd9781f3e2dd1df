#include "runtime/topics.h"
#include "testing/testing.h"

START_TEST(tells_patterns_that_can_backtrack)
{
    static const char *const risky[] = {"(a+)+", "(a|ab)*c", "((a*)b){2,}", ".*a.+b"};
    static const char *const safe[] = {"a+b*",    "(ab)+",   "(a+)?", "\\(a+\\)+",
                                       "([+|])+", "(a{2})+", "^.*$",  "a)+\\"};
    for (size_t i = 0; i < TT_COUNT(risky); i++)
        ck_assert_msg(tt_regex_may_backtrack(tt_str_of(risky[i])), "%s", risky[i]);
    for (size_t i = 0; i < TT_COUNT(safe); i++)
        ck_assert_msg(!tt_regex_may_backtrack(tt_str_of(safe[i])), "%s", safe[i]);
}
END_TEST

TT_RUN_TESTS(tells_patterns_that_can_backtrack)
