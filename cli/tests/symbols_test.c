#include "testing/reports.h"
#include "tests/shell.h"

#define MAPPED " --symbols testdata/symbols $TMP/run"

START_TEST(a_mapped_wasm_function_stays_its_modules)
{
    tt_test_write("run", tt_test_profile("scramble@http://h/hash.wasm@1@306 200"));
    tt_assert_holds(shell_output("trace-tool top --focus hash.wasm" MAPPED),
                    "testdata/symbols/hash.c:6:1");
    tt_assert_holds(shell_output("trace-tool top --by package" MAPPED), "http://h");
    ck_assert_str_eq(shell_output("trace-tool check --summarize" MAPPED),
                     shell_output("trace-tool check --summarize $TMP/run"));
}
END_TEST

START_TEST(a_line_that_is_not_known_is_not_given)
{
    const char *by_line = "trace-tool top --by line -n 1 --symbols testdata/symbols";
    struct shell_result result = shell("%s testdata/symbols/node-minified.cpuprofile", by_line);
    tt_assert_holds(result.out, "subtotal  src/cart.ts\n");
    tt_assert_holds(result.err, "on a line that is not known");
}
END_TEST

START_TEST(a_line_above_its_function_is_of_inlined_code)
{
    tt_test_write("run", tt_test_json("{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},"
                                      "{'id':2,'parent':1,'callFrame':{'functionName':'f','url':"
                                      "'m.js','lineNumber':4,'columnNumber':9},'positionTicks':["
                                      "{'line':4,'ticks':3},{'line':6,'ticks':1}]}],'startTime':0,"
                                      "'endTime':4,'samples':[2,2,2,2],'timeDeltas':[0,1,1,1]}"));
    const char *top = "trace-tool top -q --by line $TMP/run";
    tt_assert_holds(shell_output("%s", top), "3  f     m.js\n");
    tt_assert_holds(shell_output("%s", top), "1  f     m.js:6\n");
    tt_assert_holds(shell_output("%s --as-recorded", top), "3  f     m.js:4\n");
}
END_TEST

static void write_run_of_source(const char *place)
{
    const char *path = tt_test_write("shop.ts", tt_str_of("type A = 1;\nconst price = () => 1;"));
    tt_test_write("run", tt_test_profile(tt_test_format("@file://%s@%s 200", path, place)));
}

START_TEST(the_file_that_ran_names_its_functions)
{
    write_run_of_source("2@15");
    tt_assert_holds(shell_output("trace-tool top $TMP/run"), "  price  ");
    tt_assert_holds(shell_output("trace-tool top --as-recorded $TMP/run"), "(anonymous)");
}
END_TEST

START_TEST(a_function_named_by_its_source_still_matches_anonymous)
{
    write_run_of_source("2@15");
    tt_assert_holds(shell_output("trace-tool top --name '(anonymous)' $TMP/run"), "  price  ");
    tt_test_write("budget", tt_str_of("rules: [{function: (anonymous), max: {self: 1ns}}]"));
    tt_assert_holds(shell("trace-tool check --budget $TMP/budget $TMP/run").out, "FAILED");
}
END_TEST

START_TEST(a_function_named_by_its_source_is_not_new_to_an_older_baseline)
{
    write_run_of_source("2@15");
    json_t *baseline =
        shell_json(shell_output("trace-tool check --summarize --as-recorded $TMP/run"));
    json_t *view = json_array_get(json_object_get(baseline, "views"), 0);
    ck_assert_int_eq(json_object_del(view, "anonymous_function"), 0);
    json_object_del(view, "anonymous_function_caller");
    json_object_set_new(view, "options", json_string(""));
    char *text = json_dumps(baseline, 0);
    tt_test_write("baseline", tt_str_of(text));
    free(text);
    json_decref(baseline);
    const char *rows = shell_output("trace-tool diff -q --format csv $TMP/baseline $TMP/run");
    tt_assert_holds(rows, "(anonymous)");
    tt_assert_lacks(rows, "price");
    const char *svg = shell_output("trace-tool flamegraph -q --diff $TMP/baseline $TMP/run");
    tt_assert_holds(svg, "<title>(anonymous)\n");
    tt_assert_lacks(svg, "<title>price");
    tt_assert_holds(shell_output("trace-tool diff -q --format csv $TMP/run $TMP/run"), "price");
}
END_TEST

START_TEST(a_file_that_a_loader_compiled_gets_a_warning)
{
    write_run_of_source("1@242");
    struct shell_result result = shell("trace-tool top $TMP/run");
    tt_assert_holds(result.out, "(anonymous)");
    tt_assert_holds(result.err, "shop.ts has no function at 1:242");
    tt_assert_lacks(shell("trace-tool diff $TMP/run $TMP/run").err, "shop.ts");
}
END_TEST

TT_RUN_TESTS(a_function_named_by_its_source_still_matches_anonymous,
             a_function_named_by_its_source_is_not_new_to_an_older_baseline,
             the_file_that_ran_names_its_functions, a_file_that_a_loader_compiled_gets_a_warning,
             a_line_that_is_not_known_is_not_given, a_line_above_its_function_is_of_inlined_code,
             a_mapped_wasm_function_stays_its_modules)
