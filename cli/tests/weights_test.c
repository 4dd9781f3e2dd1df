/* Profiles that weigh something else than time, or have no clock, in each command. */
#include "testing/protobuf.h"
#include "tests/shell.h"

static void write_heap(const char *name, int bytes)
{
    tt_test_write(name,
                  tt_test_json(tt_test_format(
                      "{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0,'children':["
                      "{'callFrame':{'functionName':'main'},'selfSize':100,'children':["
                      "{'callFrame':{'functionName':'keep'},'selfSize':%d,'children':[]}]}]},"
                      "'samples':[{'size':1,'nodeId':2}]}",
                      bytes)));
}

START_TEST(a_heap_profile_ranks_bytes)
{
    write_heap("heap", 900);
    const char *out = shell_output("trace-tool top $TMP/heap");
    tt_assert_holds(out, "1000 bytes in all");
    tt_assert_holds(out, " 100  10.0%   1000  100.0%");
    tt_assert_holds(shell_output("trace-tool flamegraph $TMP/heap"), "900 bytes");
    tt_assert_holds(shell_output("trace-tool $TMP/heap"), "measured  bytes");
    tt_assert_lacks(shell_output("trace-tool info $TMP/heap"), "1.000 us");
    shell_failure(2, "trace-tool chart $TMP/heap");
    tt_assert_holds(shell_failure(2, "trace-tool top --since 1ms $TMP/heap"), "no times");
    tt_assert_holds(shell("trace-tool txt $TMP/heap").err, "stand for weights");
}
END_TEST

START_TEST(bytes_and_time_do_not_mix)
{
    write_heap("heap", 900);
    tt_assert_holds(shell_failure(2, "trace-tool top testdata/small.json $TMP/heap"),
                    "measures bytes, and the files before it time");
    shell_failure(2, "trace-tool diff testdata/small.json $TMP/heap");
}
END_TEST

START_TEST(budgets_hold_bytes)
{
    write_heap("small", 900);
    write_heap("large", 1500);
    shell_output("trace-tool check --init $TMP/small -o $TMP/b && trace-tool check --budget $TMP/b "
                 "$TMP/small");
    ck_assert_int_eq(shell("trace-tool check --budget $TMP/b $TMP/large").status, 1);
    tt_assert_holds(shell_failure(2, "trace-tool check --budget $TMP/b testdata/small.json"),
                    "needs a unit");
}
END_TEST

START_TEST(fractions_are_shown_as_written)
{
    tt_assert_holds(shell_output("printf 'a;b 0.25\\na 2\\n' | trace-tool top --format csv -"),
                    "\n2,0.888889,2.25,1,2,a,");
}
END_TEST

START_TEST(metric_chooses_a_perf_event)
{
    tt_test_write("perf",
                  tt_str_of("a 1 1.0: 5 cycles: \n\t1 f (/a)\n\na 1 2.0: 7 faults: \n\t1 g (/a)\n\n"
                            "a 1 3.0: 9 faults: \n\t1 g (/a)\n\n"));
    tt_assert_holds(shell_output("trace-tool top -q --metric faults $TMP/perf"),
                    "16 faults in all");
    tt_assert_holds(shell_output("trace-tool top -q --metric faults --since 0.5s $TMP/perf"),
                    "9 faults in all");
    tt_assert_holds(shell_output("trace-tool top -q --metric samples $TMP/perf"),
                    "1 samples in all");
    tt_assert_holds(shell_failure(2, "trace-tool top --metric fault $TMP/perf"),
                    "cycles|faults|samples");
}
END_TEST

START_TEST(report_sees_the_gaps_between_perf_samples)
{
    tt_test_write("perf", tt_str_of("a 1 1.000: 1000000 cpu-clock: \n\t1 f (/a)\n\n"
                                    "a 1 1.009: 1000000 cpu-clock: \n\t1 f (/a)\n\n"));
    const char *out = shell_output("trace-tool report -q $TMP/perf");
    tt_assert_holds(out, "2.000 ms  20.0%");
    tt_assert_holds(out, "other 100%");
}
END_TEST

START_TEST(a_heap_that_was_all_freed_points_to_the_other_metric)
{
    tt_test_write("heap",
                  tt_test_perfetto(
                      "packet { profile_packet { strings { iid: 1 name: 'grow' } frames { iid: 1 "
                      "function_name_id: 1 } "
                      "callstacks { iid: 1 frame_ids: 1 } process_dumps { pid: 1 "
                      "samples { callstack_id: 1 self_allocated: 9000 self_freed: 9000 } } } }"));
    static const char *const commands[] = {"top", "tree", "flamegraph"};
    for (size_t i = 0; i < TT_COUNT(commands); i++) {
        tt_assert_holds(
            shell("trace-tool %s $TMP/heap", commands[i]).err,
            "0 bytes in every sample; choose another with --metric heap-live|heap-allocated\n");
        tt_assert_holds(
            shell_output("trace-tool %s --metric heap-allocated $TMP/heap", commands[i]), "grow");
    }
    tt_assert_holds(shell("trace-tool convert --to folded $TMP/heap").err, "1 other metric");
}
END_TEST

TT_RUN_TESTS(a_heap_that_was_all_freed_points_to_the_other_metric, a_heap_profile_ranks_bytes,
             bytes_and_time_do_not_mix, budgets_hold_bytes, fractions_are_shown_as_written,
             metric_chooses_a_perf_event, report_sees_the_gaps_between_perf_samples)
