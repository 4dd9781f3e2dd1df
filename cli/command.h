/* The table of commands. A new one needs a file in commands/, a row in command.c and a man page. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "session.h"

/* Options that a command takes over from another, whose struct is a member of its own. */
struct cli_borrowed {
    const struct cli_command *from;
    size_t offset;
    const char *names; /* with commas between them */
};

struct cli_command {
    const char *name, *alias;
    const char *summary;
    const char *operands; /* for help; NULL means "FILE..." */
    const char *examples; /* whole lines */

    unsigned groups;                  /* of shared options, as CLI_WITH() gives them */
    const struct cli_option *options; /* its own */
    const void *defaults;             /* the initial value of the struct that they fill */
    size_t size;                      /* of that struct */
    struct cli_borrowed borrowed[3];

    bool begins_itself; /* its operands are not one trace, so it finds them and opens the output */

    /* False after filling session->err. */
    bool (*run)(struct cli_session *session, const void *options);
};

#define CLI_OWN_OPTIONS(table, struct_of_defaults) \
    .options = (table), .defaults = &(struct_of_defaults), .size = sizeof(struct_of_defaults)

/* The -n option of a command that prints a table. */
enum { CLI_DEFAULT_ROWS = 20 };
#define CLI_LIMIT_OPTION(offset)                                 \
    {                                                            \
        "limit", 'n', "ROWS", CLI_COUNT, (offset),               \
            "print at most ROWS rows, or all if 0 (default: 20)" \
    }

extern const struct cli_command cli_info, cli_txt, cli_top, cli_tree, cli_list, cli_flamegraph,
    cli_chart, cli_stats, cli_requests, cli_report, cli_heap, cli_diff, cli_check, cli_convert,
    cli_record, cli_compare;

/* In the order that help lists them, ending with NULL. */
extern const struct cli_command *const cli_commands[];

/* Returns NULL if there is no such command, and suggests a similar one in `err`. */
const struct cli_command *cli_find_command(const char *word, struct tt_error *err);

static inline bool cli_command_takes(const struct cli_command *command, enum cli_group group)
{
    return group == CLI_GROUP_GENERAL || command->groups >> group & 1;
}

/* A walk over the options that a command takes: its own, the shared ones, and the borrowed ones.
 * Set `command` and zero the rest. */
struct cli_option_walk {
    const struct cli_command *command;
    const struct cli_option *option;
    unsigned groups_begun;               /* so 0 while the options are the command's own */
    const struct cli_borrowed *borrowed; /* NULL until those are reached */
};

/* Moves to the next option, skipping shared ones that the command overrides. False at the end. */
bool cli_next_option(struct cli_option_walk *walk);

/* --help, made from the tables of commands and options. */
void cli_write_overview(struct tt_output *out);
void cli_write_command_help(struct tt_output *out, const struct cli_command *command);
void cli_write_shared_help(struct tt_output *out);
void cli_write_completions_help(struct tt_output *out);

#endif
