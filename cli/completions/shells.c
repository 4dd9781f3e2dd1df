#include "completions/shells.h"

const char *cli_option_choices(const struct cli_option *option)
{
    if (option->value == CLI_METRIC)
        return TT_METRIC_NAMES;
    return option->value == CLI_CHOICE ? option->argument : NULL;
}

bool cli_option_takes_path(const struct cli_option *option)
{
    return option->argument && tt_str_matches(tt_str_of(option->argument), "FILE,PATH");
}

void cli_write_choices(struct tt_output *out, const char *choices)
{
    for (; *choices; choices++)
        tt_write_char(out, (char)(*choices == '|' ? ' ' : *choices));
}

void cli_write_names(struct tt_output *out, const struct cli_command *command, char separator)
{
    tt_write_text(out, command->name);
    if (command->alias)
        tt_write_format(out, "%c%s", separator, command->alias);
}

void cli_write_escaped(struct tt_output *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            tt_write_char(out, '\\');
        tt_write_char(out, *text);
    }
}
