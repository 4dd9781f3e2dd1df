#include "command.h"

#include <unistd.h>

#include "base/nearest.h"

/* In the order of the jobs in help.c. */
const struct cli_command *const cli_commands[] = {
    &cli_record,   &cli_report, &cli_top,   &cli_tree,    &cli_list,    &cli_flamegraph,
    &cli_requests, &cli_chart,  &cli_stats, &cli_heap,    &cli_compare, &cli_diff,
    &cli_check,    &cli_info,   &cli_txt,   &cli_convert, NULL};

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

static bool borrows(const struct cli_borrowed *borrowed, const struct cli_option *option)
{
    return borrowed->from && tt_str_matches(tt_str_of(option->name), borrowed->names);
}

static bool is_overridden(const struct cli_option *shared, const struct cli_command *command)
{
    for (const struct cli_option *own = command->options; own && own->name; own++)
        if (strcmp(own->name, shared->name) == 0)
            return true;
    for (size_t i = 0; i < TT_COUNT(command->borrowed); i++)
        if (borrows(&command->borrowed[i], shared))
            return true;
    return false;
}

/* Moves to the start of the next table, which may be NULL. False at the end. */
static bool next_table(struct cli_option_walk *walk)
{
    const struct cli_command *command = walk->command;
    if (walk->groups_begun < CLI_GROUPS) {
        enum cli_group group = walk->groups_begun++;
        walk->option = cli_command_takes(command, group) ? cli_group_options(group) : NULL;
        return true;
    }
    walk->borrowed = walk->borrowed ? walk->borrowed + 1 : command->borrowed;
    if (walk->borrowed == command->borrowed + TT_COUNT(command->borrowed) || !walk->borrowed->from)
        return false;
    walk->option = walk->borrowed->from->options;
    return true;
}

bool cli_next_option(struct cli_option_walk *walk)
{
    walk->option = walk->option ? walk->option + 1 : walk->command->options;
    do {
        for (; walk->option && walk->option->name; walk->option++)
            if (walk->borrowed ? borrows(walk->borrowed, walk->option)
                               : !walk->groups_begun || !is_overridden(walk->option, walk->command))
                return true;
    } while (next_table(walk));
    return false;
}
