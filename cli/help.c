#include "command.h"

enum { HELP_COLUMN = 24, LINE_WIDTH = 80 };

/* The groups that `help options` explains. A command's help only lists their names. */
static const struct {
    enum cli_group group;
    const char *title;
} shared_topics[] = {
    {CLI_GROUP_SELECT,
     "These options choose the part of the trace to analyze. An RE is a PCRE2 regular\n"
     "expression, unless it equals a whole name in the trace."},
    {CLI_GROUP_STACKS, "\nThese options add frames to the stacks:"},
    {CLI_GROUP_GENERAL, "\nEvery command takes these options:"},
};

static const struct {
    const struct cli_command *first;
    const char *heading;
} jobs[] = {
    {&cli_record, "Start here"},
    {&cli_top, "Find the slow code"},
    {&cli_requests, "Find out why something waited"},
    {&cli_heap, "Find a leak"},
    {&cli_compare, "Catch a slowdown in CI"},
    {&cli_info, "Look into a file, or export it"},
};

static void write_commands(struct tt_output *out)
{
    size_t job = 0;
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        if (job < TT_COUNT(jobs) && jobs[job].first == *command)
            tt_write_format(out, "%s:\n", jobs[job++].heading);
        tt_write_format(out, "  %-12s%s\n", (*command)->name, (*command)->summary);
    }
}

void cli_write_overview(struct tt_output *out)
{
    tt_write_text(
        out, "usage: trace-tool COMMAND [OPTIONS] FILE...\n"
             "Shows where the time went in a trace or profile from workerd, Chrome, Node, perf\n"
             "or pprof. A FILE may be compressed. It may also be a directory of traces, or -\n"
             "for standard input.\n\n");
    write_commands(out);
    tt_write_text(
        out, "\nRun `trace-tool COMMAND --help` for a command's options, `trace-tool --version`\n"
             "for the version, and `trace-tool completions --help` to set up shell completion.\n"
             "`man trace-tool-formats` explains how to record a trace by hand.\n\nExamples:\n"
             "  trace-tool record -- node build.js\n"
             "  trace-tool trace.perfetto\n"
             "  trace-tool flamegraph trace.perfetto > flamegraph.svg\n");
}

/* Writes `word` after a space if it fits on this line, and otherwise on the next. Either way, it
 * starts no further left than `indent`. `column` is the length of the line so far. */
static void write_word(struct tt_output *out, const char *prefix, struct tt_str word, size_t indent,
                       size_t *column)
{
    size_t width = strlen(prefix) + word.len, gap = *column < indent ? indent - *column : 1;
    if (*column + gap + width > LINE_WIDTH) {
        tt_write_char(out, '\n');
        *column = 0;
        gap = indent;
    }
    tt_write_spaces(out, gap);
    tt_write_format(out, "%s%.*s", prefix, TT_STR_ARGS(word));
    *column += gap + width;
}

/* Writes "  -n, --limit ROWS", wrapping a long list of choices. Returns the column it ends in. */
static size_t write_option_name(struct tt_output *out, const struct cli_option *option)
{
    size_t column = strlen(option->letter ? "  -x, --" : "  --") + strlen(option->name);
    tt_write_text(out, "  ");
    if (option->letter)
        tt_write_format(out, "-%c, ", option->letter);
    tt_write_format(out, "--%s", option->name);
    if (!option->argument)
        return column;

    size_t indent = column;
    char separator = ' ';
    for (struct tt_str rest = tt_str_of(option->argument), word; tt_str_split(&rest, '|', &word);) {
        if (column + 1 + word.len > LINE_WIDTH) {
            tt_write_char(out, '\n');
            tt_write_spaces(out, column = indent);
        }
        tt_write_format(out, "%c%.*s", separator, TT_STR_ARGS(word));
        column += 1 + word.len;
        separator = '|';
    }
    return column;
}

/* All descriptions start in one column, so that of a long option starts on the next line. */
static void write_option(struct tt_output *out, const struct cli_option *option)
{
    size_t column = write_option_name(out, option);
    if (column + 2 > HELP_COLUMN)
        column = LINE_WIDTH;
    for (struct tt_str rest = tt_str_of(option->help), word; tt_str_split(&rest, ' ', &word);)
        write_word(out, "", word, HELP_COLUMN, &column);
    tt_write_char(out, '\n');
}

static bool is_in_shared_topic(const struct cli_option_walk *walk)
{
    for (size_t i = 0; i < TT_COUNT(shared_topics); i++)
        if (!walk->borrowed && walk->groups_begun == shared_topics[i].group + 1U)
            return true;
    return false;
}

/* Lists the options that come from another command, or with NULL the shared ones. */
static void write_names(struct tt_output *out, const struct cli_command *command,
                        const struct cli_borrowed *borrowed, size_t column)
{
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);) {
        const char with_letter[] = {'-', walk.option->letter, '|', '-', '-', '\0'};
        if (borrowed ? walk.borrowed == borrowed : is_in_shared_topic(&walk))
            write_word(out, walk.option->letter ? with_letter : "--", tt_str_of(walk.option->name),
                       2, &column);
    }
    tt_write_char(out, '\n');
}

void cli_write_command_help(struct tt_output *out, const struct cli_command *command)
{
    tt_write_format(out, "usage: trace-tool %s [OPTIONS] %s\n%c%s.\n\n", command->name,
                    command->operands ? command->operands : "FILE...",
                    command->summary[0] - 'a' + 'A', command->summary + 1);
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);)
        if (!walk.borrowed && !is_in_shared_topic(&walk))
            write_option(out, walk.option);

    tt_write_char(out, '\n');
    for (size_t i = 0; i < TT_COUNT(command->borrowed) && command->borrowed[i].from; i++) {
        const char *name = command->borrowed[i].from->name;
        tt_write_format(out, "As in %s:", name);
        write_names(out, command, &command->borrowed[i], strlen("As in :") + strlen(name));
    }
    tt_write_text(out,
                  "It also takes these shared options, which `trace-tool help options` explains:");
    write_names(out, command, NULL, LINE_WIDTH);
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
                  "  trace-tool tree --mine -o tree.txt app.cpuprofile\n");
}

void cli_write_completions_help(struct tt_output *out)
{
    tt_write_text(out,
                  "usage: trace-tool completions bash|zsh|fish\n"
                  "Print a script that lets a shell complete commands, options and their values.\n"
                  "`make install` and the Debian package install these scripts for you.\n\n"
                  "Examples:\n"
                  "  eval \"$(trace-tool completions bash)\"   # in ~/.bashrc\n"
                  "  eval \"$(trace-tool completions zsh)\"    # in ~/.zshrc, after compinit\n"
                  "  trace-tool completions fish | source    # in ~/.config/fish/config.fish\n");
}
