#include "symbols/source_map.h"
#include "testing/testing.h"

#define PLAIN                                                                                   \
    "{'sourceRoot':'src','sources':['a.ts','b.ts'],'ignoreList':[1],'names':['f'],'mappings':'" \
    "AAAA,gBCEIA,E;EDDD'}"
#define INDEX                                                   \
    "{'sections':[{'offset':{'line':0,'column':0},'map':" PLAIN \
    "},{'offset':{'line':1,'column':10},'map':" PLAIN "}]}"

static const char *look_up(const char *json, uint32_t line, uint32_t column)
{
    struct tt_source_map map = {0};
    const char *text = "none";
    if (!tt_source_map_parse(tt_test_json(json), &map))
        text = tt_test_format("%s", map.problem);
    const struct tt_mapping *found =
        *map.problem ? NULL : tt_source_map_find(&map, (struct tt_position){line, column});
    if (found && found->source) {
        struct tt_map_source source = map.sources.items[found->source - 1];
        struct tt_output url = {.descriptor = TT_TO_MEMORY};
        tt_write_source_url(&url, &map, &source);
        text = tt_test_format("%s:%u:%u %s%s", tt_test_keep(&url).ptr, found->original.line,
                              found->original.column, tt_pool_get(&map.strings, found->name).ptr,
                              source.ignored ? " ignored" : "");
    }
    tt_source_map_release(&map);
    return text;
}

START_TEST(finds_the_mapping_at_or_before_a_position)
{
    ck_assert_str_eq(look_up(PLAIN, 0, 15), "src/a.ts:0:0 ");
    ck_assert_str_eq(look_up(PLAIN, 0, 16), "src/b.ts:2:4 f ignored");
    ck_assert_str_eq(look_up(PLAIN, 0, 18), "none");
    ck_assert_str_eq(look_up(PLAIN, 1, 1), "none");
    ck_assert_str_eq(look_up("\xEF\xBB\xBF)]}\n" PLAIN, 1, 2), "src/a.ts:1:3 ");
}
END_TEST

START_TEST(a_sections_column_moves_only_its_first_line)
{
    ck_assert_str_eq(look_up(INDEX, 1, 9), "src/a.ts:1:3 ");
    ck_assert_str_eq(look_up(INDEX, 1, 26), "src/b.ts:2:4 f ignored");
    ck_assert_str_eq(look_up(INDEX, 2, 2), "src/a.ts:1:3 ");
}
END_TEST

START_TEST(says_what_is_malformed)
{
    tt_assert_holds(look_up("{}", 0, 0), "no \"mappings\"");
    tt_assert_holds(look_up("{'mappings':'A!'}", 0, 0), "VLQ");
    tt_assert_holds(look_up("{'mappings':'gggggggggA'}", 0, 0), "VLQ");
    tt_assert_holds(look_up("{'mappings':'AA'}", 0, 0), "fields");
    tt_assert_holds(look_up("{'mappings':'D'}", 0, 0), "out of range");
    tt_assert_holds(look_up("{'mappings':'AAAA'}", 0, 0), "source");
    tt_assert_holds(look_up("{'sources':['a'],'mappings':'AAAAA'}", 0, 0), "name");
    tt_assert_holds(look_up("{'sections':[{'map':{}}]}", 0, 0), "offset");
}
END_TEST

START_TEST(long_names_and_urls_are_cut)
{
    const char *kept = tt_test_format("%0*d", TT_LONGEST_MAPPED_TEXT, 0);
    const char *json =
        tt_test_format("{'sourceRoot':'%s1','sources':['%s2'],'names':['%s3'],'mappings':'AAAAA'}",
                       kept, kept, kept);
    ck_assert_str_eq(look_up(json, 0, 0), tt_test_format("%s/%s:0:0 %s", kept, kept, kept));
}
END_TEST

static bool parses(const void *text)
{
    struct tt_source_map map = {0};
    bool ok = tt_source_map_parse(*(const struct tt_str *)text, &map);
    tt_source_map_release(&map);
    return ok;
}

START_TEST(survives_cuts_and_failed_allocations)
{
    struct tt_str whole = tt_test_json(INDEX);
    for (size_t length = 0; length < whole.len; length++)
        ck_assert(!parses(&(struct tt_str){whole.ptr, length}));
    tt_test_each_allocation(parses, &whole);
}
END_TEST

TT_RUN_TESTS(finds_the_mapping_at_or_before_a_position, a_sections_column_moves_only_its_first_line,
             says_what_is_malformed, long_names_and_urls_are_cut,
             survives_cuts_and_failed_allocations)
