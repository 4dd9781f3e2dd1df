#include "symbols/origin.h"

#include "testing/testing.h"

/* One line of a script, and its source. The nth ^ in one maps to the nth in the other, and has a
 * name if their words differ. V8 places the function at the % and calls it `name`. */
struct example {
    const char *script, *source, *name;
};

enum evidence { MAP_ALONE, WITH_SOURCE, WITH_SCRIPT };

static struct tt_str word_at(const char *text)
{
    text += *text == '%';
    return (struct tt_str){text, strspn(text, "abcdefghijklmnopqrstuvwxyzC_")};
}

static struct tt_position position_at(const char *text, const char *mark)
{
    struct tt_position position = {0};
    for (; text < mark; text++)
        if (*text == '\n')
            position = (struct tt_position){position.line + 1, 0};
        else
            position.column += !strchr("^%", *text);
    return position;
}

static void index_without_marks(const char *text, struct tt_script *script)
{
    struct tt_output plain = {.descriptor = TT_TO_MEMORY};
    for (; *text; text++)
        if (!strchr("^%", *text))
            tt_write_char(&plain, *text);
    ck_assert(tt_script_index(tt_test_keep(&plain), script));
}

static void add_mappings(struct example example, struct tt_source_map *map)
{
    const char *from = example.script, *to = example.source;
    ck_assert(tt_pool_intern(&map->strings, tt_str_of("m.js"), &map->file));
    while ((from = strchr(from, '^')) && (to = strchr(to, '^'))) {
        struct tt_mapping mapping = {position_at(example.script, ++from),
                                     position_at(example.source, ++to), .source = 1};
        if (word_at(from).len && !tt_str_equal(word_at(from), word_at(to)))
            ck_assert(tt_pool_intern(&map->strings, word_at(to), &mapping.name));
        ck_assert(TT_PUSH(&map->mappings, mapping));
    }
    ck_assert(!from && !strchr(to, '^'));
}

/* The name that the function ends up with, and how well the map fits it. */
static const char *origin_of(struct example example, enum evidence evidence)
{
    static const char *const fits[] = {"unknown", "fits", "doubtful", "unlikely", "wrong"};
    struct tt_source_map map = {0};
    struct tt_script script = {0}, source = {0};
    add_mappings(example, &map);
    index_without_marks(example.script, &script);
    index_without_marks(example.source, &source);
    struct tt_origin origin =
        tt_find_origin(&map, (struct tt_sampled_function){
                                 position_at(example.script, strchr(example.script, '%')),
                                 tt_str_of(example.name), evidence == WITH_SCRIPT ? &script : NULL,
                                 evidence == WITH_SOURCE ? &source : NULL});
    struct tt_str name = origin.plain_name.len ? origin.plain_name : tt_str_of(example.name);
    name = origin.name ? tt_pool_get(&map.strings, origin.name->name) : name;
    const char *text = tt_test_format("%.*s %s", TT_STR_ARGS(name), fits[origin.fit]);
    tt_script_release(&script);
    tt_script_release(&source);
    tt_source_map_release(&map);
    return text;
}

START_TEST(a_declared_name_is_found_with_any_evidence)
{
    struct example example = {"^function ^a%(^b){}", "^function ^parse(^text) {}", "a"};
    for (enum evidence evidence = MAP_ALONE; evidence <= WITH_SCRIPT; evidence++)
        ck_assert_str_eq(origin_of(example, evidence), "parse fits");
}
END_TEST

START_TEST(an_inferred_name_is_that_of_the_variable)
{
    struct example example = {"var ^s=^[^%n=>^n]", "const ^steps = ^[^value => ^value]", "s"};
    ck_assert_str_eq(origin_of(example, MAP_ALONE), "s doubtful");
    ck_assert_str_eq(origin_of(example, WITH_SOURCE), "steps fits");
    ck_assert_str_eq(origin_of(example, WITH_SCRIPT), "steps unknown");
}
END_TEST

START_TEST(an_arrow_does_not_take_its_neighbours_name)
{
    struct example example = {"var ^p=^q?^f:^%n=>^n",
                              "const ^pick = ^quick ? ^fallback : ^value => ^value", "p"};
    ck_assert_str_eq(origin_of(example, WITH_SOURCE), "pick fits");
    ck_assert_str_eq(origin_of(example, WITH_SCRIPT), "pick unknown");
    example = (struct example){"^sa=^[^g(^e)+^3,^function%(^e){}]",
                               "^steps = ^[^make(^size) + ^3, ^function (^size) {}]", "sa"};
    tt_assert_holds(origin_of(example, MAP_ALONE), "sa ");
}
END_TEST

START_TEST(a_variable_of_an_earlier_statement_is_not_the_functions)
{
    struct example example = {"^k=^[];return t=^function%(^n){}",
                              "const ^kinds = ^[]\n^function make(^size) {}", "t"};
    ck_assert_str_eq(origin_of(example, WITH_SOURCE), "t fits");
}
END_TEST

START_TEST(a_quoted_key_keeps_its_name)
{
    struct example example = {"^ab({\"src/a.ts\"%(){^x}})", "^wrap(^y)", "src/a.ts"};
    for (enum evidence evidence = MAP_ALONE; evidence <= WITH_SCRIPT; evidence++)
        ck_assert_str_eq(origin_of(example, evidence), "src/a.ts unknown");
}
END_TEST

START_TEST(names_that_a_compiler_made_up_count_against_no_map)
{
    struct example example = {"^let x;_a = ^class { ^constructor%(^n) {} }",
                              "^let x;^class { ^constructor(^n) {} }", "_a"};
    ck_assert_str_eq(origin_of(example, WITH_SCRIPT), "_a fits");
    example = (struct example){"^a()}function ue%(){}^b()", "^first();^second()", "ue"};
    for (enum evidence evidence = MAP_ALONE; evidence <= WITH_SCRIPT; evidence++)
        ck_assert_str_eq(origin_of(example, evidence), "ue unknown");
}
END_TEST

START_TEST(a_method_may_be_mapped_at_its_modifier)
{
    struct example example = {"^class C{^static load%(^n){}}",
                              "^class C { ^static load(^size) {} }", "load"};
    ck_assert_str_eq(origin_of(example, WITH_SOURCE), "load fits");
    ck_assert_str_eq(origin_of(example, WITH_SCRIPT), "load fits");
}
END_TEST

START_TEST(a_map_of_another_build_does_not_fit)
{
    struct example example = {"fun^cti^on^ a%(b^){}", "^x ^+ ^1 ^- 2", "a"};
    ck_assert_str_eq(origin_of(example, MAP_ALONE), "a unlikely");
    ck_assert_str_eq(origin_of(example, WITH_SOURCE), "a unlikely");
    ck_assert_str_eq(origin_of(example, WITH_SCRIPT), "a wrong");
}
END_TEST

START_TEST(an_anonymous_function_is_named_by_either_text)
{
    struct example example = {"var ^p=^__name(^%n=>^n)", "const ^price = ^(^cents) => ^cents", ""};
    ck_assert_str_eq(origin_of(example, MAP_ALONE), " unknown");
    ck_assert_str_eq(origin_of(example, WITH_SOURCE), "price unknown");
    ck_assert_str_eq(origin_of(example, WITH_SCRIPT), "price unknown");
    example = (struct example){"^f=^(a)=>%()=>1", "^add = ^(a) => () => 1", ""};
    ck_assert_str_eq(origin_of(example, WITH_SOURCE), " unknown");
}
END_TEST

TT_RUN_TESTS(an_anonymous_function_is_named_by_either_text,
             a_declared_name_is_found_with_any_evidence, an_inferred_name_is_that_of_the_variable,
             an_arrow_does_not_take_its_neighbours_name,
             a_variable_of_an_earlier_statement_is_not_the_functions, a_quoted_key_keeps_its_name,
             names_that_a_compiler_made_up_count_against_no_map,
             a_method_may_be_mapped_at_its_modifier, a_map_of_another_build_does_not_fit)
