/* Options, help and the exit status for bad usage. */
#include "command.h"
#include "tests/shell.h"

#define TRACE " testdata/workerd.perfetto"

START_TEST(options_stand_anywhere_and_take_values_in_either_way)
{
    const char *expected = shell_output("trace-tool top -n 2 --format csv" TRACE);
    ck_assert_str_eq(shell_output("trace-tool bottom-up" TRACE " --format=csv -n2"), expected);
    ck_assert_str_eq(shell_output("trace-tool top --limit 2 --format csv -- - <" TRACE), expected);
}
END_TEST

START_TEST(bad_usage_is_exit_2_and_says_what_was_meant)
{
    static const char *const cases[][2] = {
        {"", "no command"},
        {"top", "no input"},
        {"stast" TRACE, "did you mean 'stats'?"},
        {"bottomup" TRACE, "did you mean 'bottom-up'?"},
        {"--verison", "did you mean '--version'?"},
        {"help optoins", "did you mean 'help options'?"},
        {"xyzzy", "`trace-tool --help` lists them"},
        {"testdata", "for a report on that path, write ./testdata"},
        {"-n 5 top" TRACE, "a command must come before -n"},
        {"completions", "completions needs a shell: bash|zsh|fish"},
        {"completions zhs", "did you mean 'zsh'?"},
        {"top -output x" TRACE, "unknown option -output; did you mean --output?"},
        {"top -fromat=json" TRACE, "unknown option -fromat; did you mean --format?"},
        {"top -x" TRACE, "unknown option -x; --help lists"},
        {"top --format jsno" TRACE, "did you mean 'json'?"},
        {"top --form json" TRACE, "unknown option --form; did you mean --format?"},
        {"top --format xml" TRACE, "'xml' is not one of table|json|csv|markdown|yaml"},
        {"top" TRACE " -n", "-n needs a value"},
        {"top -n -1" TRACE, "expected a whole number"},
        {"top --strict=yes" TRACE, "--strict takes no value"},
        {"top --name a --name b" TRACE, "--name is given twice; join the patterns with |"},
        {"top --category a --category b" TRACE, "twice; join the items with commas"},
        {"top -o $TMP/a -o $TMP/b" TRACE, "--output is given twice; it takes one value"},
        {"top --since 2ms --until 1ms" TRACE, "--since must come before --until"},
        {"top --arg url" TRACE, "expected KEY=PATTERN"},
        {"txt --raw --name a" TRACE, "--raw prints whole files"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        tt_assert_holds(shell_failure(2, tt_test_format("trace-tool %s", cases[i][0])),
                        cases[i][1]);
}
END_TEST

START_TEST(bad_pattern_or_duration_is_pointed_at)
{
    tt_assert_holds(shell_failure(2, "trace-tool top --focus 'ab)c'" TRACE),
                    "--focus: unmatched closing parenthesis\n    ab)c\n      ^\n");
    tt_assert_holds(shell_failure(2, "trace-tool top --since 1.5x" TRACE),
                    "--since: expected a unit: ns, us, ms, s, min or h\n    1.5x\n       ^\n");
}
END_TEST

START_TEST(help_and_version_go_to_standard_output)
{
    tt_assert_holds(shell_output("trace-tool --help"), "\n  top ");
    tt_assert_holds(shell_output("trace-tool tree --help"), "--reverse");
    tt_assert_holds(shell_output("trace-tool help options"), "--during RE");
    ck_assert_str_eq(shell_output("trace-tool --version"), "trace-tool " TT_VERSION "\n");
}
END_TEST

static void check_help(const char *topic, size_t most_lines)
{
    const char *help = shell_output("trace-tool help %s", topic),
               *examples = strstr(help, "\nExamples:\n");
    size_t count = 0;
    for (struct tt_str rest = tt_str_of(help), line; tt_str_split(&rest, '\n', &line); count++) {
        ck_assert_msg(line.len <= 80, "too wide: %.*s", TT_STR_ARGS(line));
        ck_assert_msg(examples && (line.ptr <= examples + 1 || tt_str_find(line, "trace-tool ")),
                      "help %s does not end with examples", topic);
    }
    ck_assert_msg(count <= most_lines, "help %s has %zu lines", topic, count);
}

START_TEST(each_help_is_short_and_ends_with_examples)
{
    check_help("", 36);
    tt_assert_holds(shell_output("trace-tool --help"),
                    "\nLook into a file, or export it:\n  info ");
    check_help("completions", 24);
    check_help("options", 60);
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        check_help((*command)->name, 40);
}
END_TEST

START_TEST(descriptions_of_options_start_in_one_column)
{
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const char *help = shell_output("trace-tool help %s", (*command)->name);
        for (const struct cli_option *own = (*command)->options; own && own->name; own++) {
            const char *name = strstr(help, tt_test_format(" --%s ", own->name));
            ck_assert_ptr_nonnull(name);
            const char *text = strstr(name, tt_test_format("  %.20s", own->help));
            ck_assert_msg(text && text[2 - 25] == '\n', "--%s is not aligned", own->name);
        }
    }
}
END_TEST

START_TEST(help_and_completions_name_every_option)
{
    const char *fish = shell_output("trace-tool completions fish"),
               *zsh = shell_output("trace-tool completions zsh"),
               *bash = shell_output("trace-tool completions bash");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const char *help = shell_output("trace-tool %s --help", (*command)->name);
        for (struct cli_option_walk walk = {*command}; cli_next_option(&walk);) {
            const char *spelling = tt_test_format("--%s", walk.option->name);
            tt_assert_holds(help, spelling);
            tt_assert_holds(bash, spelling);
            tt_assert_holds(zsh, spelling);
            tt_assert_holds(fish, tt_test_format("-l %s ", walk.option->name));
        }
    }
}
END_TEST

TT_RUN_TESTS(descriptions_of_options_start_in_one_column, each_help_is_short_and_ends_with_examples,
             help_and_completions_name_every_option,
             options_stand_anywhere_and_take_values_in_either_way,
             bad_usage_is_exit_2_and_says_what_was_meant, bad_pattern_or_duration_is_pointed_at,
             help_and_version_go_to_standard_output)
