#include "completions/shells.h"

/* Fish's own __fish_seen_subcommand_from would take the value in `top --name diff` for a command.
 */
static const char head[] =
    "# fish completion for trace-tool\n"
    "function __trace_tool_at\n"
    "    set -l words (commandline -opc) first\n"
    "    contains -- (string replace -r -- '.*[./].*|^-$' report $words[2]) $argv\n"
    "end\n"
    "complete -c trace-tool -n '__trace_tool_at first' -l help -d 'list the commands'\n"
    "complete -c trace-tool -n '__trace_tool_at first' -l version -d 'give the version'\n"
    "complete -c trace-tool -n '__trace_tool_at first' -a help -d 'explain a command'\n"
    "complete -c trace-tool -n '__trace_tool_at first' -a completions -d 'print a completion "
    "script'\n"
    "complete -c trace-tool -n '__trace_tool_at help' -f -a options -d 'the options that commands "
    "share'\n"
    "complete -c trace-tool -n '__trace_tool_at completions' -f -a '";

static void end_with_description(struct tt_output *out, const char *text)
{
    tt_write_text(out, " -d \"");
    cli_write_escaped(out, text, "\\\"$");
    tt_write_text(out, "\"\n");
}

static void write_option(struct tt_output *out, const struct cli_command *command,
                         const struct cli_option *option)
{
    const char *choices = cli_option_choices(option);
    tt_write_text(out, "complete -c trace-tool -n '__trace_tool_at ");
    cli_write_names(out, command, ' ');
    tt_write_format(out, "' -l %s", option->name);
    if (option->letter)
        tt_write_format(out, " -s %c", option->letter);
    if (option->argument)
        tt_write_text(out, cli_option_takes_path(option) ? " -r" : " -x");
    if (choices) {
        tt_write_text(out, " -a '");
        cli_write_choices(out, choices);
        tt_write_char(out, '\'');
    }
    end_with_description(out, option->help);
}

void cli_complete_fish(struct tt_output *out)
{
    tt_write_text(out, head);
    cli_write_choices(out, CLI_SHELLS);
    tt_write_text(out, "'\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        tt_write_format(out, "complete -c trace-tool -n '__trace_tool_at first help' -a %s",
                        (*command)->name);
        end_with_description(out, (*command)->summary);
        for (struct cli_option_walk walk = {*command}; cli_next_option(&walk);)
            write_option(out, *command, walk.option);
    }
}
