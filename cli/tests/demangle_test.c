#include "tests/shell.h"

#define PRICE "_ZN4shop5price17h5f3a9c0e71b2d846E"
#define REBUILT_PRICE "_ZN4shop5price17h0d4e8b27c6a1f953E"
#define BLUR "_ZN5image4blurEi"

/* What the first release made of STACKS(PRICE). */
#define OLD_BASELINE " testdata/gate/mangled-baseline-v1.json "
#define STACKS(price) \
    "main;" price " 30\nmain;" price ";_ZN4shop5price17h91c07e2ab45d3f68E 10\nmain;" BLUR " 20\n"

static void write_runs(void)
{
    tt_test_write("old", tt_str_of(STACKS(PRICE)));
    tt_test_write("new", tt_str_of(STACKS(REBUILT_PRICE)));
}

START_TEST(names_are_demangled_unless_as_recorded)
{
    write_runs();
    ck_assert_str_eq(shell_output("trace-tool convert --to folded $TMP/old | sort"),
                     "main;image::blur(int) 20\nmain;shop::price 30\n"
                     "main;shop::price;shop::price 10\n");
    tt_assert_holds(shell_output("trace-tool top --as-recorded $TMP/old"), BLUR);
}
END_TEST

START_TEST(perf_wasm_and_slices_have_readable_names)
{
    static const char *const traces[] = {
        "app 1/1 1.000000: 1000 cpu-clock:\n\t 4005 " BLUR "+0x5 (/bin/app)\n\n",
        "[{'ph':'X','name':'" BLUR "','pid':1,'tid':1,'ts':0,'dur':1}]",
        "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2]},{'id':2,"
        "'callFrame':{'functionName':'" BLUR "','url':'wasm://wasm/1','lineNumber':0,"
        "'columnNumber':9}}],'startTime':0,'endTime':2,'samples':[2,2],'timeDeltas':[0,1]}"};
    for (size_t i = 0; i < TT_COUNT(traces); i++) {
        tt_test_write("trace", tt_test_json(traces[i]));
        tt_assert_holds(shell_output("trace-tool top -q $TMP/trace"), "image::blur(int)");
    }
}
END_TEST

START_TEST(a_dump_keeps_the_symbol)
{
    write_runs();
    const char *out = shell_output("trace-tool txt -q --format jsonl --focus blur $TMP/old");
    tt_assert_holds(out, "\"name\":\"image::blur(int)\"");
    tt_assert_holds(out, "\"symbol\":\"" BLUR "\"");
}
END_TEST

START_TEST(filters_match_either_name)
{
    write_runs();
    static const char *const patterns[] = {BLUR, "^_ZN5ima", "image::blur(int)", "^image::"};
    for (size_t i = 0; i < TT_COUNT(patterns); i++)
        ck_assert_str_eq(
            shell_output("trace-tool convert --to folded --focus '%s' $TMP/old", patterns[i]),
            "main;image::blur(int) 20\n");
}
END_TEST

static int check(const char *function, int most, const char *runs)
{
    shell_write_rules(tt_test_format("{function: '%s', max: {self: %d}}", function, most));
    return shell("trace-tool check --budget $TMP/budget %s", runs).status;
}

START_TEST(budgets_match_either_name_in_traces_and_baselines)
{
    write_runs();
    shell_output("trace-tool check --summarize $TMP/old >$TMP/baseline");
    static const char *const runs[] = {"$TMP/old", "$TMP/baseline", OLD_BASELINE};
    static const char *const functions[] = {PRICE, "/^_ZN4shop/", "shop::price"};
    for (size_t run = 0; run < TT_COUNT(runs); run++) {
        for (size_t i = 0; i < TT_COUNT(functions); i++) {
            ck_assert_int_eq(check(functions[i], 40, runs[run]), 0);
            ck_assert_int_eq(check(functions[i], 39, runs[run]), 1);
        }
    }
}
END_TEST

START_TEST(a_rebuild_splits_no_function)
{
    write_runs();
    const char *diff = "trace-tool diff -q -n 0 --format csv --measure total";
    const char *same = shell_output("%s $TMP/old $TMP/old", diff);
    tt_assert_holds(same, "shop::price");
    ck_assert_str_eq(shell_output("%s $TMP/old $TMP/new", diff), same);
    ck_assert_str_eq(shell_output("%s" OLD_BASELINE "$TMP/new", diff), same);
    tt_assert_holds(shell("trace-tool diff" OLD_BASELINE "$TMP/new").err, "same demangled name");
}
END_TEST

START_TEST(a_baseline_as_recorded_stays_mangled)
{
    write_runs();
    const char *out = shell_output("trace-tool check --as-recorded --summarize $TMP/old | "
                                   "trace-tool diff -q -n 0 --as-recorded - $TMP/old");
    tt_assert_holds(out, BLUR);
    tt_assert_lacks(out, "image::");
}
END_TEST

START_TEST(the_csv_of_txt_has_the_recorded_name)
{
    tt_test_write("stacks", tt_str_of("_ZN5image4blurEi 20\n"));
    const char *text = shell_output("trace-tool txt -q --format csv $TMP/stacks");
    tt_assert_holds(text, ",clipped,symbol\n");
    tt_assert_holds(text, ",image::blur(int),");
    tt_assert_holds(text, ",false,_ZN5image4blurEi\n");
}
END_TEST

TT_RUN_TESTS(names_are_demangled_unless_as_recorded, perf_wasm_and_slices_have_readable_names,
             a_dump_keeps_the_symbol, filters_match_either_name,
             budgets_match_either_name_in_traces_and_baselines, a_rebuild_splits_no_function,
             a_baseline_as_recorded_stays_mangled, the_csv_of_txt_has_the_recorded_name)
