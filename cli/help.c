#include "help.h"

enum { HELP_COLUMN = 24, LINE_WIDTH = 80 };

void cli_write_overview(struct tt_output *out)
{
    tt_write_text(
        out, "usage: trace-tool COMMAND [OPTIONS] FILE...\n\n"
             "Shows where the time went in a trace or profile from workerd, Chrome, Node, perf\n"
             "or pprof. A FILE may be compressed, a directory, or - for standard input.\n\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        tt_write_format(out, "  %-12s%s\n", (*command)->name, (*command)->summary);
    tt_write_text(
        out, "\n`trace-tool COMMAND --help` lists a command's options, and `trace-tool --version`\n"
             "gives the version. To record a trace, see `man trace-tool-formats`.\n\n"
             "Examples:\n"
             "  trace-tool txt trace.perfetto\n"
             "  trace-tool top trace.perfetto\n"
             "  trace-tool flamegraph trace.perfetto > flamegraph.svg\n");
}

static size_t spelling_width(const struct cli_option *option)
{
    return strlen(option->letter ? "-x, --" : "--") + strlen(option->name) +
           (option->argument ? 1 + strlen(option->argument) : 0);
}

static void write_spelling(struct tt_output *out, const struct cli_option *option)
{
    if (option->letter)
        tt_write_format(out, "-%c, ", option->letter);
    tt_write_format(out, "--%s%s%s", option->name, option->argument ? " " : "",
                    option->argument ? option->argument : "");
}

static bool is_among(const struct cli_option *option, const struct cli_option *options)
{
    for (; options && options->name; options++)
        if (strcmp(options->name, option->name) == 0)
            return true;
    return false;
}

/* A command's own option hides a shared one of the same name. */
static void write_options(struct tt_output *out, const struct cli_option *options,
                          const struct cli_option *hiding)
{
    for (const struct cli_option *option = options; option && option->name; option++) {
        if (is_among(option, hiding))
            continue;
        size_t used = 2 + spelling_width(option);
        tt_write_text(out, "  ");
        write_spelling(out, option);
        if (used + 2 + strlen(option->help) > LINE_WIDTH) {
            tt_write_char(out, '\n');
            used = 0;
        }
        tt_write_spaces(out, used + 2 > HELP_COLUMN ? 2 : HELP_COLUMN - used);
        tt_write_format(out, "%s\n", option->help);
    }
}

/* Options that every command shares are only named, so that the help fits a screen. */
static void write_spellings(struct tt_output *out, const char *title,
                            const struct cli_option *options)
{
    size_t used = LINE_WIDTH;
    tt_write_format(out, "\n%s", title);
    for (const struct cli_option *option = options; option->name; option++) {
        if (used + 2 + spelling_width(option) > LINE_WIDTH) {
            tt_write_char(out, '\n');
            used = 0;
        }
        tt_write_text(out, "  ");
        write_spelling(out, option);
        used += 2 + spelling_width(option);
    }
    tt_write_char(out, '\n');
}

void cli_write_command_help(struct tt_output *out, const struct cli_command *command)
{
    tt_write_format(out, "usage: trace-tool %s [OPTIONS] %s\n\n%c%s.\n\n", command->name,
                    command->operands ? command->operands : "FILE...",
                    command->summary[0] - 'a' + 'A', command->summary + 1);
    write_options(out, command->options, NULL);
    for (enum cli_group group = 0; group < CLI_GROUPS; group++)
        if (cli_command_takes(command, group) && group != CLI_GROUP_SELECT &&
            group != CLI_GROUP_GENERAL)
            write_options(out, cli_group_options(group), command->options);
    if (cli_command_takes(command, CLI_GROUP_SELECT))
        write_spellings(out, "Selection, which `trace-tool help options` explains:",
                        cli_group_options(CLI_GROUP_SELECT));
    write_spellings(out, "General:", cli_group_options(CLI_GROUP_GENERAL));
    tt_write_format(out, "\nExamples:\n%s", command->examples);
}

void cli_write_shared_help(struct tt_output *out)
{
    tt_write_text(out,
                  "Selection. An RE is a whole name from the trace, or else a PCRE2 pattern.\n");
    write_options(out, cli_group_options(CLI_GROUP_SELECT), NULL);
    tt_write_text(out, "\nGeneral:\n");
    write_options(out, cli_group_options(CLI_GROUP_GENERAL), NULL);
}
