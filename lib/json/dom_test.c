#include "json/dom.h"

#include <errno.h>

#include "testing/testing.h"

#define LONG_TEXT "a string for which a buffer has to grow more than once, by doubling"

static void *allocate(size_t size)
{
    void *block = tt_allocate(1, size);
    if (!block)
        errno = ENOMEM;
    return block;
}

static bool loads_whole(const void *text)
{
    struct tt_json_dom tree = tt_json_dom_load(*(const struct tt_str *)text, 0);
    ck_assert_msg(tree.out_of_memory == !tree.root, "%s", tree.error.text);
    if (tree.root)
        ck_assert_str_eq(json_string_value(json_object_get(tree.root, "text")), LONG_TEXT);
    json_decref(tree.root);
    return !tree.out_of_memory;
}

START_TEST(running_out_of_memory_is_neither_bad_syntax_nor_a_shorter_string)
{
    struct tt_str text = tt_test_json("{'list':[1,2.5,{},null],'text':'" LONG_TEXT "'}");
    json_set_alloc_funcs(allocate, free);
    tt_test_each_allocation(loads_whole, &text);
}
END_TEST

START_TEST(bad_syntax_has_its_offset)
{
    errno = ENOMEM; /* left by something earlier */
    struct tt_json_dom tree = tt_json_dom_load(tt_str_of("[1,\n?]"), 0);
    ck_assert(!tree.root && !tree.out_of_memory);
    ck_assert(tree.error.line == 2 && tree.error.position == 5);
}
END_TEST

TT_RUN_TESTS(running_out_of_memory_is_neither_bad_syntax_nor_a_shorter_string,
             bad_syntax_has_its_offset)
