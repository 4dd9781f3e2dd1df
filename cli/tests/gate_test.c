#include "tests/shell.h"

#define BASE " testdata/gate/base "
#define SLOWER " testdata/gate/slower "
#define VERSION_1 " testdata/gate/baseline-v1.json "
#define GROWTH "{function: /.*/, max_growth: {self: 10%}}"

static const char *check(int status, const char *rule, const char *arguments)
{
    return shell_check(status, tt_test_format("rules: [%s]", rule), arguments);
}

/* The file has only the sum of a script's anonymous functions, which moves the intervals a little.
 */
START_TEST(version_1_gives_the_verdicts_of_its_traces)
{
    const char *diff = "trace-tool diff -n 0 --format csv";
    const char *verdicts = "grep -v anonymous | cut -d, -f1,4-6,9";
    const char *traces = shell_output("%s" BASE SLOWER "| %s", diff, verdicts);
    tt_assert_holds(traces, "\ncomputeTax,578367000,729308500,150941500,slower");
    ck_assert_str_eq(shell_output("cat" VERSION_1 "| %s -" SLOWER "| %s", diff, verdicts), traces);
    tt_assert_holds(check(1, GROWTH, "--baseline" VERSION_1 SLOWER), "computeTax  main");
    check(0, GROWTH, "--baseline" SLOWER VERSION_1);
    tt_assert_holds(shell_failure(2, "trace-tool diff --by file" VERSION_1 SLOWER), "--by 'file'");
    shell_failure(3, "head -c 9000" VERSION_1 "| trace-tool diff -" SLOWER);
}
END_TEST

START_TEST(turns_of_a_worker_are_not_new_to_an_older_baseline)
{
    const char *rule = "{slice: /./, max_growth: {count: 10%}, single_run: true}";
    shell_output("trace-tool check -q --summarize testdata/workerd.perfetto | "
                 "sed 's/\"(Worker /\"(Other /' >$TMP/new; "
                 "sed s/anonymous_function/unknown/ $TMP/new >$TMP/old");
    tt_assert_holds(check(1, rule, "--baseline $TMP/new testdata/workerd.perfetto"),
                    "(Worker pricing)");
    tt_assert_holds(check(0, rule, "--baseline $TMP/old testdata/workerd.perfetto 2>&1"),
                    "Write the baseline file again");
    tt_assert_lacks(shell("trace-tool diff" VERSION_1 SLOWER).err, "Write the baseline file again");
}
END_TEST

START_TEST(budget_of_the_first_release_still_passes)
{
    tt_assert_holds(shell_output("trace-tool check --budget testdata/gate/budget-v1.yaml" BASE),
                    "passed");
}
END_TEST

START_TEST(files_of_the_first_release_get_the_verdicts_that_it_gave)
{
    shell_output("sed '/growth/s/# //; /# - /s/# //' testdata/gate/budget-v1.yaml >$TMP/budget");
    const char *command =
        "trace-tool check --format csv --budget $TMP/budget --baseline" VERSION_1 SLOWER;
    ck_assert_int_eq(shell("%s", command).status, 1);
    ck_assert_str_eq(shell_output("%s | cut -d, -f1-10", command),
                     shell_output("cat testdata/gate/verdicts-v1.csv"));
}
END_TEST

START_TEST(baseline_keys_spell_each_filter_as_the_first_release_did)
{
    const char *command = "trace-tool check -q --as-recorded --arg z=. testdata/small.json "
                          "--budget testdata/gate/filters.yaml";
    const char *baseline = "testdata/gate/filters-baseline-v1.json";
    const char *keys = "grep -o '\"options\": \".*\", '";
    ck_assert_str_eq(shell_output("%s --summarize | %s", command, keys),
                     shell_output("%s %s", keys, baseline));
    tt_assert_holds(shell_output("%s --baseline %s", command, baseline), "passed");
}
END_TEST

START_TEST(one_run_on_each_side_gives_no_verdict)
{
    const char *runs = "testdata/gate/base/1.* testdata/gate/slower/1.*";
    tt_assert_holds(shell_output("trace-tool diff %s", runs), "noise cannot be judged");
    runs = tt_test_format("--baseline %s", runs);
    tt_assert_holds(check(2, GROWTH, runs), "3 runs on each side");
    check(1, "{function: computeTax, max_growth: {self: 10%}, single_run: true}", runs);
}
END_TEST

START_TEST(nothing_passes_by_accident)
{
    tt_assert_holds(check(1, "{function: computeTux, max: {self: 9s}}", BASE), "'computeTax'?");
    check(0, "{function: computeTux, max: {self: 9s}, optional: true}", BASE);
    check(1, "{trace: , max: {long_tasks: 0}}", BASE);
    check(1, "{trace: , max: {total: 9s}, thread: nobody}", BASE);
    check(1, "{slice: a, max: {max: 9s}, optional: true}", "testdata/workerd-unknown-cat*");
    check(2, GROWTH, BASE);
    tt_test_write("cut", tt_test_json("[{'ph':'B','name':'a','ts':0},{'ph':'X','name':'a','ts':1,"
                                      "'dur':1},{'ph':'i','name':'i','ts':900},{'ph':"));
    check(3, "{slice: a, max: {p99: 1ms}}", "$TMP/cut");
    check(0, "{slice: a, max: {p99: 1ms}}", "--allow-damage $TMP/cut");
    check(1, "{slice: a, max: {p99: 899us}}", "--allow-damage $TMP/cut");
}
END_TEST

START_TEST(functions_match_in_another_checkout)
{
    const char *out =
        shell_output("gzip -dc testdata/gate/base/1.* | sed 's,file:///srv/shop/,http://h:81/x/,g; "
                     "s/\"lineNumber\":9,/\"lineNumber\":77,/g' | trace-tool diff -q -n 0 "
                     "testdata/gate/base/1.* -");
    tt_assert_lacks(out, " gone ");
    tt_assert_holds(out, " 0.0% ");
}
END_TEST

START_TEST(files_of_one_process_make_one_run)
{
    const char *out =
        shell_output("mkdir $TMP/d; for name in 1.7.0.001 2.7.1.002 3.7.0.001; do "
                     "cp testdata/gate/base/1.* $TMP/d/CPU.20260101.$name.cpuprofile; done; "
                     "trace-tool diff -q $TMP/d" BASE);
    tt_assert_holds(out, "baseline   2 runs");
}
END_TEST

START_TEST(budget_template_passes_its_runs)
{
    shell_failure(3, "trace-tool check --init testdata/workerd-sleep.cpuprofile");
    tt_assert_holds(shell_output("trace-tool check --init" BASE "-o $TMP/b && "
                                 "trace-tool check --budget $TMP/b" BASE),
                    "growth is checked only with --baseline");
    struct shell_result slower = shell("trace-tool check --budget $TMP/b --baseline" BASE SLOWER);
    ck_assert_int_eq(slower.status, 1);
    tt_assert_holds(slower.out, "the self time of computeTax grew by 26.1%");
    tt_assert_holds(shell_output("trace-tool check --init testdata/gate/base/1.*"),
                    "  # - function: /.*/");
}
END_TEST

START_TEST(names_are_escaped_in_each_format)
{
    const char *rule = "{slice: /x/, max: {max: 1ns}}";
    tt_test_write("t", tt_test_json("[{'ph':'X','name':'<x>|%\\n::a,','ts':0,'dur':1}]"));
    tt_assert_holds(check(1, rule, "--format junit $TMP/t"), "<failure message=\"&lt;x&gt;|%\\n");
    tt_assert_holds(check(1, rule, "--format github $TMP/t"), "title=<x>|%25\\n%3A%3Aa%2C max::");
    tt_assert_holds(check(1, rule, "--format markdown $TMP/t"), "&lt;x&gt;\\|");
}
END_TEST

static const char *node_request(const char *role, const char *key, int ms)
{
    const char *both =
        tt_test_format("'cat':'node.http','name':'http.%s.request','id':'%s'", role, key);
    return tt_test_format(
        "{'ph':'b',%s,'ts':0},{'ph':'e',%s,'ts':%d000,'args':{'data':{'%s':'/api/items?q'}}}", both,
        both, ms, key);
}

/* Three runs of a service that serves a route in about `ms`, and calls the same path in 7 ms. */
static void write_service_runs(const char *side, int ms)
{
    for (int run = 0; run < 3; run++)
        tt_test_write(
            tt_test_format("%s%d", side, run),
            tt_test_json(tt_test_format("[%s,%s]", node_request("server", "url", ms + run - 1),
                                        node_request("client", "path", 7))));
}

START_TEST(routes_are_compared_by_their_p99)
{
    write_service_runs("old", 142);
    write_service_runs("new", 91);
    const char *out =
        shell_output("trace-tool diff --by route --format csv $TMP/old? --vs $TMP/new?");
    tt_assert_holds(out, "\n/api/items,,,142000000,91000000,-51000000,");
    tt_assert_holds(out, ",faster,,\n/api/items,outgoing,,7000000,7000000,0,");
    shell_output("trace-tool check --summarize $TMP/old? -o $TMP/baseline");
    ck_assert_str_eq(
        shell_output("trace-tool diff --by route --format csv $TMP/baseline --vs $TMP/new?"), out);
    tt_assert_holds(shell_output("trace-tool diff --measure p99 $TMP/old? --vs $TMP/new?"),
                    "faster   142.0 ms  91.00 ms");
    shell_failure(2, "trace-tool diff --by route --measure self $TMP/old0 $TMP/new0");
    shell_failure(2, "trace-tool stats --by route $TMP/old0");
}
END_TEST

START_TEST(request_rules_apply_to_each_route)
{
    write_service_runs("old", 142);
    write_service_runs("new", 91);
    check(0, "{request: /api/items, max: {p99: 91ms, count: 1}}", "$TMP/new?");
    check(1, "{request: /api/items, max: {p99: 90.9ms}}", "$TMP/new?");
    const char *growth = "{request: /api/, max_growth: {p50: 10%}}";
    check(0, growth, "--baseline $TMP/old0 --baseline $TMP/old1 --baseline $TMP/old2 $TMP/new?");
    check(1, growth, "--baseline $TMP/new0 --baseline $TMP/new1 --baseline $TMP/new2 $TMP/old?");
    tt_assert_holds(check(1, "{request: /api/item, max: {p99: 9s}}", "$TMP/new?"), "'/api/items'?");
    check(0, "{request: /products, metric: cpu, max: {p50: 10ms}}", "testdata/workerd.perfetto");
    check(1, "{request: /products, max: {p50: 400ms}}", "testdata/workerd.perfetto");
}
END_TEST

START_TEST(shares_ignore_a_slower_machine)
{
    tt_test_write("a", tt_test_json("[{'ph':'X','name':'f','ts':0,'dur':10},"
                                    "{'ph':'X','name':'g','ts':100,'dur':30}]"));
    tt_test_write("b", tt_test_json("[{'ph':'X','name':'f','ts':0,'dur':20},"
                                    "{'ph':'X','name':'g','ts':100,'dur':60}]"));
    const char *runs = "--baseline $TMP/a $TMP/b";
    check(1, "{function: f, max_growth: {self: 10%}, single_run: true}", runs);
    check(0, "{function: f, max_growth: {self: 10%}, single_run: true, shares: true}", runs);
    tt_assert_holds(shell_output("trace-tool diff -n 0 --shares $TMP/a $TMP/b"), "25.0%  25.0%");
}
END_TEST

TT_RUN_TESTS(version_1_gives_the_verdicts_of_its_traces,
             turns_of_a_worker_are_not_new_to_an_older_baseline,
             budget_of_the_first_release_still_passes,
             files_of_the_first_release_get_the_verdicts_that_it_gave,
             baseline_keys_spell_each_filter_as_the_first_release_did,
             one_run_on_each_side_gives_no_verdict, nothing_passes_by_accident,
             functions_match_in_another_checkout, files_of_one_process_make_one_run,
             budget_template_passes_its_runs, names_are_escaped_in_each_format,
             routes_are_compared_by_their_p99, request_rules_apply_to_each_route,
             shares_ignore_a_slower_machine)
