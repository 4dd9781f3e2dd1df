#include "symbols/demangle.h"

#include "testing/reports.h"

static const char *readable(const char *text, int64_t failures)
{
    struct tt_pool strings = {0};
    struct tt_id_map names = {0};
    struct tt_warnings warnings = {0};
    uint32_t symbol, name = 0;
    ck_assert(tt_pool_intern(&strings, tt_str_of(text), &symbol));
    if (tt_looks_mangled(tt_pool_get(&strings, symbol))) {
        ck_assert(
            tt_demangle(&strings, &(tt_ids){.items = &symbol, .count = 1}, &names, &warnings));
        name = tt_id_map_get(&names, symbol);
    }
    ck_assert_int_eq(warnings.of[TT_WARN_STILL_MANGLED].count, failures);
    const char *result = name ? tt_test_string(tt_pool_get(&strings, name)) : "unchanged";
    tt_id_map_release(&names);
    tt_pool_release(&strings);
    return result;
}

START_TEST(cxx_names_have_parameters_and_no_return_type)
{
    static const char *const cases[][2] = {
        {"_ZN5image4blurERNS_5PlaneEi", "image::blur(image::Plane&, int)"},
        {"_Z3maxIiET_S0_S0_", "max<int>(int, int)"},
        {"__ZNK1A4sizeEv", "A::size() const"},
        {"_Znwm@plt", "operator new(unsigned long)@plt"},
        {"app`_Z1fv+0x1c", "app`f()+0x1c"},
        {"_Z1fv.cold", "f() [clone .cold]"},
        {"_ZL1fv.llvm.1234567890", "f()"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        ck_assert_str_eq(readable(cases[i][0], 0), cases[i][1]);
    ck_assert_uint_eq(strlen(readable(tt_test_format("_Z2000f%01999dv", 0), 0)), 2002);
}
END_TEST

START_TEST(rust_names_lose_their_hashes)
{
    static const char *const cases[][2] = {
        {"_ZN4shop5price17h5f3a9c0e71b2d846E", "shop::price"},
        {"_ZN4shop5price17h5f3a9c0e71b2d846E.llvm.42", "shop::price"},
        {"_ZN4shop5price17h0000000000000000E", "shop::price"},
        {"_ZN4core3ptr25drop_in_place$LT$a..B$GT$17h5f3a9c0e71b2d846E",
         "core::ptr::drop_in_place<a::B>"},
        {"_RNvCs1aFGx93kQ2p_4shop5price", "shop::price"},
        {"_RINvCs7qp2U7fqm6G_4shop3summEB2_", "shop::sum::<u32>"},
        {"shop::price::h5f3a9c0e71b2d846", "shop::price"},
        {"shop::price::h5f3a9c0e71b2d846 (.llvm.42)", "shop::price"},
        {"<a::B as c::D>::f::h5f3a9c0e71b2d846", "<a::B as c::D>::f"},
        {"_$LT$a..B$u20$as$u20$c..D$GT$::f::h5f3a9c0e71b2d846", "<a::B as c::D>::f"},
        {"shop[5f3a9c0e71b2d846]::sum::<a[3a9c0e71b2d8465]::B>", "shop::sum::<a::B>"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        ck_assert_str_eq(readable(cases[i][0], 0), cases[i][1]);
}
END_TEST

START_TEST(other_names_stay)
{
    static const char *const names[] = {"main",   "_Z",       "_Z1a",      "_Zebra",   "_RESET",
                                        "_RINSE", "_ZN3cut4", "a::handle", "a[12]::b", "::h"};
    for (size_t i = 0; i < TT_COUNT(names); i++)
        ck_assert_str_eq(readable(names[i], 0), "unchanged");
}
END_TEST

/* Each parameter is a pair of the one before, so the name doubles in length with each. */
static const char *doubling(int count)
{
    const char *symbol = "_Z1f1pIiiE";
    for (int i = 0; i < count; i++) {
        char last = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i];
        symbol = tt_test_format("%sS_IS%c_S%c_E", symbol, last, last);
    }
    return symbol;
}

START_TEST(a_symbol_cannot_take_unbounded_time_or_space)
{
    ck_assert_str_eq(readable(doubling(1), 0), "f(p<int, int>, p<p<int, int>, p<int, int> >)");
    ck_assert_str_eq(readable(doubling(12), 0), "unchanged");
    ck_assert_str_eq(readable(doubling(36), 1), "unchanged");
    /* A function type with 62^10 lifetimes, in a part that is not printed. */
    ck_assert_str_eq(readable("_RNvMIC1aFGzzzzzzzzzz_EuEu1f", 1), "unchanged");
}
END_TEST

static bool loads(const void *path)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load_for_report(path, NULL, &err);
    ck_assert_int_eq(err.code, trace ? TT_OK : TT_ERROR_MEMORY);
    ck_assert(!trace || tt_pool_find(&trace->strings, tt_str_of("f()")));
    bool ok = trace != NULL;
    tt_trace_free(trace);
    return ok;
}

START_TEST(survives_each_allocation_failing)
{
    tt_test_each_allocation(loads, tt_test_write("folded", tt_str_of("main;_Z1fv 1\n")));
}
END_TEST

TT_RUN_TESTS(cxx_names_have_parameters_and_no_return_type, rust_names_lose_their_hashes,
             other_names_stay, a_symbol_cannot_take_unbounded_time_or_space,
             survives_each_allocation_failing)
