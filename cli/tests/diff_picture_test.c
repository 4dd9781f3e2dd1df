/* `flamegraph --diff`. matching_test.c has how it matches functions. */
#include "tests/shell.h"

#define RED "#f4604f"
#define PALE_RED "#f8b4a8"
#define CALLER "#fae0d8"
#define BLUE "#569cf2"
#define GREW "#f8cfc6"
#define VIOLET "#d8cdeb"
#define SAME "#cfd2d0"
#define GREY "#e8e8e6"

#define SIDES " $TMP/base $TMP/new"

/* Folded stacks, with a comma after each. The weights differ by up to 0.1% from run to run. */
static void write_runs(const char *side, int runs, const char *stacks)
{
    shell_output("mkdir -p $TMP/%s; cd $TMP/%s; for run in $(seq %d); do\n"
                 "    printf '%s' | tr , '\\n' |\n"
                 "        awk -v run=$run '{print $1, $2 * (1000 + run %% 3 - 1)}' >$run\n"
                 "done",
                 side, side, runs, stacks);
}

static const char *picture(const char *arguments)
{
    return shell_output("trace-tool flamegraph -q --width 20000 %s", arguments);
}

/* The fill and the label of each frame with this name, from left to right. */
static const char *frames(const char *svg, const char *name)
{
    const char *title = tt_test_format("><title>%s\n", name), *found = "";
    for (const char *at = svg; (at = strstr(at, title)); at++) {
        const char *fill = strstr(at, "fill=\"") + strlen("fill=\"");
        const char *label = strchr(strchr(fill, '>') + 1, '>') + 1;
        found = tt_test_format("%s%s%.7s %.*s", found, *found ? ", " : "", fill,
                               (int)strcspn(label, "<\n"), label);
    }
    return found;
}

START_TEST(one_run_a_side_shows_differences_but_no_verdict)
{
    tt_test_write("a", tt_test_json("[{'ph':'X','name':'f','ts':0,'dur':4},"
                                    "{'ph':'X','name':'g','ts':1,'dur':2}]"));
    tt_test_write("b", tt_test_json("[{'ph':'X','name':'f','ts':0,'dur':5}]"));
    const char *svg = picture("--diff $TMP/a $TMP/b");
    tt_assert_holds(svg, "f\ntotal 4.000 us to 5.000 us (+25.0%)");
    tt_assert_holds(svg, "g\ntotal 2.000 us to 0 ns (vanished)");
    tt_assert_holds(svg, ">No verdict: noise cannot be judged from one run");
    tt_assert_holds(svg, ">f: self 2.000 us to 5.000 us (+150.0%)</text>");
    tt_assert_holds(svg, "data-whole=\"7000\"");
    ck_assert_str_eq(frames(svg, "f"), GREW " f +150.0%?");
    ck_assert_str_eq(frames(svg, "g"), VIOLET " g");
    ck_assert_str_eq(picture("--title T --diff $TMP/a - <$TMP/b"),
                     picture("--title T --diff $TMP/a $TMP/b"));
}
END_TEST

START_TEST(the_verdicts_and_figures_are_those_of_diff)
{
    write_runs("base", 6, "main;tax 200,main;sort 500,main;parse 300,");
    write_runs("new", 6, "main;tax 300,main;sort 500,main;parse 270,");
    const char *svg = picture("--diff" SIDES);
    ck_assert_str_eq(frames(svg, "tax"), RED " tax +50.0%");
    ck_assert_str_eq(frames(svg, "parse"), BLUE " parse -10.0%");
    ck_assert_str_eq(frames(svg, "sort"), SAME " sort");
    ck_assert_str_eq(frames(svg, "main"), CALLER " main");
    ck_assert_str_eq(frames(svg, "all"), RED " all +7.0%");
    tt_assert_holds(svg, ">tax is slower: self 200000 to 300000 samples (+50.0%; interval +");
    tt_assert_holds(svg, ">new against base</text>");
    tt_assert_lacks(svg, tt_test_directory());

    ck_assert_str_eq(frames(picture("--min-change 20 --diff" SIDES), "parse"), SAME " parse");
    ck_assert_str_eq(frames(picture("--measure total --diff" SIDES), "main"), RED " main +7.0%");
    ck_assert_str_eq(frames(picture("--shares --diff" SIDES), "sort"), BLUE " sort -6.5%");
}
END_TEST

START_TEST(the_subtitle_is_the_sentence_of_diff)
{
    static const char *const options[] = {"", "--paired", "--measure total", "--shares"};
    for (size_t i = 0; i < TT_COUNT(options); i++) {
        const char *sides = "testdata/gate/base testdata/gate/slower";
        const char *sentence =
            shell_output("trace-tool diff -q %s %s | head -1 | tr '\\n' '<'", options[i], sides);
        tt_assert_holds(sentence, "computeTax");
        tt_assert_holds(picture(tt_test_format("%s --diff %s", options[i], sides)), sentence);
    }
}
END_TEST

START_TEST(three_runs_against_six_of_the_same_code_show_nothing)
{
    write_runs("base", 3, "main;tax 200,main;sort 800,");
    write_runs("new", 6, "main;tax 200,main;sort 800,");
    const char *svg = picture("--diff" SIDES);
    tt_assert_holds(svg, "all\nmean total 1000000 to 1000000 samples (0.0%)");
    tt_assert_holds(svg, ">6 new runs against 3 base runs.");
    ck_assert_str_eq(frames(svg, "tax"), SAME " tax");
    tt_assert_lacks(svg, "data-note=\"");
}
END_TEST

START_TEST(only_the_frames_in_which_a_function_grew_are_coloured)
{
    write_runs("base", 6, "a;f 2000,b;f 2000,c;f 10,c;rest 5790,tiny 1,little 200,");
    write_runs("new", 6, "a;f 3000,b;f 2020,c;f 40,c;rest 5790,tiny 40,little 230,");
    const char *svg = picture("--diff" SIDES);
    ck_assert_str_eq(frames(svg, "f"), RED " f +26.2%, " GREY " f, " PALE_RED " +26.2%");
    ck_assert_str_eq(frames(svg, "little"), PALE_RED " little +15.0%");
    ck_assert_str_eq(frames(svg, "tiny"), GREY " tiny");
    ck_assert_str_eq(frames(svg, "b"), GREY " b");
}
END_TEST

START_TEST(a_recursive_function_is_coloured_as_one_call)
{
    write_runs("base", 6, "f;f;f 10,f;f;f;g 90,");
    write_runs("new", 6, "f;f;f 20,f;f;f;g 90,");
    ck_assert_str_eq(frames(picture("--diff" SIDES), "f"),
                     RED " f self +100.0%, " RED " f self +100.0%, " RED " f self +100.0%");
    ck_assert_str_eq(frames(picture("--fold-recursion --diff" SIDES), "f"), RED " f self +100.0%");
}
END_TEST

START_TEST(a_wild_run_does_not_hide_a_change)
{
    write_runs("base", 8, "tax 200,sort 800,");
    write_runs("base", 1, "tax 2000,sort 8000,");
    write_runs("new", 8, "tax 300,sort 800,");
    const char *svg = picture("--diff" SIDES);
    ck_assert_str_eq(frames(svg, "tax"), RED " tax +49.9%");
    ck_assert_str_eq(frames(svg, "sort"), SAME " sort");
}
END_TEST

START_TEST(small_functions_show_the_change_of_their_sum)
{
    write_runs("base", 6, "big 970,a 5,b 5,c 5,d 5,");
    write_runs("new", 6, "big 970,a 9,b 9,c 9,d 4,");
    const char *svg = picture("--diff" SIDES);
    ck_assert_str_eq(frames(svg, "a"), PALE_RED " a");
    ck_assert_str_eq(frames(svg, "d"), GREY " d");
    tt_assert_holds(svg, "\n(4 small functions), slower: self 20000 to 31000 samples (+55.0%;");
}
END_TEST

START_TEST(only_a_vanished_stack_that_matters_takes_room)
{
    write_runs("base", 3, "main;work 899,main;old;leaf 100,main;rare 1,");
    write_runs("new", 6, "main;work 899,");
    const char *svg = picture("--minwidth 0 --diff" SIDES);
    ck_assert_str_eq(frames(svg, "leaf"), VIOLET " leaf");
    ck_assert_str_eq(frames(svg, "rare"), "");
    tt_assert_holds(svg, "data-whole=\"5994000\"");
}
END_TEST

START_TEST(vs_divides_the_runs)
{
    write_runs("base", 3, "f 10,");
    write_runs("new", 3, "f 20,");
    const char *svg = picture("--title T --diff" SIDES);
    ck_assert_str_eq(picture("--title T --diff $TMP/base/* --vs $TMP/new/*"), svg);
    ck_assert_str_eq(picture("--title T $TMP/base/* --vs $TMP/new"), svg);
    tt_assert_holds(shell_failure(2, "trace-tool flamegraph --diff $TMP/base/* $TMP/new/*"),
                    "which of the other 5 runs are new; use `--diff BASE... --vs NEW...`");
    shell_failure(2, "cd $TMP; for side in base new; do n=0; for run in $side/*; do n=$((n + 1)); "
                     "cp $run $side-$n; done; done; trace-tool flamegraph --diff base-* new-*");
    ck_assert_str_eq(picture("--title T --diff $TMP/base $TMP/new/*"), svg);
    ck_assert_str_eq(picture("--title T --diff $TMP/base $TMP/new-*"), svg);
}
END_TEST

START_TEST(the_files_of_one_run_need_no_vs)
{
    tt_assert_holds(picture("--diff testdata/workerd.perfetto testdata/workerd.perfetto "
                            "testdata/workerd-sleep.cpuprofile"),
                    ">1 new run against 1 base run.");
}
END_TEST

START_TEST(a_baseline_file_can_be_the_base)
{
    write_runs("base", 6, "a;tax 100,b;tax 100,sort 800,");
    write_runs("new", 6, "a;tax 150,b;tax 150,sort 800,");
    shell_output("trace-tool check -q --summarize $TMP/base -o $TMP/baseline");
    const char *svg = picture("--diff $TMP/baseline $TMP/new");
    ck_assert_str_eq(frames(svg, "tax"), RED " tax +50.0%, " RED " tax +50.0%");
    tt_assert_holds(svg, "tax\nmean total 150000 samples\n");
    tt_assert_holds(shell_failure(2, "trace-tool flamegraph --diff $TMP/new $TMP/baseline"),
                    "a baseline file has no stacks");
}
END_TEST

START_TEST(a_baseline_file_of_an_older_release_can_be_the_base_too)
{
    const char *svg = picture("--diff testdata/gate/baseline-v1.json testdata/gate/slower");
    tt_assert_holds(frames(svg, "computeTax"), RED " computeTax +");
    tt_assert_holds(svg, ">6 new runs against 6 base runs.");
}
END_TEST

START_TEST(a_script_outside_the_project_shows_no_directory)
{
    const char *start =
        "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2]},"
        "{'id':2,'callFrame':{'functionName':'f','url':'C:\\\\Users\\\\ann\\\\a.js'}}],"
        "'startTime':0,'samples':[2],'timeDeltas':[0],'endTime':";
    tt_test_write("a", tt_test_json(tt_test_format("%s10}", start)));
    tt_test_write("b", tt_test_json(tt_test_format("%s20}", start)));
    const char *svg = picture("--diff $TMP/a $TMP/b");
    tt_assert_holds(svg, "(+100.0%), in a.js");
    tt_assert_lacks(svg, "Users");
}
END_TEST

static void write_threads(const char *name, const char *first, int pid)
{
    const char *names[] = {first, "pool-1", "pool-2"}, *events = "";
    for (int tid = 0; tid < 3; tid++)
        events = tt_test_format(
            "%s%c{'ph':'M','name':'thread_name','pid':%d,'tid':%d,'args':{'name':'%s'}},"
            "{'ph':'X','name':'f','pid':%d,'tid':%d,'ts':0,'dur':10}",
            events, tid ? ',' : '[', pid, tid + 1, names[tid], pid, tid + 1);
    tt_test_write(name, tt_test_json(tt_test_format("%s]", events)));
}

START_TEST(threads_are_roots_only_if_both_sides_have_the_same_kinds)
{
    write_threads("a", "old.js", 1);
    write_threads("b", "old.js", 2);
    write_threads("c", "new.js", 3);
    const char *svg = picture("--diff $TMP/a $TMP/b");
    tt_assert_holds(svg, "<title>pool\ntotal 20.00 us to 20.00 us");
    tt_assert_holds(svg, "<title>old.js\ntotal 10.00 us to 10.00 us");
    svg = picture("--diff $TMP/a $TMP/c");
    tt_assert_holds(svg, "<title>f\ntotal 30.00 us to 30.00 us");
    tt_assert_lacks(svg, "<title>pool");
}
END_TEST

/* Runs of one request, which takes about `ms`. */
static void write_requests(const char *side, int ms)
{
    shell_output("mkdir $TMP/%s", side);
    for (int run = 0; run < 5; run++)
        tt_test_write(
            tt_test_format("%s/%d", side, run),
            tt_test_json(tt_test_format(
                "{'resourceSpans':[{'scopeSpans':[{'spans':["
                "{'traceId':'01','spanId':'01','name':'GET','kind':2,'startTimeUnixNano':'1000',"
                "'endTimeUnixNano':'%d','attributes':[{'key':'http.route','value':{'stringValue':'/"
                "cart'}},"
                "{'key':'http.request.method','value':{'stringValue':'GET'}}]}]}]}]}",
                ms * 1000000 + (run - 2) * 1000 + 1000)));
}

START_TEST(a_route_has_the_verdict_on_its_latency)
{
    write_requests("base", 20);
    write_requests("new", 30);
    tt_assert_holds(picture("--by route --diff" SIDES),
                    ">Slower: the p99 of GET /cart grew by 50.0%");
    ck_assert_str_eq(frames(picture("--by route --diff" SIDES), "/cart"), RED " /cart p99 +50.0%");
    tt_assert_holds(picture("--by route --measure p50 --diff" SIDES),
                    ">GET /cart is slower: p50 20.00 ms to 30.00 ms (+50.0%;");
}
END_TEST

START_TEST(what_cannot_be_drawn_is_a_usage_error)
{
    static const char *const cases[][2] = {
        {"--diff testdata/fuzz/heapprofile/two-functions.heapprofile "
         "testdata/node-server.cpuprofile",
         "they cannot be compared"},
        {"--paired --diff" SIDES, "the base has 2 and the new side has 3"},
        {"--diff --paired" SIDES, "directly after --diff"},
        {"--diff $TMP/base", "needs runs to compare"},
        {"--diff" SIDES " --vs", "needs runs to compare"},
        {"--vs $TMP/new", "needs runs to compare"},
        {"--paired $TMP/new", "need --diff"},
        {"--reverse --diff" SIDES, "--reverse"},
        {"--per-thread --diff" SIDES, "--per-thread"},
        {"--measure p99 --diff" SIDES, "need --by route"},
        {"-o $TMP/base/1 --diff" SIDES, "-o will not overwrite it"},
    };
    write_runs("base", 2, "f 1,");
    write_runs("new", 3, "f 1,");
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        tt_assert_holds(shell_failure(2, tt_test_format("trace-tool flamegraph %s", cases[i][0])),
                        cases[i][1]);
}
END_TEST

TT_RUN_TESTS(a_baseline_file_of_an_older_release_can_be_the_base_too,
             a_script_outside_the_project_shows_no_directory,
             one_run_a_side_shows_differences_but_no_verdict,
             the_verdicts_and_figures_are_those_of_diff, the_subtitle_is_the_sentence_of_diff,
             three_runs_against_six_of_the_same_code_show_nothing,
             only_the_frames_in_which_a_function_grew_are_coloured,
             a_recursive_function_is_coloured_as_one_call, a_wild_run_does_not_hide_a_change,
             small_functions_show_the_change_of_their_sum,
             only_a_vanished_stack_that_matters_takes_room, vs_divides_the_runs,
             the_files_of_one_run_need_no_vs, a_baseline_file_can_be_the_base,
             threads_are_roots_only_if_both_sides_have_the_same_kinds,
             a_route_has_the_verdict_on_its_latency, what_cannot_be_drawn_is_a_usage_error)
