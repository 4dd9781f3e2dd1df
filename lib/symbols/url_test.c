#include "symbols/url.h"
#include "testing/testing.h"

START_TEST(resolves_references)
{
    static const char *const cases[][3] = {{"http://h/a/b.js", "../c.ts", "http://h/c.ts"},
                                           {"http://h/a/b.js", "../../c.ts", "http://h/c.ts"},
                                           {"file:///a/b.js", "./d\\c.ts", "file:///a/d/c.ts"},
                                           {"http://h/a/b.js", "/c.ts", "http://h/c.ts"},
                                           {"a/b.js", "../../c.ts", "../c.ts"},
                                           {"a/b.js", "webpack://x/./c.ts", "webpack://x/./c.ts"}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_output out = {.descriptor = TT_TO_MEMORY};
        tt_write_resolved(&out, tt_str_of(cases[i][0]), tt_str_of(cases[i][1]));
        tt_assert_text(tt_test_keep(&out), cases[i][2]);
    }
}
END_TEST

START_TEST(only_a_file_url_or_an_absolute_path_is_local)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    ck_assert(!tt_write_local_path(&out, tt_str_of("http://h/a.js")));
    ck_assert(!tt_write_local_path(&out, tt_str_of("file://host/a.js")));
    ck_assert(!tt_write_local_path(&out, tt_str_of("a.js")));
    ck_assert(tt_write_local_path(&out, tt_str_of("file:///a%20b%00%.js?v=1")));
    tt_assert_text(tt_test_keep(&out), "/a b%00%.js");
}
END_TEST

START_TEST(decodes_data_urls)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    ck_assert(tt_write_data_url(&out, tt_str_of("data:application/json;base64,e30=")));
    ck_assert(tt_write_data_url(&out, tt_str_of("data:,%5B1,2]")));
    ck_assert(!tt_write_data_url(&out, tt_str_of("data:;base64,!")));
    tt_assert_text(tt_test_keep(&out), "{}[1,2]");
}
END_TEST

TT_RUN_TESTS(resolves_references, only_a_file_url_or_an_absolute_path_is_local, decodes_data_urls)
