#include "command.h"

#include "base/nearest.h"

const struct cli_command *const cli_commands[] = {
    &cli_info,     &cli_txt,    &cli_top,  &cli_tree,  &cli_flamegraph, &cli_chart, &cli_stats,
    &cli_requests, &cli_report, &cli_diff, &cli_check, &cli_convert,    NULL};

const struct cli_command *cli_find_command(const char *word, struct tt_error *err)
{
    struct tt_nearest nearest = {.typed = tt_str_of(word)};
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp(word, (*command)->name) == 0 ||
            ((*command)->alias && strcmp(word, (*command)->alias) == 0))
            return *command;
        tt_nearest_consider(&nearest, tt_str_of((*command)->name));
    }
    struct tt_nearest_hint hint = tt_nearest_hint(&nearest);
    tt_fail(err, TT_ERROR_USAGE, "unknown command '%s'; %s", word,
            nearest.count ? hint.text : "trace-tool --help lists them");
    return NULL;
}
