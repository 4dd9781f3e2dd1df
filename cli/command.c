#include "command.h"

#include <unistd.h>

#include "base/nearest.h"

const struct cli_command *const cli_commands[] = {
    &cli_record, &cli_info,     &cli_txt,    &cli_top,  &cli_tree,  &cli_flamegraph, &cli_chart,
    &cli_stats,  &cli_requests, &cli_report, &cli_diff, &cli_check, &cli_convert,    NULL};

static void fail_unknown_command(const char *word, struct tt_nearest *nearest, struct tt_error *err)
{
    /* cli_main() handles these itself. */
    static const char *const others[] = {"help", "help options", "--help", "--version",
                                         "completions"};
    for (size_t i = 0; i < TT_COUNT(others); i++)
        tt_nearest_consider(nearest, tt_str_of(others[i]));

    if (word[0] == '-' && (!nearest->count || word[1] != '-'))
        tt_fail(err, TT_ERROR_USAGE,
                "a command must come before %s; `trace-tool --help` lists them", word);
    else if (access(word, F_OK) == 0)
        tt_fail(err, TT_ERROR_USAGE, "unknown command '%s'; for a report on that path, write ./%s",
                word, word);
    else if (nearest->count)
        tt_fail(err, TT_ERROR_USAGE, "unknown command '%s'; did you mean '%.*s'?", word,
                TT_STR_ARGS(nearest->words[0]));
    else
        tt_fail(err, TT_ERROR_USAGE, "unknown command '%s'; `trace-tool --help` lists them", word);
}

const struct cli_command *cli_find_command(const char *word, struct tt_error *err)
{
    struct tt_nearest nearest = {.typed = tt_str_of(word)};
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const char *names[] = {(*command)->name, (*command)->alias};
        for (size_t i = 0; i < TT_COUNT(names) && names[i]; i++) {
            if (strcmp(word, names[i]) == 0)
                return *command;
            tt_nearest_consider(&nearest, tt_str_of(names[i]));
        }
    }
    fail_unknown_command(word, &nearest, err);
    return NULL;
}

static bool is_overridden(const struct cli_option *shared, const struct cli_command *command)
{
    for (const struct cli_option *own = command->options; own && own->name; own++)
        if (strcmp(own->name, shared->name) == 0)
            return true;
    return false;
}

bool cli_next_option(struct cli_option_walk *walk)
{
    const struct cli_command *command = walk->command;
    const struct cli_option *option = walk->option ? walk->option + 1 : command->options;
    for (;;) {
        for (; option && option->name; option++) {
            if (!walk->groups_begun || !is_overridden(option, command)) {
                walk->option = option;
                return true;
            }
        }
        if (walk->groups_begun == CLI_GROUPS)
            return false;
        enum cli_group group = walk->groups_begun++;
        option = cli_command_takes(command, group) ? cli_group_options(group) : NULL;
    }
}
