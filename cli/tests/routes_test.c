/* Each run has GET /users/1 in 10 ms, PUT /users/1 in 30, GET /users/2 in 50, GET /posts/a in 4 and
 * GET /posts/b in 6. */
#include "tests/shell.h"

#define RUNS " testdata/gate/routes "
#define ONE_RUN " testdata/gate/routes/2.json "
#define PATHS_ONLY " testdata/gate/routes-baseline-v1.json "
#define DIFF "trace-tool diff -q --by route --format csv"
#define ROW(name, script, ns)                                                            \
    "{'name':'" name "','script':'" script "','count':[1],'total':[" #ns "],'p50':[" #ns \
    "],'p95':[" #ns "],'p99':[" #ns "],'max':[" #ns "]}"

/* Writes the runs to $TMP/new, changed by a script for sed. */
static void write_new_runs(const char *script)
{
    shell_output("mkdir -p $TMP/new; for n in 1 2 3; do "
                 "sed '%s' testdata/gate/routes/$n.json >$TMP/new/$n; done",
                 script);
}

/* The name and the count of everything that a rule applies to. */
static const char *counts(const char *rule)
{
    tt_test_write("budget", tt_str_of(tt_test_format("rules: [{%s, max: {count: 0}}]", rule)));
    return shell_output("trace-tool check --format csv --budget $TMP/budget" RUNS
                        "| sed 1d | cut -d, -f3,9 | tr '\\n' ' '");
}

START_TEST(methods_of_a_route_have_their_own_rows)
{
    const char *command = "trace-tool requests --routes --format csv" ONE_RUN;
    tt_assert_holds(shell_output("%s", command),
                    "\n2,0,10000000,50000000,50000000,50000000,false,/users/:id,GET,,,,\n"
                    "1,0,30000000,30000000,30000000,30000000,false,/users/:id,PUT,,,,\n");
    tt_assert_holds(shell_output("%s --exact-routes", command), ",/users/2,GET,");
    tt_assert_holds(shell_output("%s --route-pattern /posts/:slug", command),
                    "\n2,0,4000000,6000000,6000000,6000000,false,/posts/:slug,GET,,,,\n");
    tt_assert_holds(shell("%s --route-pattern /post/:slug", command).err, "matches no path");
    tt_assert_holds(shell_failure(2, tt_test_format("%s --route-pattern posts", command)),
                    "starts with a slash");
}
END_TEST

static const char *routes_of_titles(const char *titles)
{
    return shell_output(
        "n=10; for title in %s; do n=$((n+1)); sed \"s,/posts/a,/posts/$title/edit,; "
        "s,Id\\\":\\\"00,Id\\\":\\\"$n,g\"" ONE_RUN
        "| tr -d '\\n'; echo; done | trace-tool requests --routes -",
        titles);
}

START_TEST(many_titles_get_a_suggestion_and_keep_their_names)
{
    const char *out = routes_of_titles("a b c d e f g h i j");
    tt_assert_holds(out, "To make one route of 10, use --route-pattern /posts/:name/edit\n");
    tt_assert_holds(out, " /posts/j/edit\n");
    tt_assert_lacks(routes_of_titles("a b c d e f g h i"), "--route-pattern");
}
END_TEST

START_TEST(a_rule_names_a_route_a_method_or_a_path)
{
    ck_assert_str_eq(counts("request: '/users/:id'"), "/users/:id,3 ");
    ck_assert_str_eq(counts("request: 'GET /users/:id'"), "GET /users/:id,2 ");
    ck_assert_str_eq(counts("request: /users/1"), "/users/1,2 ");
    ck_assert_str_eq(counts("request: /posts/a"), "/posts/a,1 ");
    ck_assert_str_eq(counts("request: /users/1, route_pattern: '/*'"), "/users/1,2 ");
    tt_assert_holds(shell_check(1, "rules: [{request: 'PUT /user/:id', max: {count: 9}}]", RUNS),
                    "did you mean 'PUT /users/:id'?");
}
END_TEST

START_TEST(a_regex_applies_to_paths_unless_it_asks_for_more)
{
    ck_assert_str_eq(counts("request: /users/"), "/users/1,2 /users/2,1 ");
    ck_assert_str_eq(counts("request: '/^(?!.posts)/'"), "/users/1,2 /users/2,1 ");
    ck_assert_str_eq(counts("request: /users/, per: route"), "/users/:id,3 ");
    ck_assert_str_eq(counts("request: '/:id|a$/'"), "/users/:id,3 /posts/a,1 ");
    ck_assert_str_eq(counts("request: '/^PUT /'"), "PUT /users/:id,1 ");
    shell_check(2, "rules: [{slice: GET, per: route, max: {count: 9}}]", RUNS);
}
END_TEST

START_TEST(a_budget_has_route_patterns)
{
    const char *rules = "rules: [{request: '/posts/:slug', max: {count: 2}}]\n";
    shell_check(1, rules, RUNS);
    shell_check(0, tt_test_format("%sroute_pattern: /posts/:slug", rules), RUNS);
    tt_assert_holds(shell_check(2, tt_test_format("%sroute_pattern: [/a, b]", rules), RUNS),
                    "budget:2:21: route_pattern: 'b': a pattern starts with a slash");
    shell_check(1, "exact_routes: true\nrules: [{request: '/users/:id', max: {count: 9}}]", RUNS);
}
END_TEST

START_TEST(runs_with_other_ids_are_compared_by_route)
{
    write_new_runs("s,/users/,&7,; s,\"1130,\"1190,; s,\"11299,\"11899,");
    const char *out = shell_output(DIFF RUNS "$TMP/new");
    tt_assert_holds(out, "\n/users/:id,,,30000000,90000000,60000000,");
    tt_assert_holds(out, ",slower,PUT,\n");
    shell_output("trace-tool check --summarize" RUNS "-o $TMP/base");
    ck_assert_str_eq(shell_output(DIFF " $TMP/base $TMP/new"), out);
    shell_check(1, "rules: [{request: /.*/, max_growth: {max: 10%}}]",
                "--baseline $TMP/base $TMP/new");
    shell_check(0, "rules: [{request: /.*/, per: path, max_growth: {max: 10%}}]",
                "--baseline $TMP/base $TMP/new");
}
END_TEST

START_TEST(a_route_is_compared_whole_if_one_side_has_no_methods)
{
    write_new_runs("s,http.request.method,other,");
    const char *out = shell_output(DIFF " --measure count" RUNS "$TMP/new");
    tt_assert_holds(out, "\n/users/:id,,,3,3,0,0,0,same,,\n");
    tt_assert_lacks(out, "GET");
}
END_TEST

START_TEST(a_baseline_of_paths_keeps_its_meaning)
{
    const char *paths = "name,url,line,base,new,delta,low,high,verdict,method,worker\n"
                        "/posts/a,,,1,1,0,0,0,same,,\n/posts/b,,,1,1,0,0,0,same,,\n"
                        "/users/1,,,2,2,0,0,0,same,,\n/users/2,,,1,1,0,0,0,same,,\n";
    ck_assert_str_eq(shell_output(DIFF " --measure count" PATHS_ONLY RUNS), paths);
    ck_assert_str_eq(shell_output(DIFF " --measure count --exact-routes" RUNS PATHS_ONLY), paths);
    ck_assert_str_eq(shell_output("trace-tool check --summarize" PATHS_ONLY),
                     shell_output("cat" PATHS_ONLY));
    shell_failure(2, DIFF " --route-pattern /posts/:slug" PATHS_ONLY RUNS);

    const char *budget = "route_pattern: /posts/:slug\n"
                         "rules: [{request: /users/1, max_growth: {max: 10%, count: 0}},"
                         "{request: '/users|posts.[ab]/', max_growth: {count: 0}}]";
    shell_check(0, budget, "--baseline" PATHS_ONLY RUNS);
    tt_assert_holds(shell_check(2, "rules: [{request: '/users/:id', max_growth: {count: 0}}]",
                                "--baseline" PATHS_ONLY RUNS),
                    "write it again");
    write_new_runs("s,\"1130,\"1190,; s,\"11299,\"11899,");
    shell_check(1, budget, "--baseline" PATHS_ONLY "$TMP/new");
}
END_TEST

/* A baseline of one run in which /bg runs for 1 ns before its response. */
static void write_cpu_baseline(const char *name, const char *lists)
{
    tt_test_write(
        name,
        tt_test_json(tt_test_format(
            "{'format':'trace-tool baseline','version':1,'damage':{},'runs':[{'name':'r','files':1,"
            "'empty':false,'cpu_throttling':1}],'views':[{'options':'--metric \\u0027cpu\\u0027',"
            "'unit':'ns','trace':[{'total':[9],'long_tasks':[0],'gc':[0],'gc_pause':[0]}],"
            "'function':[],'slice':[],'caller':[],'request':[" ROW("/bg", "", 1) "]%s}]}",
            lists)));
}

#define WITH_WORK_AFTER_AND_AN_RPC                                                        \
    ",'request_with_cpu_after':[" ROW("/bg", "", 60) "],'route':[" ROW(                   \
        "/bg", "", 60) "],"                                                               \
                       "'route_by_method':[" ROW("/bg", "", 60) "],'worker_event':[" ROW( \
                           "db.bg()", "rpc", 99) "]"

START_TEST(cpu_after_counts_unless_the_baseline_has_none)
{
    const char *growth = "rules: [{request: /bg, max_growth: {max: 0}, single_run: true}]";
    write_cpu_baseline("old", "");
    write_cpu_baseline("new", WITH_WORK_AFTER_AND_AN_RPC);
    shell_check(1, "rules: [{request: /bg, max: {max: 59ns}}]", "--metric cpu $TMP/new");
    shell_check(0, growth, "--metric cpu --baseline $TMP/old $TMP/new");
    tt_assert_lacks(shell_output(DIFF " --metric cpu $TMP/old $TMP/new"), "db.bg()");
    tt_assert_holds(shell_output(DIFF " --metric cpu $TMP/new $TMP/new"), "\ndb.bg(),rpc,,99,99,");
}
END_TEST

START_TEST(a_rule_applies_to_an_rpc_only_if_it_asks)
{
    static const struct {
        const char *name;
        bool applies;
    } cases[] = {{"/.*/", false},
                 {"/bg/", false},
                 {"db.bg()", true},
                 {"/^db/", true},
                 {"/^rpc |^.bg/", true}};
    write_cpu_baseline("new", WITH_WORK_AFTER_AND_AN_RPC);
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        const char *out =
            shell_check(cases[i].applies,
                        tt_test_format("rules: [{request: '%s', max: {max: 60ns}}]", cases[i].name),
                        "-n 0 --metric cpu $TMP/new");
        tt_assert_holds(out, cases[i].applies ? "99 ns" : "60 ns");
    }
}
END_TEST

START_TEST(template_has_a_rule_for_each_route)
{
    const char *budget = shell_output("trace-tool check --init --route-pattern /posts/:slug" RUNS);
    tt_assert_holds(budget, "route_pattern:\n  - \"/posts/:slug\"\n");
    tt_assert_holds(budget, "- request: \"PUT /users/:id\"\n    max:\n      p95: 46.00 ms");
    tt_assert_holds(shell_check(0, budget, "-n 0" RUNS), "GET /posts/:slug");
}
END_TEST

START_TEST(a_suggested_pattern_is_quoted_for_a_shell)
{
    tt_assert_holds(routes_of_titles("$(for n in a b c d e f g h i j; do echo \"x;y/$n\"; done)"),
                    "--route-pattern '/posts/x;y/:name/edit'\n");
}
END_TEST

TT_RUN_TESTS(methods_of_a_route_have_their_own_rows,
             many_titles_get_a_suggestion_and_keep_their_names,
             a_rule_names_a_route_a_method_or_a_path,
             a_regex_applies_to_paths_unless_it_asks_for_more, a_budget_has_route_patterns,
             runs_with_other_ids_are_compared_by_route,
             a_route_is_compared_whole_if_one_side_has_no_methods,
             a_baseline_of_paths_keeps_its_meaning, cpu_after_counts_unless_the_baseline_has_none,
             a_rule_applies_to_an_rpc_only_if_it_asks, template_has_a_rule_for_each_route,
             a_suggested_pattern_is_quoted_for_a_shell)
