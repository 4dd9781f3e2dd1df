/* The script works both as _trace-tool in $fpath and when it is evaluated. */
#include "completions/shells.h"

#define SPECIAL "\\\"$`[]"

static const char choose_command[] =
    "    )\n"
    "    if ((CURRENT == 2)); then\n"
    "        commands+=('help:explain a command' 'completions:print a completion script')\n"
    "        [[ $PREFIX == -* ]] && commands=('--help:list the commands' '--version:give the "
    "version')\n"
    "        _describe command commands || _files\n"
    "        return\n"
    "    fi\n"
    "    local command=$words[2]\n"
    "    [[ $command == (*[./]*|-) ]] && command=report\n"
    "    shift words\n"
    "    ((CURRENT--))\n"
    "    case $command in\n"
    "    help)\n"
    "        commands+=('options:the options that commands share')\n"
    "        _describe topic commands ;;\n"
    "    completions) compadd ";

static const char tail[] = "    esac\n"
                           "}\n"
                           "if [[ $funcstack[1] == _trace-tool ]]; then\n"
                           "    _trace-tool \"$@\"\n"
                           "else\n"
                           "    compdef _trace-tool trace-tool\n"
                           "fi\n";

/* One argument of _arguments, such as "--sort=[what to rank by]:value:(self total)". */
static void write_specification(struct tt_output *out, const struct cli_option *option,
                                bool by_letter)
{
    const char *choices = cli_option_choices(option);
    tt_write_format(out, "            \"%s", option->value == CLI_TEXTS ? "*" : "");
    if (by_letter)
        tt_write_format(out, "-%c%s[", option->letter, option->argument ? "+" : "");
    else
        tt_write_format(out, "--%s%s[", option->name, option->argument ? "=" : "");
    cli_write_escaped(out, option->help, SPECIAL);
    tt_write_char(out, ']');
    if (choices) {
        tt_write_format(out, ":%s:(", option->name);
        cli_write_choices(out, choices);
        tt_write_char(out, ')');
    } else if (option->argument) {
        tt_write_format(out, ":%s:%s", option->argument,
                        cli_option_takes_path(option) ? "_files" : " ");
    }
    tt_write_text(out, "\" \\\n");
}

static void write_command_case(struct tt_output *out, const struct cli_command *command)
{
    tt_write_text(out, "    ");
    cli_write_names(out, command, '|');
    tt_write_text(out, ")\n        _arguments -S \\\n");
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);) {
        write_specification(out, walk.option, false);
        if (walk.option->letter)
            write_specification(out, walk.option, true);
    }
    tt_write_text(out, "            '*:trace:_files' ;;\n");
}

void cli_complete_zsh(struct tt_output *out)
{
    tt_write_text(out, "#compdef trace-tool\n_trace-tool() {\n    local -a commands=(\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        tt_write_format(out, "        \"%s:", (*command)->name);
        cli_write_escaped(out, (*command)->summary, SPECIAL);
        tt_write_text(out, "\"\n");
    }
    tt_write_text(out, choose_command);
    cli_write_choices(out, CLI_SHELLS);
    tt_write_text(out, " ;;\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        write_command_case(out, *command);
    tt_write_text(out, tail);
}
