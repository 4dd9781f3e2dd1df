#include "help.h"

enum { HELP_COLUMN = 24, LINE_WIDTH = 80 };

/* The groups that `help options` explains. A command's help only names them, to fit a screen. */
static const struct {
    enum cli_group group;
    const char *title;
} shared_topics[] = {
    {CLI_GROUP_SELECT, "Selection. An RE is a whole name from the trace, or else a PCRE2 pattern."},
    {CLI_GROUP_STACKS, "Stacks:"},
    {CLI_GROUP_GENERAL, "General:"},
};

void cli_write_overview(struct tt_output *out)
{
    tt_write_text(
        out, "usage: trace-tool COMMAND [OPTIONS] FILE...\n"
             "Shows where the time went in a trace or profile from workerd, Chrome, Node, perf\n"
             "or pprof. A FILE may be compressed, a directory, or - for standard input.\n\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        tt_write_format(out, "  %-12s%s\n", (*command)->name, (*command)->summary);
    tt_write_text(
        out, "\nSee also `trace-tool COMMAND --help`, `--version` and `completions --help`, and\n"
             "for how to record a trace, `man trace-tool-formats`.\n\nExamples:\n"
             "  trace-tool trace.perfetto\n"
             "  trace-tool top trace.perfetto\n"
             "  trace-tool flamegraph trace.perfetto > flamegraph.svg\n");
}

/* Returns the column that it ends in. A long list of choices goes on under its start. */
static size_t write_spelling(struct tt_output *out, const struct cli_option *option)
{
    size_t used = strlen(option->letter ? "  -x, --" : "  --") + strlen(option->name);
    tt_write_text(out, "  ");
    if (option->letter)
        tt_write_format(out, "-%c, ", option->letter);
    tt_write_format(out, "--%s", option->name);
    if (!option->argument)
        return used;

    size_t indent = used;
    char separator = ' ';
    for (struct tt_str rest = tt_str_of(option->argument), word; tt_str_split(&rest, '|', &word);) {
        if (used + 1 + word.len > LINE_WIDTH) {
            tt_write_char(out, '\n');
            tt_write_spaces(out, used = indent);
        }
        tt_write_format(out, "%c%.*s", separator, TT_STR_ARGS(word));
        used += 1 + word.len;
        separator = '|';
    }
    return used;
}

/* Puts `word` on this line if it fits, and else on the next, after `indent` spaces. */
static void write_wrapped(struct tt_output *out, const char *prefix, struct tt_str word,
                          size_t indent, size_t *used)
{
    size_t width = strlen(prefix) + word.len, gap = *used < indent ? indent - *used : 1;
    if (*used + gap + width > LINE_WIDTH) {
        tt_write_char(out, '\n');
        *used = 0;
        gap = indent;
    }
    tt_write_spaces(out, gap);
    tt_write_format(out, "%s%.*s", prefix, TT_STR_ARGS(word));
    *used += gap + width;
}

static void write_option(struct tt_output *out, const struct cli_option *option)
{
    size_t used = write_spelling(out, option);
    struct tt_str rest = tt_str_of(option->help), word;
    if (used + 2 > HELP_COLUMN && used + 2 + rest.len > LINE_WIDTH) {
        used = LINE_WIDTH;
    } else {
        tt_write_char(out, ' ');
        used++;
    }
    while (tt_str_split(&rest, ' ', &word))
        write_wrapped(out, "", word, HELP_COLUMN, &used);
    tt_write_char(out, '\n');
}

static bool is_only_named(const struct cli_option_walk *walk)
{
    for (size_t i = 0; i < TT_COUNT(shared_topics); i++)
        if (walk->groups_begun == shared_topics[i].group + 1U)
            return true;
    return false;
}

static void write_shared_names(struct tt_output *out, const struct cli_command *command)
{
    size_t used = LINE_WIDTH;
    tt_write_text(out, "\nShared options, which `trace-tool help options` explains:");
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);) {
        const char with_letter[] = {'-', walk.option->letter, '|', '-', '-', '\0'};
        if (is_only_named(&walk))
            write_wrapped(out, walk.option->letter ? with_letter : "--",
                          tt_str_of(walk.option->name), 2, &used);
    }
    tt_write_char(out, '\n');
}

void cli_write_command_help(struct tt_output *out, const struct cli_command *command)
{
    tt_write_format(out, "usage: trace-tool %s [OPTIONS] %s\n%c%s.\n\n", command->name,
                    command->operands ? command->operands : "FILE...",
                    command->summary[0] - 'a' + 'A', command->summary + 1);
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);)
        if (!is_only_named(&walk))
            write_option(out, walk.option);

    write_shared_names(out, command);
    tt_write_format(out, "\nExamples:\n%s", command->examples);
}

void cli_write_shared_help(struct tt_output *out)
{
    for (size_t i = 0; i < TT_COUNT(shared_topics); i++) {
        tt_write_format(out, "%s\n", shared_topics[i].title);
        for (const struct cli_option *option = cli_group_options(shared_topics[i].group);
             option->name; option++)
            write_option(out, option);
    }
    tt_write_text(out,
                  "\nExamples:\n"
                  "  trace-tool top --thread CrRendererMain --since 1.5s --until 2s trace.json.gz\n"
                  "  trace-tool tree --hide 'node_modules|^node:' -o tree.txt app.cpuprofile\n");
}

void cli_write_completions_help(struct tt_output *out)
{
    tt_write_text(out,
                  "usage: trace-tool completions bash|zsh|fish\n"
                  "Print the script with which a shell completes commands, options and choices.\n"
                  "`make install` and the Debian package put these scripts in place.\n\n"
                  "Examples:\n"
                  "  eval \"$(trace-tool completions bash)\"   # in ~/.bashrc\n"
                  "  eval \"$(trace-tool completions zsh)\"    # in ~/.zshrc, after compinit\n"
                  "  trace-tool completions fish | source    # in ~/.config/fish/config.fish\n");
}
