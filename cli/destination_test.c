/* What a signal leaves behind. The input is a FIFO, so the tool is at a known point when it comes.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/shell.h"
#include "tool.h"

struct run {
    pid_t child;
    int input;
};

static void become_tool(char *in, char *result, int number, void (*inherited)(int))
{
    char *argv[] = {"trace-tool", "top", "-q", "-j", "4", in, "-o", result, NULL};
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(number, inherited);
    _exit(cli_main(TT_COUNT(argv) - 1, argv));
}

/* Returns when the tool has opened its output, and has read all but a pipeful of `bytes`. */
static struct run start(struct tt_str bytes, int number, void (*inherited)(int))
{
    shell_output("cd $TMP; rm -rf in out; mkfifo in; mkdir out; echo old >out/result");
    char *in = tt_test_format("%s/in", tt_test_directory());
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0)
        become_tool(in, tt_test_format("%s/out/result", tt_test_directory()), number, inherited);
    int input = open(in, O_WRONLY);
    ck_assert(input >= 0 && write(input, bytes.ptr, bytes.len) == (ssize_t)bytes.len);
    tt_assert_holds(shell_output("ls -A $TMP/out"), ".trace-tool-");
    return (struct run){child, input};
}

/* Twice, as from an impatient user. */
static void expect_no_trace_of_signals(struct tt_str bytes)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU};
    for (size_t i = 0; i < TT_COUNT(numbers); i++) {
        struct run run = start(bytes, numbers[i], SIG_DFL);
        ck_assert(kill(run.child, numbers[i]) == 0);
        kill(run.child, numbers[i]);
        int status;
        ck_assert_int_eq(waitpid(run.child, &status, 0), run.child);
        close(run.input);
        ck_assert(WIFSIGNALED(status));
        ck_assert_int_eq(WTERMSIG(status), numbers[i]);
        ck_assert_str_eq(shell_output("cd $TMP/out; ls -A; cat result"), "result\nold\n");
    }
}

START_TEST(signal_before_any_input_leaves_the_old_file_and_no_other)
{
    expect_no_trace_of_signals(tt_str_of(""));
}
END_TEST

START_TEST(so_does_one_while_several_threads_read)
{
    struct tt_str recording = tt_test_read("testdata/workerd.perfetto");
    expect_no_trace_of_signals(tt_test_join(recording, recording));
}
END_TEST

START_TEST(signal_that_was_ignored_stays_so)
{
    struct run run = start(tt_test_read("testdata/small.json"), SIGHUP, SIG_IGN);
    int status;
    ck_assert(kill(run.child, SIGHUP) == 0);
    close(run.input);
    ck_assert_int_eq(waitpid(run.child, &status, 0), run.child);
    ck_assert_int_eq(status, 0);
    tt_assert_holds(shell_output("cat $TMP/out/result"), "compress");
}
END_TEST

static void carry_on(int number)
{
    (void)number;
}

START_TEST(a_signal_that_is_caught_already_does_not_end_the_run)
{
    struct run run = start(tt_str_of("main 1\n"), SIGINT, carry_on);
    ck_assert(kill(run.child, SIGINT) == 0 && close(run.input) == 0);
    int status;
    ck_assert_int_eq(waitpid(run.child, &status, 0), run.child);
    ck_assert_int_eq(status, 0);
    tt_assert_holds(shell_output("cat $TMP/out/result"), "main");
}
END_TEST

TT_RUN_TESTS(a_signal_that_is_caught_already_does_not_end_the_run,
             signal_before_any_input_leaves_the_old_file_and_no_other,
             so_does_one_while_several_threads_read, signal_that_was_ignored_stays_so)
