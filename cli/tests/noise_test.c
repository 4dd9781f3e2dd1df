/* How `diff` and `check` deal with noise. lib/gate has the tests of their error rates. */
#include "tests/shell.h"

#define BASE " testdata/gate/base "
#define SLOWER " testdata/gate/slower "
#define SIDES " $TMP/base $TMP/new"
#define CHECK "trace-tool check --budget $TMP/budget --baseline" SIDES

/* Writes a run of folded stacks for each of `numbers`. `awk` prints it, and knows the number as n.
 */
static void write_side(const char *side, const char *numbers, const char *awk)
{
    shell_output("mkdir -p $TMP/%s; i=10; for n in %s; do i=$((i + 1)); "
                 "awk -v n=$n 'BEGIN {%s}' >$TMP/%s/$i.folded; done",
                 side, numbers, awk, side);
}

static void write_sides(const char *base, const char *new)
{
    write_side("base", base, "print \"tax\", n");
    write_side("new", new, "print \"tax\", n");
}

static void write_budget(const char *rule)
{
    tt_test_write("budget", tt_str_of(tt_test_format("rules: [{function: /.*/, %s}]", rule)));
}

static const char *failed_check(const char *options)
{
    struct shell_result result = shell(CHECK " %s", options);
    ck_assert_msg(result.status == 1, "exit %d: %s%s", result.status, result.out, result.err);
    return result.out;
}

START_TEST(rounds_show_what_drift_hides)
{
    write_sides("1000 2000 1500 3000 1200 2500", "1200 2410 1795 3600 1445 2990");
    write_budget("max_growth: {self: 10%}");
    tt_assert_holds(shell_output("trace-tool diff" SIDES), "Unsure: ");
    tt_assert_holds(shell_output("trace-tool diff --paired" SIDES), "\nslower ");
    tt_assert_holds(shell_output(CHECK), "passed, but is unsure of 1 limit");
    tt_assert_holds(failed_check("--paired"), "+19.9%");
}
END_TEST

START_TEST(rounds_need_both_of_their_runs)
{
    write_sides("1 2 3 4", "1 2 3");
    tt_assert_holds(shell_failure(2, "trace-tool diff --paired" SIDES),
                    "the base has 4 and the new side has 3");
    shell_failure(2, "trace-tool check --paired --budget testdata/gate/budget-v1.yaml" BASE);
}
END_TEST

START_TEST(a_wild_run_on_each_side_hides_no_doubling)
{
    write_sides("200 206 420 210 192 202", "400 412 392 1600 384 404");
    write_budget("max_growth: {self: 10%}");
    tt_assert_holds(failed_check(""), "tax grew by 97.1%");
}
END_TEST

START_TEST(same_needs_a_narrow_interval)
{
    write_sides("1000 1002 998 1001", "1000 1003 999 1001");
    tt_assert_holds(shell_output("trace-tool diff -n 0" SIDES), "\nsame ");
    write_sides("1000 1200 800 1001", "1000 1300 700 1001");
    const char *out = shell_output("trace-tool diff -n 0" SIDES);
    tt_assert_holds(out, "\nunsure ");
    tt_assert_holds(out, "for tax, these runs can only show a change of ");
}
END_TEST

START_TEST(a_noisy_limit_says_so_and_fails_only_on_request)
{
    write_sides("1000 1100 900 1050 950 1000", "1010 1110 910 1060 960 1010");
    write_budget("max_growth: {self: 10%}");
    tt_assert_holds(shell_output(CHECK),
                    "can only show a change of 12.2%; about 2 more on each side would show 10.0%");
    tt_assert_holds(failed_check("--fail-unsure"), "FAILED: for the self samples of tax, ");
    tt_assert_holds(failed_check("--fail-unsure --format junit"), "<failure ");
    write_budget("max_growth: {self: 10%}, level: warn");
    tt_assert_holds(shell_output(CHECK " --fail-unsure"), "passed, but is unsure of 1 limit");
    write_budget("max_growth: {self: 30%}");
    tt_assert_holds(shell_output(CHECK " --fail-unsure"), "passed: the runs are within 1 limit");
}
END_TEST

START_TEST(small_functions_are_tested_together)
{
    const char *program = "print \"main 9000\"; for (i = 0; i < 100; i++) {"
                          "print \"grew\" i, n; print \"stayed\" i, 30}";
    write_side("base", "30 31 29 30", program);
    write_side("new", "60 62 58 60", program);
    const char *out = shell_output("trace-tool diff --format csv" SIDES);
    tt_assert_holds(out, "\n(200 small functions),,,6000,9000,3000,");
    write_budget("max_growth: {self: 10%}");
    tt_assert_holds(failed_check(""), "(200 small functions)");
    write_budget("max_growth: {self: 10}");
    failed_check("");
    write_budget("max_growth: {self: 40}");
    shell_output(CHECK);
}
END_TEST

/* A profile in which `f` has this many samples of 1 ms, and one more that lasts `stall_ms`. */
static void write_profile(const char *name, int samples, int stall_ms)
{
    const char *ids = "2,2", *deltas = tt_test_format("0,%d000", stall_ms);
    for (int i = 0; i < samples; i++) {
        ids = tt_test_format("%s,2", ids);
        deltas = tt_test_format("%s,1000", deltas);
    }
    tt_test_write(name,
                  tt_test_json(tt_test_format(
                      "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2]},"
                      "{'id':2,'callFrame':{'functionName':'f'}}],'startTime':0,'endTime':%d000,"
                      "'samples':[%s],'timeDeltas':[%s]}",
                      samples + stall_ms, ids, deltas)));
}

START_TEST(stalls_are_noise_but_a_long_sample_in_every_round_is_not)
{
    static const int stalls[] = {200, 5, 90, 30, 400, 10, 150};
    for (size_t round = 0; round + 1 < TT_COUNT(stalls); round++) {
        write_profile(tt_test_format("base%zu", round), 100, stalls[round]);
        write_profile(tt_test_format("more%zu", round), 130, stalls[round + 1]);
        write_profile(tt_test_format("long%zu", round), 100, 100 + 2 * stalls[round]);
    }
    tt_assert_holds(shell_output("trace-tool diff -q --paired $TMP/base? --vs $TMP/more?"),
                    "\nslower ");
    tt_assert_holds(shell_output("trace-tool diff -q --paired $TMP/base? --vs $TMP/long?"),
                    "\nslower ");
}
END_TEST

START_TEST(a_baseline_keeps_capped_times_if_asked)
{
    const char *diff = "trace-tool diff --paired -n 9 --format csv";
    shell_output("trace-tool check --summarize --paired" BASE "-o $TMP/baseline");
    ck_assert_str_eq(shell_output("%s $TMP/baseline" SLOWER, diff),
                     shell_output("%s" BASE SLOWER, diff));
    shell_failure(3, "sed s/capped_self/lost/ $TMP/baseline | trace-tool diff -" SLOWER);
    tt_assert_holds(
        shell_output("%s testdata/gate/baseline-v1.json" SLOWER "| grep computeTax", diff),
        ",slower");
}
END_TEST

TT_RUN_TESTS(rounds_show_what_drift_hides, rounds_need_both_of_their_runs,
             a_wild_run_on_each_side_hides_no_doubling, same_needs_a_narrow_interval,
             a_noisy_limit_says_so_and_fails_only_on_request, small_functions_are_tested_together,
             stalls_are_noise_but_a_long_sample_in_every_round_is_not,
             a_baseline_keeps_capped_times_if_asked)
