/* --open, with a script in place of the browser. */
#include "tests/shell.h"

/* The script has the names of the systems' openers too, so that no real one can start. */
#define WITH_OPENER                                                                      \
    "cp testdata/node-names.cpuprofile $TMP/app.cpuprofile; cd $TMP; mkdir -p bin; "     \
    "printf '#!/bin/sh\\necho \"${0##*/} $*\" >log; mv log opened\\n' >bin/mock; "       \
    "chmod +x bin/mock; cp bin/mock bin/xdg-open; cp bin/mock bin/open; unset BROWSER; " \
    "PATH=$TMP/bin:$PATH; "

/* The opener's name and arguments, with a dot for the test's directory. */
static const char *opened(void)
{
    return shell_output("cd $TMP; until [ -e opened ]; do sleep .05; done; "
                        "sed \"s|$(pwd -P)|.|\" opened; rm opened");
}

START_TEST(system_opener_gets_the_whole_path_of_a_new_file)
{
    struct shell_result result =
        shell(WITH_OPENER "trace-tool flamegraph --open -q app.cpuprofile | cat");
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(result.err, "trace-tool: wrote app-flamegraph.svg\n");
    tt_assert_holds(opened(), "open ./app-flamegraph.svg\n");
    ck_assert_str_eq(shell_output("tail -n 1 $TMP/app-flamegraph.svg"), "</svg>\n");
}
END_TEST

START_TEST(first_command_in_browser_that_exists_is_run)
{
#define CHART " trace-tool chart --open -q -o '-a b;.svg' app.cpuprofile"
    shell_output(WITH_OPENER "BROWSER='absent-browser::mock --new-tab'" CHART);
    ck_assert_str_eq(opened(), "mock --new-tab ./-a b;.svg\n");
    shell_output(WITH_OPENER "BROWSER='mock %%s --last'" CHART);
    ck_assert_str_eq(opened(), "mock ./-a b;.svg --last\n");
}
END_TEST

START_TEST(picture_is_kept_if_no_browser_starts)
{
    struct shell_result result = shell(
        WITH_OPENER "BROWSER=absent-browser trace-tool chart --open -o a.svg app.cpuprofile && "
                    "tail -n 1 a.svg");
    ck_assert_str_eq(result.out, "</svg>\n");
    /* Under qemu, posix_spawn() cannot tell that a program is missing, so the cause varies. */
    tt_assert_holds(result.err, "warning: the command 'absent-browser' ");
    tt_assert_holds(result.err, "; set BROWSER");
}
END_TEST

START_TEST(nothing_is_opened_without_a_picture_in_a_named_file)
{
    static const char *const outputs[] = {"-o -", "-o /dev/null", ">a.svg"};
    for (size_t i = 0; i < TT_COUNT(outputs); i++) {
        const char *script =
            tt_test_format(WITH_OPENER "trace-tool chart --open app.cpuprofile %s", outputs[i]);
        tt_assert_holds(shell_failure(2, script), "name a regular file with -o");
    }
    shell_failure(3, WITH_OPENER "trace-tool chart --open -o a.svg absent.json");
    ck_assert_str_eq(shell_output("cd $TMP; [ -e opened ] || ls *.svg"), "a.svg\n");
}
END_TEST

TT_RUN_TESTS(system_opener_gets_the_whole_path_of_a_new_file,
             first_command_in_browser_that_exists_is_run, picture_is_kept_if_no_browser_starts,
             nothing_is_opened_without_a_picture_in_a_named_file)
