/* The options that several commands take, in groups. */
#ifndef CLI_SHARED_OPTIONS_H
#define CLI_SHARED_OPTIONS_H

#include "option.h"
#include "render/table.h"

enum cli_color { CLI_COLOR_AUTO, CLI_COLOR_ALWAYS, CLI_COLOR_NEVER };

struct cli_shared {
    struct tt_filters filters;
    enum tt_format format;
    const char *output;
    tt_texts symbols;
    enum cli_color color;
    struct tt_limits limits;
    size_t jobs; /* 0 means one for each processor */
    bool as_recorded, strict, quiet, help, open;
};

enum cli_group {
    CLI_GROUP_TABLE,   /* --format, for a command whose result is tables */
    CLI_GROUP_PICTURE, /* --open, for a command whose result is a picture */
    CLI_GROUP_SELECT,  /* which events count */
    CLI_GROUP_ROWS,    /* what a row is, and what it measures */
    CLI_GROUP_STACKS,  /* which frames make up a stack */
    CLI_GROUP_GENERAL, /* every command has these */
    CLI_GROUPS
};

#define CLI_WITH(group) (1U << CLI_GROUP_##group)

/* The offsets are in struct cli_shared. */
const struct cli_option *cli_group_options(enum cli_group group);

#endif
