#include "completions.h"

#include "command.h"

#define SHELLS "bash|zsh|fish"

/* The words that an option's value may be, as "a|b|c", or NULL if they are not known. */
static const char *option_choices(const struct cli_option *option)
{
    if (option->value == CLI_METRIC)
        return TT_METRIC_NAMES;
    return option->value == CLI_CHOICE ? option->argument : NULL;
}

static bool takes_path(const struct cli_option *option)
{
    return option->argument && tt_str_matches(tt_str_of(option->argument), "FILE,PATH");
}

/* Writes "a|b|c" as "a b c". */
static void write_choices(struct tt_output *out, const char *choices)
{
    for (; *choices; choices++)
        tt_write_char(out, (char)(*choices == '|' ? ' ' : *choices));
}

static void write_name_and_alias(struct tt_output *out, const struct cli_command *command,
                                 char separator)
{
    tt_write_text(out, command->name);
    if (command->alias)
        tt_write_format(out, "%c%s", separator, command->alias);
}

/* Writes `text` for use inside double quotes, with a backslash before each of `special`. */
static void write_escaped(struct tt_output *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            tt_write_char(out, '\\');
        tt_write_char(out, *text);
    }
}

/* The bash script needs neither the bash-completion package nor a bash newer than macOS's 3.2.
 * Where it offers nothing, `-o default` offers files. Bash treats the = in --format=json as a word
 * of its own. */
static const char bash_head[] =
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

static const char bash_tail[] =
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

/* A value that is neither a choice nor a path gets a blank offer, so no files are offered. */
static void write_bash_option(struct tt_output *out, const struct cli_option *option)
{
    const char *choices = option_choices(option);
    tt_write_format(out, "        --%s", option->name);
    if (option->letter)
        tt_write_format(out, "|-%c", option->letter);
    tt_write_text(out, ") offers='");
    write_choices(out, choices ? choices : takes_path(option) ? "" : " ");
    tt_write_text(out, "' ;;\n");
}

static void write_bash_command(struct tt_output *out, const struct cli_command *command)
{
    tt_write_text(out, "    ");
    write_name_and_alias(out, command, '|');
    tt_write_text(out, ")\n        case $before in\n");
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);)
        if (walk.option->argument)
            write_bash_option(out, walk.option);
    tt_write_text(out, "        *) [[ $word == -* ]] && offers='");
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);)
        tt_write_format(out, " --%s", walk.option->name);
    tt_write_text(out, "' ;;\n        esac ;;\n");
}

static void write_bash_script(struct tt_output *out)
{
    tt_write_text(out, bash_head);
    tt_write_text(out, "    '') offers='help completions");
    write_command_names(out);
    tt_write_text(out, "'\n        [[ $word == -* ]] && offers='--help --version' ;;\n"
                       "    help) offers='options");
    write_command_names(out);
    tt_write_text(out, "' ;;\n    completions) offers='");
    write_choices(out, SHELLS);
    tt_write_text(out, "' ;;\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        write_bash_command(out, *command);
    tt_write_text(out, bash_tail);
}

#define ZSH_SPECIAL "\\\"$`[]"

/* The zsh script works both as _trace-tool in $fpath and when it is evaluated. */
static const char zsh_choose_command[] =
    "    )\n"
    "    if ((CURRENT == 2)); then\n"
    "        commands+=('help:explain a command' 'completions:print a completion script')\n"
    "        [[ $PREFIX == -* ]] && commands=('--help:list the commands' '--version:print the "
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

static const char zsh_tail[] = "    esac\n"
                               "}\n"
                               "if [[ $funcstack[1] == _trace-tool ]]; then\n"
                               "    _trace-tool \"$@\"\n"
                               "else\n"
                               "    compdef _trace-tool trace-tool\n"
                               "fi\n";

/* One argument of _arguments, such as "--sort=[what to rank by]:value:(self total)". */
static void write_zsh_option(struct tt_output *out, const struct cli_option *option, bool by_letter)
{
    const char *choices = option_choices(option);
    tt_write_format(out, "            \"%s", cli_option_repeats(option) ? "*" : "");
    if (by_letter)
        tt_write_format(out, "-%c%s[", option->letter, option->argument ? "+" : "");
    else
        tt_write_format(out, "--%s%s[", option->name, option->argument ? "=" : "");
    write_escaped(out, option->help, ZSH_SPECIAL);
    tt_write_char(out, ']');
    if (choices) {
        tt_write_format(out, ":%s:(", option->name);
        write_choices(out, choices);
        tt_write_char(out, ')');
    } else if (option->argument) {
        tt_write_format(out, ":%s:%s", option->argument, takes_path(option) ? "_files" : " ");
    }
    tt_write_text(out, "\" \\\n");
}

static void write_zsh_command(struct tt_output *out, const struct cli_command *command)
{
    tt_write_text(out, "    ");
    write_name_and_alias(out, command, '|');
    tt_write_text(out, ")\n        _arguments -S \\\n");
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);) {
        write_zsh_option(out, walk.option, false);
        if (walk.option->letter)
            write_zsh_option(out, walk.option, true);
    }
    tt_write_text(out, "            '*:trace:_files' ;;\n");
}

static void write_zsh_script(struct tt_output *out)
{
    tt_write_text(out, "#compdef trace-tool\n_trace-tool() {\n    local -a commands=(\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        tt_write_format(out, "        \"%s:", (*command)->name);
        write_escaped(out, (*command)->summary, ZSH_SPECIAL);
        tt_write_text(out, "\"\n");
    }
    tt_write_text(out, zsh_choose_command);
    write_choices(out, SHELLS);
    tt_write_text(out, " ;;\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        write_zsh_command(out, *command);
    tt_write_text(out, zsh_tail);
}

/* Fish's own __fish_seen_subcommand_from would take the value in `top --name diff` for a command.
 */
static const char fish_head[] =
    "# fish completion for trace-tool\n"
    "function __trace_tool_at\n"
    "    set -l words (commandline -opc) first\n"
    "    contains -- (string replace -r -- '.*[./].*|^-$' report $words[2]) $argv\n"
    "end\n"
    "complete -c trace-tool -n '__trace_tool_at first' -l help -d 'list the commands'\n"
    "complete -c trace-tool -n '__trace_tool_at first' -l version -d 'print the version'\n"
    "complete -c trace-tool -n '__trace_tool_at first' -a help -d 'explain a command'\n"
    "complete -c trace-tool -n '__trace_tool_at first' -a completions -d 'print a completion "
    "script'\n"
    "complete -c trace-tool -n '__trace_tool_at help' -f -a options -d 'the options that commands "
    "share'\n"
    "complete -c trace-tool -n '__trace_tool_at completions' -f -a '";

static void write_fish_description(struct tt_output *out, const char *text)
{
    tt_write_text(out, " -d \"");
    write_escaped(out, text, "\\\"$");
    tt_write_text(out, "\"\n");
}

static void write_fish_option(struct tt_output *out, const struct cli_command *command,
                              const struct cli_option *option)
{
    const char *choices = option_choices(option);
    tt_write_text(out, "complete -c trace-tool -n '__trace_tool_at ");
    write_name_and_alias(out, command, ' ');
    tt_write_format(out, "' -l %s", option->name);
    if (option->letter)
        tt_write_format(out, " -s %c", option->letter);
    if (option->argument)
        tt_write_text(out, takes_path(option) ? " -r" : " -x");
    if (choices) {
        tt_write_text(out, " -a '");
        write_choices(out, choices);
        tt_write_char(out, '\'');
    }
    write_fish_description(out, option->help);
}

static void write_fish_script(struct tt_output *out)
{
    tt_write_text(out, fish_head);
    write_choices(out, SHELLS);
    tt_write_text(out, "'\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        tt_write_format(out, "complete -c trace-tool -n '__trace_tool_at first help' -a %s",
                        (*command)->name);
        write_fish_description(out, (*command)->summary);
        for (struct cli_option_walk walk = {*command}; cli_next_option(&walk);)
            write_fish_option(out, *command, walk.option);
    }
}

bool cli_write_completions(struct tt_output *out, const char *shell, struct tt_error *err)
{
    static void (*const writers[])(struct tt_output *) = {write_bash_script, write_zsh_script,
                                                          write_fish_script};
    int choice;
    if (!shell)
        return tt_fail(err, TT_ERROR_USAGE, "completions needs a shell: " SHELLS);
    if (!cli_choose("completions", SHELLS, shell, &choice, err))
        return false;
    writers[choice](out);
    return true;
}
