#include "shared_options.h"

#define AT(member) offsetof(struct cli_shared, member)

static const struct cli_option table_options[] = {
    {"format", 0, "table|json|csv|markdown|yaml", CLI_CHOICE, AT(format),
     "choose the output format (default: table)"},
    {0},
};

static const struct cli_option picture_options[] = {
    {"open", 0, NULL, CLI_FLAG, AT(open), "write the picture to a file, and show it in a browser"},
    {0},
};

/* CLI_METRIC sets two members, so it is given the whole struct. */
#define FILTER(name, argument, type, member, help)                                               \
    {name, 0, argument, CLI_##type, CLI_##type == CLI_METRIC ? AT(filters) : AT(filters.member), \
     help},

static const struct cli_option select_options[] = {TT_SELECT_KEYS(FILTER){0}};
static const struct cli_option row_options[] = {TT_ROW_KEYS(FILTER){0}};
static const struct cli_option stack_options[] = {TT_STACK_KEYS(FILTER){0}};

static const struct cli_option general_options[] = {
    {"output", 'o', "FILE", CLI_TEXT, AT(output), "write the result to FILE"},
    {"symbols", 0, "PATH", CLI_TEXTS, AT(symbols),
     "read function names from a source map, a Wasm module or a directory of them; may be "
     "repeated"},
    {"as-recorded", 0, NULL, CLI_FLAG, AT(as_recorded),
     "show the trace as it was recorded, without repairs"},
    {"jobs", 'j', "N", CLI_COUNT, AT(jobs),
     "use at most N threads (default: one for each processor)"},
    {"allow", 0, "LIMIT=N", CLI_LIMITS, AT(limits),
     "raise the input limit that an error message names; may be repeated"},
    {"strict", 0, NULL, CLI_FLAG, AT(strict), "fail if the trace is damaged"},
    {"quiet", 'q', NULL, CLI_FLAG, AT(quiet), "do not print warnings or progress"},
    {"color", 0, "auto|always|never", CLI_CHOICE, AT(color),
     "choose when to use colour (default: auto)"},
    {"help", 'h', NULL, CLI_FLAG, AT(help), "show this help"},
    {0},
};

const struct cli_option *cli_group_options(enum cli_group group)
{
    static const struct cli_option *const groups[CLI_GROUPS] = {
        [CLI_GROUP_TABLE] = table_options,   [CLI_GROUP_PICTURE] = picture_options,
        [CLI_GROUP_SELECT] = select_options, [CLI_GROUP_ROWS] = row_options,
        [CLI_GROUP_STACKS] = stack_options,  [CLI_GROUP_GENERAL] = general_options,
    };
    return groups[group];
}
