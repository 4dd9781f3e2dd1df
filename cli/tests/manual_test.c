/* Holds the manual to the tables of commands and options. */
#include "command.h"
#include "tests/shell.h"

static void check_options(const char *path, const struct cli_option *options)
{
    const char *page = tt_test_read(path).ptr;
    for (const struct cli_option *option = options; option && option->name; option++) {
        const char *spelling = tt_test_format("Fl -%s", option->name), *found = page;
        while ((found = strstr(found, spelling)) && !strchr(" \n", found[strlen(spelling)]))
            found++;
        ck_assert_msg(found, "%s lacks --%s", path, option->name);
    }
}

START_TEST(every_command_and_option_is_in_the_manual)
{
    const char *overview = tt_test_read("man/trace-tool.1").ptr,
               *readme = tt_test_read("README.md").ptr;
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const char *page = tt_test_format("man/trace-tool-%s.1", (*command)->name);
        check_options(page, (*command)->options);
        tt_assert_holds(overview, tt_test_format("Xr trace-tool-%s 1", (*command)->name));
        tt_assert_holds(readme, page);
    }
    for (enum cli_group group = 0; group < CLI_GROUPS; group++)
        check_options("man/trace-tool.1", cli_group_options(group));
}
END_TEST

START_TEST(every_warning_code_is_in_the_manual)
{
    const char *pages = shell_output("cat man/*.[1-7]");
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        tt_assert_holds(pages, tt_test_format("Li %s", tt_warning_name(code)));
}
END_TEST

TT_RUN_TESTS(every_command_and_option_is_in_the_manual, every_warning_code_is_in_the_manual)
