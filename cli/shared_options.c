#include "shared_options.h"

#define AT(member) offsetof(struct cli_shared, member)

static const struct cli_option table_options[] = {
    {"format", 0, "table|json|csv|markdown|yaml", CLI_CHOICE, AT(format),
     "how to write the result"},
    {0},
};

static const struct cli_option select_options[] = {
    {"process", 0, "P", CLI_TEXT, AT(filters.process),
     "only this pid, or processes whose name matches"},
    {"thread", 0, "T", CLI_TEXT, AT(filters.thread),
     "only this tid, or threads whose name matches"},
    {"since", 0, "TIME", CLI_TIME_POINT, AT(filters.since),
     "from this time on: 1.5s from the start, or @NS"},
    {"until", 0, "TIME", CLI_TIME_POINT, AT(filters.until), "up to this time"},
    {"during", 0, "RE", CLI_TEXT, AT(filters.during),
     "only the time under matching slices or user timings"},
    {"category", 0, "LIST", CLI_TEXT, AT(filters.category),
     "only these categories, with commas and * wildcards"},
    {"name", 0, "RE", CLI_TEXT, AT(filters.name), "only events and functions whose name matches"},
    {"arg", 0, "KEY=RE", CLI_TEXTS, AT(filters.args),
     "only events with a matching argument; may repeat"},
    {"min-dur", 0, "TIME", CLI_DURATION, AT(filters.min_dur), "only slices that last this long"},
    {"focus", 0, "RE", CLI_TEXT, AT(filters.focus), "only stacks with a matching frame"},
    {"ignore", 0, "RE", CLI_TEXT, AT(filters.ignore), "no stacks with a matching frame"},
    {"hide", 0, "RE", CLI_TEXT, AT(filters.hide), "give matching frames' time to their callers"},
    {"show", 0, "RE", CLI_TEXT, AT(filters.show), "hide all but the matching frames"},
    {"source", 0, "both|slices|samples", CLI_CHOICE, AT(filters.source),
     "what to use of the trace"},
    {"idle", 0, NULL, CLI_FLAG, AT(filters.idle), "include (idle)"},
    {0},
};

static const struct cli_option row_options[] = {
    {"by", 0, CLI_GROUPINGS, CLI_CHOICE, AT(filters.by), "what a row is"},
    {"metric", 0, "NAME", CLI_METRIC, AT(filters),
     "wall, cpu, samples, or one that the file names"},
    {0},
};

static const struct cli_option stack_options[] = {
    {"async", 0, NULL, CLI_FLAG, AT(filters.async), "include async tracks, whose time is waiting"},
    {"all-events", 0, NULL, CLI_FLAG, AT(filters.all_events), "include the engine's inner slices"},
    {0},
};

static const struct cli_option general_options[] = {
    {"output", 'o', "FILE", CLI_TEXT, AT(output), "write the result to FILE"},
    {"symbols", 0, "PATH", CLI_TEXTS, AT(symbols),
     "a source map, a Wasm module or a directory of them; may repeat"},
    {"as-recorded", 0, NULL, CLI_FLAG, AT(as_recorded), "repair nothing and salvage nothing"},
    {"jobs", 'j', "N", CLI_COUNT, AT(jobs), "use at most N threads (default: all)"},
    {"allow", 0, "LIMIT=N", CLI_LIMITS, AT(limits),
     "raise a limit that an error names; may repeat"},
    {"strict", 0, NULL, CLI_FLAG, AT(strict), "fail if the trace is damaged"},
    {"quiet", 'q', NULL, CLI_FLAG, AT(quiet), "print no warnings and no progress"},
    {"color", 0, "auto|always|never", CLI_CHOICE, AT(color), "when to use colour"},
    {"help", 'h', NULL, CLI_FLAG, AT(help), "show this help"},
    {0},
};

const struct cli_option *cli_group_options(enum cli_group group)
{
    static const struct cli_option *const groups[CLI_GROUPS] = {
        [CLI_GROUP_TABLE] = table_options,     [CLI_GROUP_SELECT] = select_options,
        [CLI_GROUP_ROWS] = row_options,        [CLI_GROUP_STACKS] = stack_options,
        [CLI_GROUP_GENERAL] = general_options,
    };
    return groups[group];
}
