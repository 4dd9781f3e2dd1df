/* Holds the manual to the tables of commands and options, and those to the manual. */
#include "command.h"
#include "tests/shell.h"

#define OVERVIEW "man/trace-tool.1"

static const char *page_of(const struct cli_command *command)
{
    return tt_test_format("man/trace-tool-%s.1", command->name);
}

/* The long options that a page names in the lines that match `pattern`, between newlines. */
static const char *options_in(const char *page, const char *pattern)
{
    return shell_output("echo; grep -e '%s' %s | grep -o 'Fl -[a-z][a-z-]*' | cut -c5-", pattern,
                        page);
}

static void check_documented(const char *page, const struct cli_option *options)
{
    const char *items = options_in(page, "^\\.It ");
    for (const struct cli_option *option = options; option && option->name; option++) {
        ck_assert_msg(strstr(items, tt_test_format("\n%s\n", option->name)),
                      "%s has no item for --%s", page, option->name);
        if (option->letter)
            tt_assert_holds(shell_output("grep -e 'Fl -%s' %s", option->name, page),
                            tt_test_format(".It Fl %c ", option->letter));
    }
}

START_TEST(every_command_and_option_is_in_the_manual)
{
    const char *overview = tt_test_read(OVERVIEW).ptr, *readme = tt_test_read("README.md").ptr;
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        check_documented(page_of(*command), (*command)->options);
        tt_assert_holds(overview, tt_test_format("Xr trace-tool-%s 1", (*command)->name));
        tt_assert_holds(readme, page_of(*command));
    }
    for (enum cli_group group = 0; group < CLI_GROUPS; group++)
        check_documented(OVERVIEW, cli_group_options(group));
}
END_TEST

START_TEST(every_choice_is_on_its_commands_page_or_in_the_overview)
{
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const char *words =
            shell_output("cat %s " OVERVIEW " | tr -cs a-z0-9 ' '", page_of(*command));
        for (struct cli_option_walk walk = {*command}; cli_next_option(&walk);) {
            if (walk.borrowed || walk.option->value != CLI_CHOICE)
                continue;
            struct tt_str rest = tt_str_of(walk.option->argument), choice;
            while (tt_str_split(&rest, '|', &choice))
                ck_assert_msg(strstr(words, tt_test_format(" %.*s ", TT_STR_ARGS(choice))),
                              "%s lacks --%s %.*s", page_of(*command), walk.option->name,
                              TT_STR_ARGS(choice));
        }
    }
}
END_TEST

/* A NULL command stands for any. */
static bool takes(const struct cli_command *command, struct tt_str name)
{
    for (const struct cli_command *const *each = cli_commands; *each; each++)
        for (struct cli_option_walk walk = {*each}; cli_next_option(&walk);)
            if ((!command || command == *each) && tt_str_is(name, walk.option->name))
                return true;
    return false;
}

static void check_taken(const struct cli_command *command, const char *names, const char *where)
{
    for (struct tt_str rest = tt_str_of(names), name; tt_str_split(&rest, '\n', &name);)
        ck_assert_msg(!name.len || tt_str_is(name, "version") || takes(command, name),
                      "%s has --%.*s, which is no option there", where, TT_STR_ARGS(name));
}

START_TEST(every_option_in_the_manual_exists)
{
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        check_taken(*command, options_in(page_of(*command), "^\\.It "), page_of(*command));
    check_taken(NULL, options_in("man/*.[1-7]", "Fl -"), "the manual");
}
END_TEST

START_TEST(every_example_uses_only_its_commands_options)
{
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const char *name = (*command)->name;
        check_taken(
            *command,
            shell_output("trace-tool help %s | cat - man/*.[1-7] | grep -o 'trace-tool %s [^|]*' | "
                         "grep -o -e ' --[a-z][a-z-]*' | cut -c4-",
                         name, name),
            tt_test_format("an example of %s", name));
    }
}
END_TEST

START_TEST(every_warning_code_is_in_the_manual)
{
    const char *pages = shell_output("cat man/*.[1-7]");
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        tt_assert_holds(pages, tt_test_format("Li %s", tt_warning_name(code)));
}
END_TEST

TT_RUN_TESTS(every_command_and_option_is_in_the_manual,
             every_choice_is_on_its_commands_page_or_in_the_overview,
             every_option_in_the_manual_exists, every_example_uses_only_its_commands_options,
             every_warning_code_is_in_the_manual)
