#include "testing/snapshots.h"
#include "testing/traces.h"

#define SHOP "testdata/fuzz/heapsnapshot/shop.heapsnapshot"

static const char *samples_of(struct tt_str bytes)
{
    struct tt_trace *trace = tt_test_load(bytes);
    const char *samples = tt_test_samples(trace);
    tt_trace_free(trace);
    return samples;
}

static struct tt_str shop_with(const char *old, const char *new)
{
    const char *text = tt_test_string(tt_test_read(SHOP));
    const char *at = strstr(text, tt_test_string(tt_test_json(old)));
    ck_assert_msg(at, "%s", old);
    return tt_str_of(tt_test_format("%.*s%s%s", (int)(at - text), text,
                                    tt_test_string(tt_test_json(new)), at + strlen(old)));
}

START_TEST(stacks_are_the_classes_of_dominators)
{
    const char *expected =
        "bytes: global=100 global;Array=40 global;Array;Session=80 global;Array;Session;{id}=24 "
        "global;Array;Session;Note=200 global;(string)=20 global;Function=32 "
        "global;Function;(compiled code)=128 global;WeakMap=30 global;Detached <div>=64 "
        "global;Detached <div>;Detached <p>=56 RegExp=8 (extra native bytes)=18";
    ck_assert_str_eq(samples_of(tt_test_read(SHOP)), expected);
    ck_assert_str_eq(samples_of(tt_test_gzip(tt_test_read(SHOP))), expected);
}
END_TEST

START_TEST(a_chain_is_folded_and_each_class_stays_above_what_it_retains)
{
    ck_assert_str_eq(
        samples_of(TT_TEST_SNAPSHOT(
            {"synthetic", "", 0, "shortcut:g>1"}, {"object", "A", 1, "property:a>2|property:c>7"},
            {"object", "A", 2, "property:b>3"}, {"object", "B", 4, "property:a>4"},
            {"object", "A", 8, "property:b>5"}, {"object", "B", 16, "property:c>6"},
            {"object", "C", 32}, {"object", "Empty", 0, "property:c>8"}, {"object", "C", 64})),
        "bytes: A=3 A;B=20 A;B;A=8 A;B;C=32 A;C=64");
}
END_TEST

START_TEST(text_that_is_not_utf8_is_repaired)
{
    tt_assert_holds(samples_of(shop_with("'Note'", "'N\xFFte'")), "N\xEF\xBF\xBDte=200");
}
END_TEST

START_TEST(a_missing_checksum_is_damage)
{
    struct tt_str packed = tt_test_gzip(tt_test_read(SHOP));
    tt_assert_reads(((struct tt_str){packed.ptr, packed.len - 4}), "", "cut-short:1");
}
END_TEST

START_TEST(each_fault_is_named)
{
    static const struct {
        const char *old, *new, *message;
    } faults[] = {
        {"'node_count':17", "'node_count':1900000000",
         "claims 1900000000 nodes, but the file holds 17"},
        {"'node_count':17", "'node_count':99999999999", "no more than 2000000000 can be read"},
        {"'node_count':17", "'node_count':16", "more than the 16 nodes that its header claims"},
        {"'node_count':17", "'nodes':17", "\"node_count\" is missing"},
        {"'edge_count':21", "'edge_count':1900000000",
         "claims 1900000000 edges, but the file holds 21"},
        {"bytes':18", "bytes':-1", "\"extra_native_bytes\" is not a size"},
        {"'self_size'", "'size'", "\"node_fields\" lacks \"self_size\""},
        {"'location_fields'", "'other'", "does not name the fields of the locations"},
        {"[9,0,1,0,1,0", "[10,0,1,0,1,0", "node 0 has the type 10"},
        {"[9,0,1,0,1,0", "[9,99,1,0,1,0", "a name is string 99"},
        {"[9,0,1,0,1,0", "[9,0,4294967296,0,1,0", "node 0 has an id of more than 32 bits"},
        {"[9,0,1,0,1,0", "[9,0,1,9223372036854775807,1,0", "the sizes add up to more"},
        {"[9,0,1,0,1,0", "[9,0,1,0,2,0", "the nodes claim 22 edges, but the file holds 21"},
        {"[9,0,1,0,1,0", "[9,0,1,-1,1,0", "expected a whole number that is not negative"},
        {"[5,1,6", "[7,1,6", "edge 0 has the type 7"},
        {"[5,1,6", "[5,1,102", "edge 0 points to the offset 102, which is outside the 17 nodes"},
        {"[5,1,6", "[5,1,7", "offset 7, which is not the start of one of the 17 nodes"},
        {"[36,7", "[600,7", "location 0 points to the offset 600"},
        {"30,7,2,13", "30,7,2", "the locations end within a row of 4 numbers"},
        {"'samples':[]", "'edges':[]", "has \"edges\" twice"},
        {"'strings':[", "'strings':0,'x':[", "\"strings\" is not an array"},
        {"'strings':[", "'strings':[1,", "item 0 of the strings is not a string"},
        {"'last']}", "'last']}{}", "more text follows"},
        {"'last']}", "'la", "cut short in or after its strings"},
    };
    for (size_t i = 0; i < TT_COUNT(faults); i++)
        tt_assert_holds(tt_test_load_error(shop_with(faults[i].old, faults[i].new)),
                        faults[i].message);
}
END_TEST

START_TEST(survives_corrupt_input)
{
    tt_test_corrupt_input(tt_test_read(SHOP));
}
END_TEST

TT_RUN_TESTS(stacks_are_the_classes_of_dominators,
             a_chain_is_folded_and_each_class_stays_above_what_it_retains,
             text_that_is_not_utf8_is_repaired, a_missing_checksum_is_damage, each_fault_is_named,
             survives_corrupt_input)
