/* What a reviewer or a CI service reads of `diff` and `check`. */
#include "tests/shell.h"

#define BASE " testdata/gate/base "
#define SLOWER " testdata/gate/slower "
#define SIDES " $TMP/base $TMP/new"
#define CHECK "trace-tool check --budget $TMP/budget "

/* Writes four runs of these folded stacks, with the counts times 1,000 to 1,003. */
static void write_side(const char *side, const char *stacks)
{
    tt_test_write("stacks", tt_str_of(stacks));
    shell_output("mkdir -p $TMP/%s; for i in 0 1 2 3; do "
                 "awk -v i=$i '{ $NF *= 1000 + i; print }' $TMP/stacks >$TMP/%s/$i.folded; done",
                 side, side);
}

static const char *verdict(const char *base, const char *new)
{
    write_side("base", base);
    write_side("new", new);
    return shell_output("trace-tool diff -q" SIDES " | sed -n 1p");
}

START_TEST(the_first_line_is_the_verdict)
{
    ck_assert_str_eq(verdict("a 10\nb 990\n", "a 10\nb 990\n"),
                     "No change: no function was found to be slower or faster.\n");
    ck_assert_str_eq(verdict("a 20\nb 10\nc 970\n", "a 30\nb 15\nc 970\n"),
                     "Slower: the self samples of a grew by 50.0%, and 1 more function is "
                     "slower.\n");
    ck_assert_str_eq(verdict("a 100\n", "a 50\n"),
                     "Faster: the self samples of a fell by 50.0%, and the overall total fell by "
                     "50.0%.\n");
    ck_assert_str_eq(verdict("a 60\nb 40\n", "a 45\nb 55\n"),
                     "Mixed: the self samples of b grew by 37.5%, and 1 function is faster.\n");
}
END_TEST

START_TEST(people_see_what_changed_and_programs_see_every_row)
{
    const char *out = shell_output("trace-tool diff" BASE SLOWER);
    tt_assert_lacks(out, "parseOrders");
    tt_assert_holds(out, "\nNot shown: ");
    out = shell_output("trace-tool diff -n 0" BASE SLOWER);
    tt_assert_holds(out, "parseOrders");
    tt_assert_lacks(out, "Not shown");
    tt_assert_holds(shell_output("trace-tool diff --format csv" BASE SLOWER),
                    "\nparseOrders,file:///srv/shop/bench.js,4,");

    shell_write_rules(
        "{function: computeTax, max: {self: 9s}}, {function: main, max: {total: 9s}}");
    tt_assert_holds(shell_output(CHECK BASE), "\nNot shown: 2 passed (-n 0 shows all).\n");
    tt_assert_holds(shell_output(CHECK "-n 0" BASE), "computeTax");
    ck_assert_str_eq(shell_output(CHECK "-n 1 --format csv" BASE "| grep -c ,pass,"), "2\n");
}
END_TEST

static const char *node(int id, const char *name, const char *url, const char *children)
{
    return tt_test_format(
        "{'id':%d,'callFrame':{'functionName':'%s','url':'%s','lineNumber':6},'children':[%s]}", id,
        name, url, children);
}

/* Writes four CPU profiles in which the nodes 2 and 3 run for about these times, the longer first.
 */
static void write_profiles(const char *side, const char *nodes, int first_ms, int second_ms)
{
    shell_output("mkdir -p $TMP/%s", side);
    for (int run = 0; run < 4; run++)
        tt_test_write(tt_test_format("%s/%d", side, run),
                      tt_test_json(tt_test_format(
                          "{'nodes':[%s],'startTime':0,'endTime':%d,'samples':[2,3],"
                          "'timeDeltas':[0,%d]}",
                          nodes, (first_ms + second_ms) * 1000 + run, first_ms * 1000 + run)));
}

static const char *location(const char *url, const char *other_url)
{
    const char *nodes = tt_test_format("%s,%s,%s", node(1, "(root)", "", "2,3"),
                                       node(2, "f", url, ""), node(3, "g", other_url, ""));
    write_profiles("base", nodes, 100, 90);
    write_profiles("new", nodes, 300, 90);
    return shell_output("trace-tool diff -q" SIDES " | awk '/^slower/ { printf \"%%s\", $NF }'");
}

START_TEST(locations_are_relative_to_the_project)
{
    ck_assert_str_eq(location("/ci/app/src/a.js", "/ci/app/lib/b.js"), "src/a.js:7");
    ck_assert_str_eq(location("/ci/app/src/a.js", "/ci/app/node_modules/b/b.js"), "src/a.js:7");
    ck_assert_str_eq(location("/ci/node_modules/.pnpm/a@1/node_modules/a/a.js", "/ci/b.js"),
                     "node_modules/a/a.js:7");
    ck_assert_str_eq(location("http://localhost:5173/src/a.js?t=1", "b.js"), "src/a.js:7");
    ck_assert_str_eq(location("https://example.com/a.js", "b.js"), "example.com/a.js:7");
}
END_TEST

START_TEST(anonymous_callers_get_names)
{
    const char *nodes = tt_test_format(
        "%s,%s,%s,%s,%s,%s,%s,%s", node(1, "(root)", "", "4,7"), node(4, "cart", "/cart.js", "5"),
        node(5, "map", "/lodash.js", "6"), node(6, "", "/cart.js", "2"),
        node(2, "tax", "/tax.js", ""), node(7, "route", "/router.js", "8"),
        node(8, "", "/server.js", "3"), node(3, "tax", "/tax.js", ""));
    write_profiles("base", nodes, 20, 10);
    write_profiles("new", nodes, 50, 20);
    const char *callers = "grep -o '\"caller\": *\"[^\"]*' | cut -d'\"' -f4";
    ck_assert_str_eq(shell_output("trace-tool diff -q --format json" SIDES " | %s", callers),
                     "(anonymous) under cart\n(anonymous) in server.js\n");

    /* As in a baseline file of the first release, against which both would seem new. */
    shell_output("trace-tool check -q --summarize $TMP/base | sed -E '/\\(anonymous\\) (in|under)/"
                 "s/\"tax\"/\"other\"/' >$TMP/old");
    const char *out = shell_output("trace-tool diff -q $TMP/old $TMP/new");
    tt_assert_holds(out, "30.00 ms  70.00 ms  +40.00 ms  tax       (anonymous)\n");
    tt_assert_lacks(out, "under cart");
}
END_TEST

START_TEST(a_small_anonymous_function_that_is_new_is_no_finding)
{
    const char *before = tt_test_format("%s,%s,%s", node(1, "(root)", "", "2,3"),
                                        node(2, "f", "/a.js", ""), node(3, "f", "/a.js", ""));
    const char *after = tt_test_format("%s,%s,%s", node(1, "(root)", "", "2,3"),
                                       node(2, "f", "/a.js", ""), node(3, "", "/b.js", ""));
    write_profiles("base", before, 900, 1);
    write_profiles("new", after, 900, 1);
    tt_assert_holds(shell_output("trace-tool diff -q" SIDES), "No change: ");
}
END_TEST

static const char *span(int id, int start_ms, int ms, int status)
{
    return tt_test_format(
        "{'traceId':'%032d','spanId':'%016d','name':'GET','kind':2,'startTimeUnixNano':'%d000000',"
        "'endTimeUnixNano':'%d000000','attributes':[{'key':'url.path','value':{'stringValue':'/'}},"
        "{'key':'http.request.method','value':{'stringValue':'GET'}},"
        "{'key':'http.response.status_code','value':{'intValue':%d}}]}",
        id, id, start_ms, start_ms + ms, status);
}

/* Twenty requests of 1 to 20 ms over two seconds. The last gets a 503 and the first a 404. */
static void write_recording(const char *name, const char *commit)
{
    const char *spans = span(1, 1000, 1, 404);
    for (int id = 2; id < 20; id++)
        spans = tt_test_format("%s,%s", spans, span(id, 1000 + 50 * id, id, 200));
    shell_output("mkdir $TMP/%s", name);
    tt_test_write(
        tt_test_format("%s/spans", name),
        tt_test_json(tt_test_format("{'resourceSpans':[{'scopeSpans':[{'spans':[%s,%s]}]}]}", spans,
                                    span(20, 2980, 20, 503))));
    tt_test_write(
        tt_test_format("%s/recording.json", name),
        tt_test_json(tt_test_format(
            "{'version':1,'files':[{'path':'spans','type':'trace'}],'command':['node','a b.js'],"
            "'load':'./"
            "load.sh','versions':[{'name':'node','version':'20.1.0'}],'machine':{'os':'Linux','"
            "processors':2},"
            "'processes':[{'role':'program','peak_memory':3145728}],'git':{'commit':'%s'}}",
            commit)));
}

START_TEST(the_benchmark_summary_survives_a_baseline_file)
{
    static const char *const lines[] = {
        "| requests | 20 | 20 |",
        "| latency p50 | 10.00 ms | 10.00 ms |",
        "| latency p95 | 19.00 ms | 19.00 ms |",
        "| latency p99 | 20.00 ms | 20.00 ms |",
        "| throughput | 10.0/s | 10.0/s |",
        "| errors | 1 | 1 |",
        "| 4xx responses | 1 | 1 |",
        "| peak memory | 3.0 MiB | 3.0 MiB |",
        "- **baseline:** 1 run of commit aaa111",
        "- **candidate:** 1 run of commit bbb222",
        "- **workload:** node 'a b.js', with the load ./load.sh\n",
        "- **runtime:** node 20.1.0\n",
        "- **machine:** Linux, 2 processors\n",
    };
    write_recording("base", "aaa111");
    write_recording("new", "bbb222");
    const char *out = shell_output("trace-tool diff -q --format markdown" SIDES);
    for (size_t i = 0; i < TT_COUNT(lines); i++)
        tt_assert_holds(out, lines[i]);
    shell_output("trace-tool check -q --summarize $TMP/base -o $TMP/baseline");
    ck_assert_str_eq(shell_output("trace-tool diff -q --format markdown $TMP/baseline $TMP/new"),
                     out);
    shell_failure(
        3, "sed 's/\"errors\": 1/\"errors\": -1/' $TMP/baseline | trace-tool diff - $TMP/new");
}
END_TEST

START_TEST(github_gets_the_worst_ten)
{
    shell_output("for i in $(seq 13); do echo f$i ${i}0; done >$TMP/run");
    shell_write_rules(
        "{function: f1, max: {self: 1}, level: warn}, {function: /f/, max: {self: 10}}");
    struct shell_result result = shell(CHECK "--format github $TMP/run");
    ck_assert_int_eq(result.status, 1);
    tt_test_write("out", tt_str_of(result.out));
    ck_assert_str_eq(shell_output("sed 's/^::error.*title=\\([^ ]*\\).*/\\1/' $TMP/out | xargs"),
                     "f13 f12 f11 f10 f9 f8 f7 f6 f5 f4 "
                     "12 of 13 checks failed; not shown: 2 more errors, 1 more warning\n");
}
END_TEST

START_TEST(no_name_is_a_command_to_github)
{
    write_side("base", "main;##[error]a 10\n");
    write_side("new", "main;##[error]b 10\n");
    shell_write_rules("{function: /b/, max: {self: 1}, level: warn}, "
                      "{function: /./, max_growth: {self: 10%}}");
    struct shell_result result = shell(CHECK "--format github --baseline" SIDES);
    tt_assert_holds(result.out, "##\\[error]b");
    tt_assert_holds(result.err, "##\\[error]b");
    tt_assert_lacks(result.out, "##[");
    tt_assert_lacks(result.err, "##[");
}
END_TEST

START_TEST(no_line_begins_with_text_from_a_trace)
{
    static const char *const commands[] = {
        "trace-tool diff -n 0" SIDES,
        "trace-tool diff --format markdown" SIDES,
        "trace-tool diff --format csv" SIDES,
        "trace-tool diff --format yaml" SIDES,
        CHECK "--baseline" SIDES,
        CHECK "--format markdown --baseline" SIDES,
        CHECK "--format junit --baseline" SIDES,
        CHECK "--format github --baseline" SIDES,
    };
    write_side("base", "::stop::a;::stop::b 10\n");
    write_side("new", "::stop::a;::stop::b 30\n");
    shell_write_rules("{function: /b/, max_growth: {self: 10%}}");
    for (size_t i = 0; i < TT_COUNT(commands); i++) {
        const char *out = shell_output("%s 2>&1 | sed 's/^ *//'", commands[i]);
        tt_assert_holds(out, "::stop::b");
        tt_assert_lacks(tt_test_format("\n%s", out), "\n::stop");
    }
    shell_output("trace-tool check -q --summarize $TMP/base | "
                 "sed 's/\"unit\": \"/&\\\\n::stop::/' >$TMP/baseline");
    tt_assert_holds(shell_failure(2, "trace-tool diff $TMP/baseline $TMP/new"), "\\n::stop::");
}
END_TEST

START_TEST(a_verdict_says_what_a_row_is_and_what_it_grew_to)
{
    write_side("base", "a 100\n");
    write_side("new", "a 100\nb 50\n");
    tt_assert_holds(shell_output("trace-tool diff -q --by kind $TMP/base $TMP/base"),
                    "No change: no kind was found");
    shell_write_rules("{function: /./, max_growth: {self: 10%}}");
    tt_assert_holds(shell(CHECK "--baseline" SIDES).out,
                    "of b grew from nothing to 50075 against a limit of 10.0%");
}
END_TEST

TT_RUN_TESTS(the_first_line_is_the_verdict, people_see_what_changed_and_programs_see_every_row,
             locations_are_relative_to_the_project, anonymous_callers_get_names,
             a_small_anonymous_function_that_is_new_is_no_finding,
             the_benchmark_summary_survives_a_baseline_file, github_gets_the_worst_ten,
             no_name_is_a_command_to_github, no_line_begins_with_text_from_a_trace,
             a_verdict_says_what_a_row_is_and_what_it_grew_to)
