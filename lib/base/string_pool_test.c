#include "base/string_pool.h"

#include "testing/testing.h"

static uint32_t intern(struct tt_pool *pool, struct tt_str text)
{
    uint32_t id;
    ck_assert(tt_pool_intern(pool, text, &id));
    return id;
}

START_TEST(equal_text_has_one_id_and_stays_in_place)
{
    struct tt_pool pool = {0};
    uint32_t first = intern(&pool, TT_BYTES_OF("a\0b"));
    const char *index = tt_pool_get(&pool, first).ptr;
    for (int i = 0; i < 5000; i++)
        intern(&pool, tt_str_of(tt_test_format("a fairly long name, number %d", i)));
    ck_assert_uint_eq(intern(&pool, TT_BYTES_OF("a\0b")), first);
    ck_assert_uint_ne(intern(&pool, TT_BYTES_OF("a\0c")), first);
    ck_assert_ptr_eq(tt_pool_get(&pool, first).ptr, index);
    ck_assert_uint_eq(intern(&pool, tt_str_of("")), 0);
    tt_pool_release(&pool);
}
END_TEST

START_TEST(replaces_each_byte_that_is_not_utf8)
{
#define BAD "\xEF\xBF\xBD"
    struct tt_pool pool = {0};
    tt_assert_text(tt_pool_get(&pool, intern(&pool, tt_str_of("caf\xE9!"))), "caf" BAD "!");
    tt_assert_text(tt_pool_get(&pool, intern(&pool, tt_str_of("\xC0\xAF"))),
                   BAD BAD); /* overlong */
    tt_assert_text(tt_pool_get(&pool, intern(&pool, tt_str_of("\xED\xA0\x80"))),
                   BAD BAD BAD); /* a surrogate */
    tt_assert_text(tt_pool_get(&pool, intern(&pool, tt_str_of("\xF0\x9F\x9B\x92"))),
                   "\xF0\x9F\x9B\x92");
    ck_assert_uint_eq(pool.repaired, 3);
    tt_pool_release(&pool);
}
END_TEST

TT_RUN_TESTS(equal_text_has_one_id_and_stays_in_place, replaces_each_byte_that_is_not_utf8)
