#include "symbols/javascript.h"

#include "testing/testing.h"

/* Where `name` is spelled for the function at the last parenthesis, as "LINE:COLUMN". */
static const char *position_of(const char *text, const char *name)
{
    struct tt_script script = {0};
    struct tt_position function = {0}, found;
    for (const char *at = text; at < strrchr(text, '('); at++)
        function = *at == '\n' ? (struct tt_position){function.line + 1, 0}
                               : (struct tt_position){function.line, function.column + 1};
    ck_assert(tt_script_index(tt_str_of(text), &script));
    ck_assert(tt_script_has_function(&script, function));
    bool is_found = tt_script_find_name(&script, function, tt_str_of(name), &found);
    tt_script_release(&script);
    return is_found ? tt_test_format("%u:%u", found.line, found.column) : "none";
}

START_TEST(a_name_stands_shortly_before_its_function)
{
    ck_assert_str_eq(position_of("function ab(){}", "ab"), "0:9");
    ck_assert_str_eq(position_of(";\n ab =\n async function* (){}", "ab"), "1:1");
    ck_assert_str_eq(position_of("function cab(){}", "ab"), "none");
    ck_assert_str_eq(position_of(tt_test_format("ab%1000s(){}", ""), "ab"), "none");
}
END_TEST

START_TEST(a_constructor_goes_by_its_class)
{
    ck_assert_str_eq(position_of("class A extends B{\nx=class C{};constructor(){}}", "A"), "0:6");
    ck_assert_str_eq(position_of(";A=class{constructor(){}}", "A"), "0:1");
    ck_assert_str_eq(position_of(tt_test_format("class A{%9000sconstructor(){}}", ""), "A"), "0:6");
    ck_assert_str_eq(position_of("subclass A;classy A;class B{constructor(){}}", "A"), "none");
}
END_TEST

START_TEST(a_comment_counts_only_at_the_end_of_its_line)
{
    static const char *const cases[][2] = {
        {"f()//# key=a\n//# other=b\n\n", "a"},
        {"//# key=a//# key=b", "b"},
        {"//# key=a //# other=b", ""},
        {"s='//# key=a'", ""},
        {"//# keys=a", ""},
        {"//@ key=a", "a"},
        {"//#key=a", "a"},
        {"f();/*# key=a */\n", "a"},
        {"/*@key=a*/", "a"},
        {"/*# key=a */ f()", ""},
        {"//# key=webpack:///@scope/a", "webpack:///@scope/a"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        tt_assert_text(tt_script_comment(tt_str_of(cases[i][0]), "key"), cases[i][1]);
}
END_TEST

START_TEST(an_anonymous_function_is_named_only_where_that_is_plain)
{
    /* The text before the function, the text from it on, and its name. */
    static const char *const cases[][3] = {
        {"const price = ", "() => 1", "price"},
        {"const price = (", "cents: number): string => 1", "price"},
        {"const price: shop.Format = ", "async (cents) => 1", "price"},
        {"const price: A | B = ", "() => 1", ""},
        {"const price: () => void = ", "() => 1", ""},
        {"const price=__name(", "cents=>1,'price')", "price"},
        {"var price = /* @__PURE__ */ __name2(async function* ", "() {}, 'price')", "price"},
        {"class A{static{}add=__name(", "n=>1,'add')}", "add"},
        {"f({ a: 1, fetch: ", "() => 1 })", "fetch"},
        {"shop.cart.add = ", "n => 1", "add"},
        {"", "async function load() {}", "load"},
        {"const total = items.reduce(", "(a, b) => a + b)", ""},
        {"const total = memo(", "n => n)", ""},
        {"const one = (", "n => n)(1)", ""},
        {"var one = function", "() {}()", ""},
        {"const add = a => ", "b => a + b", ""},
        {"const pick = quick ? simple : ", "n => n", ""},
        {"handlers[key] = ", "n => n", ""},
        {"const count = ", "limit + 1", ""},
        {"const ", "a = () => 1", ""},
        {"const caf\xC3\xA9 =\n", "() => 1", ""},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_script script = {0};
        struct tt_position at = {0, (uint32_t)strlen(cases[i][0])}, found;
        if (strchr(cases[i][0], '\n'))
            at = (struct tt_position){1, 0};
        ck_assert(
            tt_script_index(tt_str_of(tt_test_format("%s%s", cases[i][0], cases[i][1])), &script));
        tt_assert_text(tt_script_plain_name(&script, at, &found), cases[i][2]);
        tt_script_release(&script);
    }
}
END_TEST

TT_RUN_TESTS(an_anonymous_function_is_named_only_where_that_is_plain,
             a_name_stands_shortly_before_its_function, a_constructor_goes_by_its_class,
             a_comment_counts_only_at_the_end_of_its_line)
