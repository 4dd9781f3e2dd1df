/* What `record --page` says before it has a browser. cli/tests/record has the real one. */
#include "tests/shell.h"

#define RECORD "trace-tool record -o $TMP/rec --page http://127.0.0.1:1/ "

START_TEST(a_missing_browser_is_an_error)
{
    tt_assert_holds(shell_failure(3, RECORD "--browser $TMP/absent"), "absent' was not found");
    tt_assert_holds(
        shell_failure(3, "PATH=$TMP \"$TRACE_TOOL\" record -o $TMP/rec --page about:blank"),
        "--browser PATH");
    ck_assert_str_eq(shell_output("ls $TMP | grep -c '^rec$' || true"), "0\n");
}
END_TEST

START_TEST(a_browser_that_does_not_start_is_quoted)
{
    tt_test_write(
        "browser",
        tt_str_of(
            "#!/bin/sh\necho \"$@\" >\"$0.flags\"\necho 'libnss3.so is missing' >&2\nexit 127\n"));
    const char *message =
        shell_failure(3, "chmod +x $TMP/browser && " RECORD "--browser $TMP/browser");
    tt_assert_holds(message, "ended before it answered on its DevTools pipe; it said: libnss3.so");
    const char *flags = shell_output("cat $TMP/browser.flags");
    tt_assert_holds(flags, "--disable-background-networking");
    ck_assert_int_eq(strstr(flags, "--no-sandbox") != NULL,
                     strcmp(shell_output("id -u"), "0\n") == 0);
}
END_TEST

START_TEST(options_that_make_no_sense_for_a_page_are_refused)
{
    tt_assert_holds(shell_failure(2, RECORD "--browser false --load true"), "not for --page");
    tt_assert_holds(shell_failure(2, RECORD "--browser false --throttle 0.5"), "between 1 and 100");
}
END_TEST

TT_RUN_TESTS(a_missing_browser_is_an_error, a_browser_that_does_not_start_is_quoted,
             options_that_make_no_sense_for_a_page_are_refused)
