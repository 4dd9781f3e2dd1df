/* Input and output: what is read, what is refused, and what is never lost. */
#include "tests/shell.h"

#define TRACE " testdata/workerd.perfetto"

START_TEST(pipe_and_compressed_file_read_like_the_plain_one)
{
    const char *expected = shell_output("trace-tool top" TRACE);
    ck_assert_str_eq(shell_output("gzip -c" TRACE " | trace-tool top -"), expected);
    ck_assert_str_eq(shell_output("trace-tool top %s",
                                  tt_test_write("no-hint.txt", tt_test_zstd(tt_test_read(
                                                                   "testdata/workerd.perfetto")))),
                     expected);
}
END_TEST

START_TEST(unreadable_input_is_exit_3_and_one_line)
{
    static const char *const cases[][2] = {
        {"trace-tool top no-such-file", "trace-tool: no-such-file: No such file or directory\n"},
        {"trace-tool top - </dev/null", "trace-tool: standard input: byte 0: the file is empty;"},
        {"trace-tool top Makefile", "trace-tool: Makefile: byte 0: not a trace: expected Perfetto"},
        {"printf '\\n\\nSome text' | trace-tool top -", "byte 0: not a trace"},
        {"trace-tool txt --raw testdata/small.json", "--raw needs a Perfetto protobuf trace"},
        {"(head -c 2000" TRACE "; head -c 2000 /dev/zero) | trace-tool top -", ": corrupt "},
        {"mkdir $TMP/empty && trace-tool top $TMP/empty", "SIGTERM"},
        {"mkdir $TMP/other && cp Makefile $TMP/other && trace-tool top $TMP/other",
         "no trace in this directory"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        const char *message = shell_failure(3, cases[i][0]);
        tt_assert_holds(message, cases[i][1]);
        ck_assert_str_eq(strchr(message, '\n'), "\n");
    }
}
END_TEST

START_TEST(damage_is_a_warning_unless_strict)
{
    struct shell_result result =
        shell("head -c 200000" TRACE " >$TMP/cut; trace-tool top --format json $TMP/cut");
    ck_assert_int_eq(result.status, 0);
    tt_assert_holds(result.err, "trace-tool: warning: 1 file was cut short");
    tt_assert_holds(result.out, "\"code\": \"cut-short\"");
    tt_assert_holds(shell_output("trace-tool top --quiet $TMP/cut"),
                    "ServiceWorkerGlobalScope::request()");
    tt_assert_holds(shell_failure(3, "trace-tool top --strict --quiet $TMP/cut"), "cut short");
    tt_assert_holds(shell_failure(3, "trace-tool txt --raw --strict $TMP/cut"), "cut short");
    ck_assert_int_eq(shell("trace-tool top --strict testdata/workerd-sleep.cpuprofile").status,
                     0); /* advice */
}
END_TEST

START_TEST(empty_trace_names_the_categories_it_asked_for)
{
    struct shell_result result =
        shell("trace-tool top testdata/workerd-unknown-categories.perfetto");
    ck_assert_int_eq(result.status, 0);
    tt_assert_holds(result.err, "'request,async_io'");
    tt_assert_holds(result.err, "'FILE=*'");
}
END_TEST

START_TEST(directory_is_its_traces_in_one_view)
{
    struct shell_result result =
        shell("mkdir $TMP/run && cp testdata/README.md $TMP/run && for n in 0 1; do "
              "cp testdata/node-server.cpuprofile "
              "$TMP/run/CPU.20260101.120000.42.$n.00$n.cpuprofile; done; "
              "trace-tool top --by thread --format csv $TMP/run");
    tt_assert_holds(result.out, ",0.5,1384,JavaScriptMainThread (42/0),");
    tt_assert_holds(result.out, ",0.5,1384,WorkerThread (42/1),");
    tt_assert_holds(result.err, "1 file was skipped in a directory");
    tt_assert_holds(shell_failure(3, ": >$TMP/run/killed.cpuprofile; trace-tool top $TMP/run"),
                    "killed.cpuprofile: byte 0: the file is empty");
}
END_TEST

START_TEST(closed_pipe_ends_quietly_and_full_disk_does_not)
{
    ck_assert_str_eq(
        shell_output("(trace-tool txt" TRACE
                     "; echo $? >$TMP/status) | head -n 1 >/dev/null; cat $TMP/status"),
        "0\n");
    tt_assert_holds(shell_failure(3, "ulimit -f 8; trace-tool txt" TRACE " -o $TMP/big"),
                    "big: File too large");
    ck_assert_str_eq(shell_output("ls -A $TMP | grep -c -e big -e trace-tool || :"), "0\n");
#ifdef __linux__
    tt_assert_holds(shell_failure(3, "trace-tool top" TRACE " >/dev/full"),
                    "standard output: No space left on device");
#endif
}
END_TEST

START_TEST(output_replaces_a_file_through_its_link_and_keeps_its_mode)
{
    const char *listing =
        shell_output("echo old >$TMP/real && chmod 640 $TMP/real && ln -s real $TMP/link && "
                     "trace-tool top" TRACE
                     " -o $TMP/link && test -L $TMP/link && ls -l $TMP/real && cat $TMP/real");
    tt_assert_holds(listing, "-rw-r-----");
    tt_assert_holds(listing, "RunMicrotasks");
    tt_assert_holds(shell_output("mkfifo $TMP/fifo; cat $TMP/fifo & trace-tool top" TRACE
                                 " -o $TMP/fifo; wait; test -p $TMP/fifo"),
                    "RunMicrotasks");
}
END_TEST

START_TEST(output_is_untouched_by_a_failure_and_is_never_an_input)
{
    shell_failure(3, "echo old >$TMP/result; trace-tool top Makefile -o $TMP/result");
    ck_assert_str_eq(shell_output("cat $TMP/result"), "old\n");
    tt_assert_holds(
        shell_failure(2, "cp" TRACE " $TMP/a; ln $TMP/a $TMP/b; trace-tool top $TMP/a -o $TMP/b"),
        "is an input");
    tt_assert_holds(shell_failure(2, "trace-tool top - -o $TMP/a <$TMP/a"), "is an input");
    ck_assert_str_eq(shell_output("cmp $TMP/a" TRACE), "");
    tt_assert_holds(shell_failure(3, "trace-tool top" TRACE " -o $TMP/no/where"),
                    "no/where: No such file");
}
END_TEST

TT_RUN_TESTS(pipe_and_compressed_file_read_like_the_plain_one,
             unreadable_input_is_exit_3_and_one_line, damage_is_a_warning_unless_strict,
             empty_trace_names_the_categories_it_asked_for, directory_is_its_traces_in_one_view,
             closed_pipe_ends_quietly_and_full_disk_does_not,
             output_replaces_a_file_through_its_link_and_keeps_its_mode,
             output_is_untouched_by_a_failure_and_is_never_an_input)
