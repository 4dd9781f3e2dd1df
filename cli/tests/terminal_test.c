/* What differs when the output is a terminal. */
#include <fcntl.h>
#include <unistd.h>

#include "io/escape.h"
#include "tests/shell.h"

/* Runs a script in which $TTY is a new terminal, and gives what appeared there. The terminal's
 * buffer must hold all of it. */
static const char *on_terminal(const char *script)
{
    int screen = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    ck_assert(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    int held_open = open(ptsname(screen), O_RDWR | O_NOCTTY);
    shell_output("TTY=%s; %s; printf '<end>' >$TTY", ptsname(screen), script);
    const char *text = "";
    while (!tt_str_ends_with(tt_str_of(text), "<end>")) {
        char bytes[4096];
        ssize_t count = read(screen, bytes, sizeof bytes);
        if (count > 0)
            text = tt_test_format("%s%.*s", text, (int)count, bytes);
    }
    close(held_open);
    close(screen);
    return text;
}

START_TEST(every_line_fits_the_width)
{
    static const char *const commands[] = {
        "top -n 12 testdata/node-names.cpuprofile", "tree -n 12 testdata/node-server.cpuprofile",
        "txt -n 8 testdata/workerd.perfetto", "stats -n 5 testdata/workerd.perfetto"};
    for (size_t i = 0; i < TT_COUNT(commands); i++) {
        const char *text =
            on_terminal(tt_test_format("NO_COLOR=1 COLUMNS=80 trace-tool %s >$TTY", commands[i]));
        tt_assert_holds(text, "\xE2\x80\xA6");
        for (struct tt_str rest = tt_str_of(text), line; tt_str_split(&rest, '\n', &line);)
            ck_assert_msg(tt_plain_width((struct tt_str){line.ptr, line.len - 1}) <= 80, "%.*s",
                          TT_STR_ARGS(line));
    }
}
END_TEST

START_TEST(colour_and_graphics_are_for_terminals)
{
#define TOP "trace-tool top -n 2 testdata/workerd.perfetto"
    tt_assert_holds(on_terminal("COLUMNS=120 " TOP " >$TTY"), "\x1b[36m\xE2\x96\x88");
    tt_assert_lacks(on_terminal("NO_COLOR=1 " TOP " >$TTY"), "\x1b");
    tt_assert_lacks(on_terminal(TOP " --color never >$TTY"), "\x1b");
    tt_assert_holds(shell_output(TOP " --color always"), "\x1b[1m");
    tt_assert_holds(
        on_terminal("COLUMNS=160 trace-tool stats -n 2 testdata/workerd.perfetto >$TTY"),
        "histogram");
}
END_TEST

START_TEST(progress_shows_once_a_read_is_slow_and_is_then_erased)
{
    /* The pause starts after the tool has, since a pipe holds less than the first part. */
#define SLOWLY                                                                                 \
    "(cat testdata/workerd.perfetto; sleep 1; printf '\\n\\0') | trace-tool top - >/dev/null " \
    "2>$TTY"
    const char *text = on_terminal(SLOWLY);
    tt_assert_holds(text, "standard input 0 MB\r\x1b[K<end>");
    ck_assert_str_eq(on_terminal(SLOWLY " --quiet"), "<end>");
}
END_TEST

START_TEST(narrow_tree_numbers_the_levels_it_cannot_indent)
{
    tt_assert_holds(
        on_terminal(
            "NO_COLOR=1 COLUMNS=80 trace-tool tree -n 8 testdata/node-server.cpuprofile >$TTY"),
        "[6] RegExp");
}
END_TEST

#define IN_TMP "cp testdata/node-names.cpuprofile $TMP/app.v1.cpuprofile; cd $TMP; "

START_TEST(picture_goes_to_a_file_and_the_terminal_says_which)
{
    ck_assert_str_eq(
        on_terminal(IN_TMP "trace-tool flamegraph -q app.v1.cpuprofile >$TTY 2>&1"),
        "trace-tool: wrote app-flamegraph.svg; open it in a browser, or add --open\r\n<end>");
    ck_assert_str_eq(
        shell_output("cd $TMP; trace-tool flamegraph -q app.v1.cpuprofile | cmp - *.svg; ls *.svg"),
        "app-flamegraph.svg\n");
    tt_assert_holds(on_terminal(IN_TMP "trace-tool chart - <app.v1.cpuprofile >$TTY 2>&1"),
                    "wrote chart.svg;");
    tt_assert_holds(on_terminal(IN_TMP "mkdir runs; cp *.cpuprofile runs; "
                                       "trace-tool chart $TMP/runs/ >$TTY 2>&1"),
                    "wrote runs-chart.svg;");
}
END_TEST

START_TEST(picture_replaces_no_file_that_was_not_named)
{
    tt_assert_holds(on_terminal(IN_TMP "cp app.v1.cpuprofile flamegraph.svg; "
                                       "ln -s absent flamegraph-2.svg; "
                                       "trace-tool flamegraph - <flamegraph.svg >$TTY 2>&1"),
                    "wrote flamegraph-3.svg;");
    ck_assert_str_eq(shell_output("cd $TMP; cmp flamegraph.svg app.v1.cpuprofile; ls a*"),
                     "app.v1.cpuprofile\n");
}
END_TEST

START_TEST(picture_that_failed_or_was_named_is_not_announced)
{
    tt_assert_lacks(on_terminal("cd $TMP; trace-tool chart absent.json >$TTY 2>&1"), "wrote");
    ck_assert_str_eq(on_terminal(IN_TMP "trace-tool chart -q -o my.svg *.cpuprofile >$TTY 2>&1"),
                     "<end>");
    tt_assert_holds(on_terminal("cd $TMP; trace-tool chart -q -o - --focus 'none.' "
                                "*.cpuprofile >$TTY"),
                    "</svg>");
    ck_assert_str_eq(shell_output("cd $TMP; ls *.svg"), "my.svg\n");
}
END_TEST

TT_RUN_TESTS(picture_goes_to_a_file_and_the_terminal_says_which,
             picture_replaces_no_file_that_was_not_named,
             picture_that_failed_or_was_named_is_not_announced, every_line_fits_the_width,
             colour_and_graphics_are_for_terminals,
             progress_shows_once_a_read_is_slow_and_is_then_erased,
             narrow_tree_numbers_the_levels_it_cannot_indent)
