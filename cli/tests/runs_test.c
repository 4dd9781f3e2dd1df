/* What `diff` and `check` take for a run, and the mistakes in their input that they point out. */
#include "tests/shell.h"

#define BASE " testdata/gate/base "
#define SLOWER " testdata/gate/slower "
#define WORKERD " testdata/workerd.perfetto "
#define CHECK "trace-tool check --budget $TMP/budget "

/* A process that starts at `time` of day, and runs from one second of its clock to another. */
static void write_process(const char *time, int pid, int start, int end)
{
    shell_output("mkdir -p $TMP/runs");
    tt_test_write(tt_test_format("runs/CPU.20260101.%s.%d.0.001.cpuprofile", time, pid),
                  tt_test_json(tt_test_format(
                      "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2]},"
                      "{'id':2,'callFrame':{'functionName':'f'}}],'startTime':%d000000,"
                      "'endTime':%d000000,'samples':[2,2],'timeDeltas':[0,%d000000]}",
                      start, end, end - start)));
}

/* The number of files in each run. */
static const char *files_of_runs_with(const char *options)
{
    return shell_output("trace-tool check -q --summarize %s $TMP/runs | "
                        "sed -n 's/.*\"files\": \\([0-9]*\\).*/\\1/p' | xargs",
                        options);
}

static const char *files_of_runs(void)
{
    return files_of_runs_with("");
}

START_TEST(processes_that_overlap_in_time_make_one_run)
{
    write_process("115959", 999, 100, 110);
    write_process("115959", 1000, 101, 103);
    write_process("120008", 1001, 109, 112);
    write_process("120010", 1002, 111, 113);
    write_process("120012", 1003, 113, 120);
    ck_assert_str_eq(files_of_runs(), "4 1\n");
}
END_TEST

START_TEST(processes_of_other_machines_stay_apart)
{
    write_process("120000", 7, 100, 110);
    write_process("120001", 7, 101, 111);
    write_process("130000", 8, 100, 110);
    ck_assert_str_eq(files_of_runs(), "1 1 1\n");
}
END_TEST

START_TEST(a_raised_limit_holds_while_processes_are_joined)
{
    enum { PADDING_MEGABYTES = 80 }; /* over 1000 times the size of a small file */
    struct tt_str padding = tt_test_zstd(tt_str_of(tt_test_format("%*s", 1 << 20, "")));
    write_process("120000", 7, 100, 110);
    write_process("120001", 8, 101, 103);
    const char *name = "runs/CPU.20260101.120001.8.0.001.cpuprofile";
    struct tt_str profile = tt_test_read(tt_test_format("%s/%s", tt_test_directory(), name));
    struct tt_str packed = tt_test_zstd((struct tt_str){profile.ptr, strlen("{\"nodes\":[")});
    for (int i = 0; i < PADDING_MEGABYTES; i++)
        packed = tt_test_join(packed, padding);
    tt_test_write(
        name, tt_test_join(packed, tt_test_zstd(tt_str_after(profile, strlen("{\"nodes\":[")))));
    ck_assert_str_eq(files_of_runs_with("--allow ratio=10k"), "2\n");
}
END_TEST

START_TEST(heap_profiles_of_one_process_make_one_run)
{
    shell_output(
        "mkdir $TMP/runs; for name in 1.7.0.001 1.7.1.002 2.7.2.003 3.8.0.001; do "
        "cp testdata/recording-v1/*-0.heapprofile $TMP/runs/Heap.1.$name.heapprofile; done");
    ck_assert_str_eq(files_of_runs(), "3 1\n");
}
END_TEST

static void write_tick_log(const char *name, const char *address)
{
    shell_output("mkdir -p $TMP/runs");
    tt_test_write(tt_test_format("runs/isolate-%s-v8.log", name),
                  tt_str_of(tt_test_format("v8-version,11,3,244,8,-node.33,0\n"
                                           "shared-library,[vdso],0x%s000,0x%sfff,0\n"
                                           "profiler,begin,1000\ntick,0x1,1000,0,0x0,0\n",
                                           address, address)));
}

START_TEST(tick_logs_of_one_process_make_one_run)
{
    write_tick_log("0x1-7", "7fa");
    write_tick_log("0x2-7", "7fb");
    write_tick_log("0x3-8", "7fa");
    write_tick_log("0x4-7", "7fa");
    ck_assert_str_eq(files_of_runs(), "2 1 1\n");
}
END_TEST

START_TEST(strict_refuses_an_unreadable_run)
{
    shell_write_rules("{function: main, max: {self: 150}}");
    shell_output("mkdir $TMP/runs; echo main 100 >$TMP/runs/1; head -c 512 /dev/zero >$TMP/runs/2");
    tt_assert_holds(shell_output(CHECK "$TMP/runs 2>&1"), "1 file was skipped");
    tt_assert_holds(shell_failure(3, CHECK "--strict $TMP/runs"), "runs/2: this cannot be read");
}
END_TEST

START_TEST(a_metric_that_a_run_lacks_is_an_error)
{
    tt_assert_holds(shell_failure(2, "trace-tool diff --metric cpu" BASE SLOWER),
                    "base/1.cpuprofile.gz records no CPU time");
    tt_assert_holds(shell_failure(2, "trace-tool diff --metric samples" WORKERD WORKERD),
                    "no samples");
    shell_failure(2, "trace-tool diff --metric cpu" WORKERD WORKERD);
    shell_output("trace-tool diff -q --metric cpu --by route" WORKERD WORKERD);
    shell_output("trace-tool diff -q --metric cpu testdata/chrome.json.gz testdata/chrome.json.gz");
    shell_output("trace-tool diff --metric samples" BASE SLOWER);
    tt_assert_lacks(shell_output("trace-tool diff -q --thread nobody" BASE SLOWER), "same");
}
END_TEST

START_TEST(a_baseline_that_no_rule_uses_gets_a_warning)
{
    shell_write_rules("{function: computeTax, max: {self: 9s}}");
    tt_assert_holds(shell(CHECK "--baseline" BASE SLOWER).err, "6 base runs are not used");
    ck_assert_str_eq(shell(CHECK SLOWER).err, "");
}
END_TEST

START_TEST(the_same_runs_on_both_sides_get_a_warning)
{
    tt_assert_holds(shell("trace-tool diff testdata/gate/baseline-v1.json" BASE).err,
                    "6 runs are on both sides");
    tt_assert_holds(
        shell("cp testdata/gate/base/2.* $TMP/copy; trace-tool diff" BASE "$TMP/copy").err,
        "1 run is on both sides");
    ck_assert_str_eq(shell("trace-tool diff" BASE SLOWER).err, "");
    shell_output("echo main 100 | tee $TMP/a $TMP/b");
    tt_assert_lacks(shell("trace-tool diff $TMP/a $TMP/b").err, "both sides");
    tt_assert_holds(shell("trace-tool diff $TMP/a $TMP/a").err, "both sides");
}
END_TEST

START_TEST(a_bare_m_gets_a_warning)
{
    shell_write_rules("{function: computeTax, max: {self: 25m, total: 1min}, until: 2m}");
    const char *warning = shell(CHECK BASE).err;
    tt_assert_holds(warning, "2 times in the budget are read as minutes");
    tt_assert_holds(warning, "budget:1:70");
}
END_TEST

/* Three runs with the slice `a`, one slice of `name`, and one whose name is new each time. */
static void write_slices(const char *side, const char *name, int ms)
{
    shell_output("mkdir $TMP/%s", side);
    for (int run = 0; run < 3; run++)
        tt_test_write(tt_test_format("%s/%d", side, run),
                      tt_test_json(tt_test_format("[{'ph':'X','name':'a','ts':0,'dur':5000},"
                                                  "{'ph':'X','name':'%s%d','ts':6000,'dur':1},"
                                                  "{'ph':'X','name':'%s','ts':9000,'dur':%d000}]",
                                                  side, run, name, ms)));
}

START_TEST(a_new_slice_gets_a_row)
{
    const char *check = CHECK "--format csv --baseline $TMP/base $TMP/new";
    write_slices("base", "query", 1);
    write_slices("new", "query2", 90);
    shell_write_rules("{slice: /.*/, max_growth: {p99: 10%}}");
    const char *out = shell_output("%s", check);
    tt_assert_holds(out, "query2 is new (p99: 90.00 ms)");
    tt_assert_holds(out, ",pass,");
    tt_assert_lacks(out, "new0");
    ck_assert_int_eq(shell("%s --fail-unsure", check).status, 1);
    shell_write_rules("{slice: /.*/, max_growth: {p99: 10%}, optional: true}");
    tt_assert_holds(shell_output("%s --fail-unsure", check), ",skip,");
}
END_TEST

TT_RUN_TESTS(processes_that_overlap_in_time_make_one_run, processes_of_other_machines_stay_apart,
             a_raised_limit_holds_while_processes_are_joined,
             heap_profiles_of_one_process_make_one_run, tick_logs_of_one_process_make_one_run,
             strict_refuses_an_unreadable_run, a_metric_that_a_run_lacks_is_an_error,
             a_baseline_that_no_rule_uses_gets_a_warning, the_same_runs_on_both_sides_get_a_warning,
             a_bare_m_gets_a_warning, a_new_slice_gets_a_row)
