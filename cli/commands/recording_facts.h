/* What `info` shows of the manifests among its inputs. */
#ifndef CLI_COMMANDS_RECORDING_FACTS_H
#define CLI_COMMANDS_RECORDING_FACTS_H

#include "load/paths.h"
#include "render/table.h"

/* Each has no rows if no input is a recording. */
struct cli_recording_tables {
    struct tt_table facts; /* for people, if there is just one */
    struct tt_table recordings, processes;
};

/* The tables borrow from `paths`. */
struct cli_recording_tables cli_recording_tables(const struct tt_paths *paths);

#endif
