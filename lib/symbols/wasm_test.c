#include "symbols/wasm.h"
#include "testing/testing.h"

static bool parses(const void *bytes)
{
    struct tt_wasm_module module = {0};
    bool ok = tt_wasm_parse(*(const struct tt_str *)bytes, &module);
    free(module.functions.items);
    return ok;
}

START_TEST(finds_bodies_and_names)
{
    struct tt_wasm_module module = {0};
    ck_assert(tt_wasm_parse(tt_test_read("testdata/symbols/filter.wasm"), &module));
    ck_assert_uint_eq(module.functions.items[0].offset, 0);
    ck_assert_uint_eq(module.functions.items[3].offset, 245);
    tt_assert_text(module.functions.items[3].name, "convolve");
    free(module.functions.items);
}
END_TEST

START_TEST(only_imported_functions_take_an_index)
{
    struct tt_wasm_module module = {0};
    struct tt_str bytes = TT_BYTES_OF("\0asm\1\0\0\0"
                                      "\2\x1d\5"
                                      "\0\0\1\x70\0\1"
                                      "\0\0\2\1\1\2"
                                      "\0\0\3\x63\x6f\0"
                                      "\0\0\4\0\0"
                                      "\0\0\0\x80\0"
                                      "\n\4\1\2\0\x0b");
    ck_assert_msg(tt_wasm_parse(bytes, &module), "%s", module.problem);
    ck_assert(module.functions.count == 2 && !module.has_names);
    ck_assert_uint_eq(module.functions.items[1].offset, bytes.len - 2);
    free(module.functions.items);
}
END_TEST

/* Each copy is of its exact size, so that the sanitizers see a read past its end. */
START_TEST(survives_cuts_changes_and_failed_allocations)
{
    struct tt_str whole = tt_test_read("testdata/symbols/filter.wasm");
    size_t whole_sections = 0;
    for (size_t length = 1; length <= whole.len; length++) {
        char *copy = memcpy(tt_allocate(length, 1), whole.ptr, length);
        whole_sections += parses(&(struct tt_str){copy, length});
        free(copy);
        copy = memcpy(tt_allocate(whole.len, 1), whole.ptr, whole.len);
        copy[length - 1] = (char)~copy[length - 1];
        parses(&(struct tt_str){copy, whole.len});
        free(copy);
    }
    ck_assert_uint_lt(whole_sections, 16);
    tt_test_each_allocation(parses, &whole);
}
END_TEST

TT_RUN_TESTS(finds_bodies_and_names, only_imported_functions_take_an_index,
             survives_cuts_changes_and_failed_allocations)
