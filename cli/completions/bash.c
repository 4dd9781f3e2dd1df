/* The script needs neither the bash-completion package nor a bash newer than macOS's 3.2. Where it
 * offers nothing, `-o default` offers files. */
#include "completions/shells.h"

/* Bash makes a word of the = in --format=json. */
static const char head[] =
    "# bash completion for trace-tool\n"
    "_trace_tool() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command=${COMP_WORDS[1]} offers=\n"
    "    if [[ $word == = ]]; then\n"
    "        word=\n"
    "    elif [[ $before == = ]]; then\n"
    "        before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    fi\n"
    "    [[ $command == *[./]* || $command == - ]] && command=report\n"
    "    ((COMP_CWORD == 1)) && command=\n"
    "    case $command in\n";

static const char tail[] =
    "    esac\n"
    "    COMPREPLY=()\n"
    "    local offer\n"
    "    while read -r -d ' ' offer; do\n"
    "        [[ $offer && $offer == \"$word\"* ]] && COMPREPLY+=(\"$offer\")\n"
    "    done <<<\"$offers \"\n"
    "    [[ -z $offers || -z $command ]] || compopt +o default 2>/dev/null\n"
    "    return 0\n"
    "}\n"
    "complete -o default -F _trace_tool trace-tool\n";

static void write_command_names(struct tt_output *out)
{
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        tt_write_format(out, " %s", (*command)->name);
}

/* A value that is neither a choice nor a path gets a blank offer, which keeps files away. */
static void write_value_case(struct tt_output *out, const struct cli_option *option)
{
    const char *choices = cli_option_choices(option);
    tt_write_format(out, "        --%s", option->name);
    if (option->letter)
        tt_write_format(out, "|-%c", option->letter);
    tt_write_text(out, ") offers='");
    cli_write_choices(out, choices ? choices : cli_option_takes_path(option) ? "" : " ");
    tt_write_text(out, "' ;;\n");
}

static void write_command_case(struct tt_output *out, const struct cli_command *command)
{
    tt_write_text(out, "    ");
    cli_write_names(out, command, '|');
    tt_write_text(out, ")\n        case $before in\n");
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);)
        if (walk.option->argument)
            write_value_case(out, walk.option);
    tt_write_text(out, "        *) [[ $word == -* ]] && offers='");
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);)
        tt_write_format(out, " --%s", walk.option->name);
    tt_write_text(out, "' ;;\n        esac ;;\n");
}

void cli_complete_bash(struct tt_output *out)
{
    tt_write_text(out, head);
    tt_write_text(out, "    '') offers='help completions");
    write_command_names(out);
    tt_write_text(out, "'\n        [[ $word == -* ]] && offers='--help --version' ;;\n"
                       "    help) offers='options");
    write_command_names(out);
    tt_write_text(out, "' ;;\n    completions) offers='");
    cli_write_choices(out, CLI_SHELLS);
    tt_write_text(out, "' ;;\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        write_command_case(out, *command);
    tt_write_text(out, tail);
}
