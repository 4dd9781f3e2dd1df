/* The tool with several threads, on files of many blocks. `make check-threads` runs this under
 * ThreadSanitizer. */
#include "tests/shell.h"

static void expect_same_for_any_jobs(const char *command)
{
    ck_assert_str_eq(shell_output("for jobs in 1 2 7; do\n"
                                  "    trace-tool %s --jobs $jobs >$TMP/out 2>&1\n"
                                  "    echo $? $(cksum <$TMP/out)\n"
                                  "done | uniq -c | awk '{print $1, $2}'",
                                  command),
                     "3 0\n");
}

START_TEST(one_file_gives_the_same_result_with_any_number_of_threads)
{
    expect_same_for_any_jobs("top -n 0 --format json testdata/chrome.json.gz");
    expect_same_for_any_jobs("txt testdata/node-trace-events.json.gz");
    expect_same_for_any_jobs("stats -n 0 testdata/chrome.pftrace.gz");
    expect_same_for_any_jobs("flamegraph testdata/workerd.perfetto");
}
END_TEST

/* The thread that meets invalid text stops preparsing, so strings are met in another order. */
START_TEST(so_does_a_file_that_only_some_threads_preparse)
{
    struct tt_output events = {.descriptor = TT_TO_MEMORY};
    for (int i = 0; i < 20000; i++)
        tt_write_format(&events, "{\"cat\":\"c%d\",\"name\":\"n%d%s\",\"ph\":\"i\",\"ts\":%d}\n",
                        i / 50, i / 50, i == 5 ? "\xFF" : "", i);
    expect_same_for_any_jobs(
        tt_test_format("convert --to perfetto %s", tt_test_write("events", tt_test_keep(&events))));
}
END_TEST

START_TEST(so_do_the_runs_of_a_diff)
{
    expect_same_for_any_jobs("diff --format json --focus Run testdata/chrome.json.gz "
                             "testdata/chrome.pftrace.gz testdata/workerd.perfetto --vs "
                             "testdata/chrome.pftrace.gz testdata/chrome.json.gz");
    expect_same_for_any_jobs(
        "flamegraph --minwidth 0 --diff testdata/gate/base testdata/gate/slower");
}
END_TEST

START_TEST(the_error_is_that_of_the_first_bad_run)
{
    ck_assert_str_eq(shell_output("cd $TMP; gzip -dc $OLDPWD/testdata/chrome.json.gz | gzip >late\n"
                                  "printf 'no more gzip' >>late; : >empty\n"
                                  "trace-tool diff --jobs 4 late empty 2>&1 | cut -d: -f2,4"),
                     " late: corrupt gzip data\n");
}
END_TEST

START_TEST(an_error_does_not_wait_for_a_pipe_that_has_stalled)
{
    /* The shell holds the pipe open until the tool has ended. */
    ck_assert_str_eq(shell_output("mkfifo $TMP/pipe; trace-tool top -j 2 $TMP/pipe 2>/dev/null &\n"
                                  "exec 3>$TMP/pipe; trap '' PIPE; tool=$!\n"
                                  "cat testdata/workerd.perfetto testdata/workerd.perfetto >&3\n"
                                  "head -c 140000 /dev/zero >&3 2>/dev/null; wait $tool; echo $?"),
                     "3\n");
}
END_TEST

TT_RUN_TESTS(one_file_gives_the_same_result_with_any_number_of_threads,
             so_does_a_file_that_only_some_threads_preparse, so_do_the_runs_of_a_diff,
             the_error_is_that_of_the_first_bad_run,
             an_error_does_not_wait_for_a_pipe_that_has_stalled)
