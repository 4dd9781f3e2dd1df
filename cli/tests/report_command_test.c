/* report, requests and --symbols, on real recordings. */
#include "testing/reports.h"
#include "tests/shell.h"

static int64_t sum_of(json_t *split)
{
    int64_t sum = 0;
    for (void *at = json_object_iter(split); at; at = json_object_iter_next(split, at))
        sum += strcmp(json_object_iter_key(at), "idle") != 0
                   ? json_integer_value(json_object_iter_value(at))
                   : 0;
    return sum;
}

START_TEST(a_file_alone_gets_a_report)
{
    const char *text = shell_output("trace-tool testdata/chrome.json.gz");
    ck_assert_str_eq(text, shell_output("trace-tool report testdata/chrome.json.gz"));
    tt_assert_holds(text, "at 4x CPU throttling");
    tt_assert_holds(text, "7 long tasks");
    tt_assert_holds(text, "wasm-hot-function: convolve");
    tt_assert_holds(text, "copyOutOfWasm");
    tt_assert_holds(shell_output("trace-tool testdata/chrome.json.gz --long-task 2s"),
                    "1 long task over");
    tt_assert_holds(shell_output("trace-tool testdata/workerd.perfetto"), "js 87%");
}
END_TEST

START_TEST(the_split_adds_up_to_the_ranking)
{
    static const char *const files[] = {"chrome.json.gz", "chrome.pftrace.gz",
                                        "node-server.cpuprofile", "workerd.perfetto"};
    for (size_t i = 0; i < TT_COUNT(files); i++) {
        json_t *report =
            shell_json(shell_output("trace-tool report -q --format json testdata/%s", files[i]));
        json_t *top =
            shell_json(shell_output("trace-tool top -q --format json testdata/%s", files[i]));
        ck_assert_int_gt(json_integer_value(json_object_get(top, "total")), 0);
        ck_assert_int_eq(sum_of(json_object_get(report, "split")),
                         json_integer_value(json_object_get(top, "total")));
        json_decref(report);
        json_decref(top);
    }
}
END_TEST

START_TEST(each_findings_command_runs_and_matches_something)
{
    const char *text = shell_output(
        "for file in chrome.json.gz node-server.cpuprofile node-trace-events.json.gz "
        "workerd.perfetto; do "
        "trace-tool testdata/$file | sed -n 's/^  [$] //p' | while read -r command; do "
        "eval \"$command\" >$TMP/out && test -s $TMP/out && echo ran || echo failed; done; done");
    tt_assert_holds(text, "ran\nran\nran\n");
    tt_assert_lacks(text, "failed");
}
END_TEST

START_TEST(says_what_was_checked_or_that_there_is_too_little)
{
    const char *path =
        tt_test_write("calm", tt_test_profile("(idle) 9|a@a.js 40|b@a.js 40|c@a.js 40"));
    const char *text = shell_output("trace-tool report %s | tr -s '\\n ' ' '", path);
    tt_assert_holds(text, "No findings. The report looked for hot functions, ");
    tt_assert_holds(text, "This input cannot show heap growth, ");
    text = shell_output("trace-tool report testdata/workerd-sleep.cpuprofile 2>&1");
    tt_assert_holds(text, "too little");
    tt_assert_lacks(strstr(text, "warning:") + 1, "warning:");
}
END_TEST

START_TEST(input_without_times_or_script_gets_an_answer)
{
    const char *text = shell_output("printf 'main;sort;memcpy 7\\nmain;read 3\\n' | trace-tool -");
    tt_assert_holds(text, "7  70.0%");
    tt_assert_holds(text, " 70.0%  memcpy\n 70.0%  sort\n100.0%  main\n");
    text = shell_output("trace-tool %s",
                        tt_test_write("tsc", TT_TEST_EVENTS(TT_TEST_SLICE(
                                                 "check", "checkSourceFile", 0, 20000, ""))));
    tt_assert_holds(text, "20.00 s  100.0%  checkSourceFile");
    tt_assert_lacks(text, "too little");
}
END_TEST

START_TEST(names_each_culprit_and_no_bystander)
{
    const char *path = tt_test_write(
        "server", tt_test_profile("(idle) 1|@a.js 40|@a.js;tiny@a.js 1|@a.js 40|(idle) 1|"
                                  "hash@a.js;pbkdf2Sync@node:internal/crypto/pbkdf2 30|"
                                  "load@a.js;readFileSync@node:fs 20|log@a.js;statSync@node:fs 1"));
    const char *text = shell_output("trace-tool report --format csv %s", path);
    tt_assert_holds(text, ", with 30.00 ms in pbkdf2Sync under hash and 20.00 ms in readFileSync "
                          "under load.");
    tt_assert_holds(text, "--focus '^pbkdf2Sync$|^readFileSync$'");
    tt_assert_holds(text, "blocked for 81.00 ms without a pause, in (anonymous) at a.js:1.");
}
END_TEST

#define REQUIRE "load@node:internal/modules/cjs/loader;"
#define IN(package) "f@/node_modules/" package "/index.js"
#define ESLINT IN("eslint") ";"
#define COMPILING REQUIRE "@a.js;" REQUIRE "wrapSafe@node:internal/modules/cjs/loader 20"
#define LOADING COMPILING "|" REQUIRE "@a.js;" REQUIRE ESLINT REQUIRE IN("ajv") " 10"
#define PARSING ESLINT IN("parser") ";" IN("acorn") ";" IN("utils") " 50"
#define LINTING ESLINT IN("eslint-plugin-a") ";" IN("utils") " 30|" ESLINT "rule@a.js 20"

START_TEST(charges_packages_for_loading_and_for_their_callees)
{
    const char *path = tt_test_write("lint", tt_test_profile(LOADING "|" PARSING "|" LINTING));
    const char *text = shell_output("trace-tool report %s", path);
    tt_assert_holds(text, "a Node command");
    tt_assert_holds(text, "30.00 ms, of which eslint 30.00 ms\n");
    tt_assert_holds(text, "80.00 ms  80.0%  eslint\n80.00 ms  80.0%  utils\n"
                          "50.00 ms  50.0%  acorn\n30.00 ms  30.0%  eslint-plugin-a\n");
}
END_TEST

START_TEST(a_slow_start_names_the_users_own_function)
{
    const char *path =
        tt_test_write("server", tt_test_profile(REQUIRE "@a.js;buildIndex@a.js 1200|(idle) 1|"
                                                        "parserOnIncoming@node:_http_server 1"));
    const char *text = shell_output("trace-tool report --format csv %s", path);
    tt_assert_holds(text, "1.200 s before the program was ready, the most in buildIndex.");
    tt_assert_lacks(text, "hot-function");
}
END_TEST

START_TEST(a_slow_worker_keeps_its_former_code_for_programs)
{
    const char *path = tt_test_write(
        "start", TT_TEST_EVENTS(TT_TEST_SLICE("workerd", "factory_new_worker()", 0, 300, "")));
    ck_assert_str_eq(shell_output("trace-tool report --format csv %s | cut -d, -f1", path),
                     "code\nslow-start-up\nslow-startup\n");
    tt_assert_lacks(shell_output("trace-tool report %s", path), "slow-startup");
}
END_TEST

START_TEST(names_stay_text)
{
    const char *path =
        tt_test_write("odd", tt_test_profile("<b>\\u001b{time}$(x)\\u0027@a.js 200"));
    const char *text = shell_output("trace-tool report %s", path);
    tt_assert_holds(text, "--focus '^<b>\\x{1b}\\{time\\}\\$\\(x\\)'\\''$'");
    tt_assert_lacks(text, "\x1b");
    tt_assert_lacks(
        shell_output("trace-tool report --format markdown %s | grep -v '^      '", path), " <b>");
}
END_TEST

START_TEST(requests_stand_under_their_callers)
{
    const char *text = shell_output("trace-tool requests -n 2 testdata/workerd.perfetto");
    tt_assert_holds(text, "99 requests, 1 failed");
    tt_assert_holds(text, "200    http://pricing/quote?id=31\n");
    tt_assert_holds(
        shell_output(
            "trace-tool requests --routes --format csv testdata/node-trace-events.json.gz"),
        "count,unfinished,p50,p95,p99,max,outgoing,name,method,worker,kind,hottest.name,hottest."
        "self\n8,0,");
    tt_assert_holds(shell("trace-tool requests testdata/node-server.cpuprofile").err,
                    "no requests");
}
END_TEST

START_TEST(symbols_come_before_filters)
{
    const char *text =
        shell_output("trace-tool top --symbols testdata/symbols --name 'Cart|Route|Lines' --format "
                     "csv testdata/symbols/node-minified.cpuprofile");
    tt_assert_holds(text, "cheapestRoute,file:///srv/shop/src/shipping.ts,3,");
    tt_assert_holds(text, "fingerprintLines,file:///srv/shop/src/shipping.ts,8,");
    tt_assert_holds(text, "Cart,file:///srv/shop/src/cart.ts,4,");
    tt_assert_holds(shell_failure(3, "trace-tool top --symbols nowhere testdata/workerd.perfetto"),
                    "nowhere");
}
END_TEST

/* As CSV, which has each finding on one line. The input is left in $TMP/input. */
static const char *findings_of(struct tt_str input, const char *options)
{
    return shell_output("trace-tool report -q --format csv %s %s", options,
                        tt_test_write("input", input));
}

#define CLONE "clone@/node_modules/lodash/index.js"

START_TEST(a_caller_is_not_charged_with_the_time_under_others)
{
    tt_assert_holds(findings_of(tt_test_profile("f@a.js;" CLONE " 500"), ""),
                    "clone has 500.0 ms of self time under f,");
    tt_assert_holds(findings_of(tt_test_profile("f@a.js;" CLONE " 500|g@a.js;" CLONE " 490"), ""),
                    "clone has 990.0 ms of self time (mostly under f),");
    tt_assert_holds(findings_of(tt_test_profile("f@a.js;" CLONE " 500|g@a.js;" CLONE " 500"), ""),
                    "clone has 1.000 s of self time,");
    tt_assert_holds(
        findings_of(tt_test_profile(
                        REQUIRE "@a.js;f@a.js 400|" REQUIRE "@a.js;g@a.js 300|" REQUIRE
                                "@a.js;" REQUIRE IN(
                                    "big") " 800|(idle) 1|parserOnIncoming@node:_http_server 1"),
                    ""),
        "700.0 ms in (own code) (mostly under f).");
}
END_TEST

#define PAGE TT_TEST_THREAD(1, "CrRendererMain")
#define CHROME(name, ms, dur) TT_TEST_SLICE("devtools.timeline", name, ms, dur, "")
#define CLICK(ms, dur)                                           \
    TT_TEST_SLICE("devtools.timeline", "EventDispatch", ms, dur, \
                  ",'args':{'data':{'type':'click'}}")

START_TEST(a_findings_command_keeps_the_filters)
{
    struct tt_str profile = tt_test_profile("g@a.js 100|f@a.js;inner@a.js 300|f@a.js 50");
    tt_assert_holds(
        findings_of(profile, "--hide '^inner' --since 0.15s --until @999999999999 "
                             "--mine --source samples --focus a.js --as-recorded --allow depth=2k"),
        "trace-tool tree --reverse --focus f --since 150ms --until @999999999999 "
        "--hide '^inner' --mine --source samples --as-recorded --allow depth=2000 /");
    const char *text = shell_output("trace-tool report --hide inner --since 150ms $TMP/input");
    tt_assert_holds(text, "f has 300.0 ms of self time");
    tt_assert_holds(shell_output("%s", strstr(text, "$ ") + 2), "300.0 ms in all");
    tt_assert_holds(findings_of(TT_TEST_EVENTS(PAGE CLICK(0, 200) CLICK(300, 10)),
                                "--arg type=c --min-dur 1.5us"),
                    "trace-tool txt --arg type=click --arg type=c --min-dur 1500ns /");
}
END_TEST

#define NODE TT_TEST_THREAD(1, "JavaScriptMainThread")
#define SERVE(ms, dur) TT_TEST_SLICE("node.http", "http.server.request", ms, dur, "")
#define READ(ms, dur) TT_TEST_SLICE("node,node.fs.sync", "fs.sync.read", ms, dur, "")
#define ON_HELPER(category, name, ms, dur)                                                        \
    "{'ph':'X','cat':'" category "','name':'" name "','pid':1,'tid':2,'ts':" #ms "e3,'dur':" #dur \
    "e3},"

START_TEST(a_share_is_of_the_threads_that_it_counts)
{
    tt_assert_holds(findings_of(TT_TEST_EVENTS(NODE SERVE(50, 30) READ(55, 20) ON_HELPER(
                                    "node.fs.sync", "fs.sync.read", 55, 200)),
                                ""),
                    "Synchronous calls took 20.00 ms (66.7% of busy time)");
    const char *path =
        tt_test_write("gc", TT_TEST_EVENTS(PAGE CHROME("RunTask", 0, 100) ON_HELPER(
                                "v8", "MajorGC", 0, 400) ON_HELPER("v8", "V8.GC_MARK", 0, 300)));
    tt_assert_holds(shell_output("trace-tool report %s", path),
                    "400.0 ms in all (80.0% of busy time)");
    tt_assert_holds(shell_output("trace-tool report --format json %s", path), "\"share\": 0.8");
    tt_assert_holds(shell_output("trace-tool report --thread 2 %s", path),
                    "400.0 ms in all (100.0% of busy time)");
    tt_assert_holds(shell_output("trace-tool report --name MajorGC %s", path),
                    "400.0 ms in all (100.0% of busy time)");
}
END_TEST

START_TEST(a_subject_with_a_finding_was_checked)
{
    const char *script = "trace-tool report -q --format json $TMP/input | tr -d ' \\n'";
    tt_assert_holds(findings_of(TT_TEST_EVENTS(NODE SERVE(50, 30) READ(55, 20)), ""), "sync-call");
    tt_assert_holds(shell_output("%s", script), "\"synchronouscalls\",\"checked\":true");
    tt_assert_holds(shell_output("%s", script), "\"costlyJSON\",\"checked\":false");
    tt_assert_holds(findings_of(tt_test_profile("f@a.js;Builtins_JsonStringify 300"), ""),
                    "json-serialization");
    tt_assert_holds(shell_output("%s", script), "\"costlyJSON\",\"checked\":true");
}
END_TEST

START_TEST(collection_without_pauses_has_no_longest_pause)
{
    const char *text = findings_of(TT_TEST_EVENTS(PAGE CHROME("FunctionCall", 0, 200) TT_TEST_SLICE(
                                       "v8", "V8.GCIncrementalMarking", 200, 200, "")),
                                   "");
    tt_assert_holds(text, "gc-heavy,Garbage collection took 200.0 ms (50.0% of busy time).,");
    tt_assert_holds(text, "tree --reverse --focus V8.GCIncrementalMarking /");
}
END_TEST

START_TEST(the_first_click_in_a_window_is_not_the_first_click)
{
    struct tt_str third =
        TT_TEST_EVENTS(PAGE CLICK(0, 10) CLICK(100, 10) CLICK(200, 200) CLICK(500, 10));
    struct tt_str first =
        TT_TEST_EVENTS(PAGE CHROME("RunTask", 0, 10) CLICK(200, 200) CLICK(500, 10));
    tt_assert_lacks(findings_of(third, "--since 150ms"), "slow-first-interaction");
    tt_assert_holds(findings_of(first, "--since 150ms"), "The first click took 200.0 ms");
}
END_TEST

START_TEST(a_query_is_no_part_of_a_file_name)
{
    const char *text = findings_of(tt_test_profile("@http://h/app.js?from=/x/y 300"), "");
    tt_assert_holds(text, "(anonymous) at app.js:1 has");
    tt_assert_holds(text, "--focus app.js /");
    tt_assert_holds(findings_of(tt_test_profile("@http://h/shop/#/cart 300"), ""),
                    " at shop:1 has");
}
END_TEST

START_TEST(no_name_is_a_command_to_github_actions)
{
    findings_of(tt_test_profile(tt_test_format("%090d\\u0020::error::a@a.js 300", 0)), "");
    tt_assert_holds(shell_output("trace-tool report $TMP/input"), "\n  \\::error::a has 300.0 ms");
    findings_of(tt_test_profile("##[error]a@a.js 300"), "");
    const char *text = shell_output("for command in report 'report --format markdown' top tree "
                                    "'list -q error'; do trace-tool $command $TMP/input; done");
    tt_assert_lacks(text, "##[");
    tt_assert_holds(text, "name         location\n300.0 ms  100.0%  ##\\[error]a  a.js");
}
END_TEST

START_TEST(a_name_that_must_be_escaped_is_whole_and_can_be_matched)
{
    static const char *const names[][2] = {
        {"a\\u0000b", "a\\x00b"}, {"a\\u001b(b", "a\\x1b(b"}, {"##[a]+", "##\\[a]+"}};
    for (size_t i = 0; i < TT_COUNT(names); i++) {
        findings_of(tt_test_profile(tt_test_format("%s@a.js 300|g@a.js 9", names[i][0])), "");
        const char *text = shell_output("trace-tool report $TMP/input");
        tt_assert_holds(text, tt_test_format("hot-function: %s has 300.0 ms", names[i][1]));
        tt_assert_holds(shell_output("%s", strstr(text, "  $ ") + 4), "300.0 ms in all");
    }
}
END_TEST

START_TEST(a_title_speaks_of_a_limit_only_if_that_left_rows_out)
{
    const char *path = "testdata/workers/2026-12-11.perfetto.gz";
    tt_assert_holds(shell_output("trace-tool report -q -n 0 %s", path),
                    "58 requests, 2 failed; alarms and crons are left out:\n");
    tt_assert_holds(shell_output("trace-tool report -q -n 52 %s", path),
                    "58 requests, 2 failed; the top 52:\n");
    tt_assert_holds(shell_output("trace-tool top -q -n 1 %s", path),
                    "; the top row (-n 0 shows all)\n");
    tt_assert_holds(shell_output("trace-tool requests -q -n 1 %s", path),
                    "The top route (-n 0 shows all)");
}
END_TEST

START_TEST(a_pattern_has_each_name_once)
{
    tt_assert_holds(
        findings_of(tt_test_profile("f@a.js;readFileSync@node:fs 100|g@a.js;readFileSync@node:fs "
                                    "100|g@a.js;statSync@node:fs 90"),
                    ""),
        "--focus '^readFileSync$|^statSync$' /");
}
END_TEST

TT_RUN_TESTS(a_file_alone_gets_a_report, the_split_adds_up_to_the_ranking,
             each_findings_command_runs_and_matches_something,
             says_what_was_checked_or_that_there_is_too_little,
             input_without_times_or_script_gets_an_answer, names_each_culprit_and_no_bystander,
             charges_packages_for_loading_and_for_their_callees,
             a_slow_start_names_the_users_own_function,
             a_slow_worker_keeps_its_former_code_for_programs, names_stay_text,
             requests_stand_under_their_callers, symbols_come_before_filters,
             a_caller_is_not_charged_with_the_time_under_others,
             a_findings_command_keeps_the_filters, a_share_is_of_the_threads_that_it_counts,
             a_subject_with_a_finding_was_checked, collection_without_pauses_has_no_longest_pause,
             the_first_click_in_a_window_is_not_the_first_click, a_query_is_no_part_of_a_file_name,
             no_name_is_a_command_to_github_actions,
             a_name_that_must_be_escaped_is_whole_and_can_be_matched,
             a_title_speaks_of_a_limit_only_if_that_left_rows_out, a_pattern_has_each_name_once)
