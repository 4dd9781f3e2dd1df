/* One run of a command: its options, its input and its output. A function that returns false has
 * filled `err`. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "destination.h"
#include "load/load.h"
#include "shared_options.h"

struct cli_session {
    struct cli_shared shared;
    tt_texts operands;
    struct tt_error err;
    bool found_fault;    /* the result is complete, and says that a budget failed or memory leaks */
    bool program_failed; /* the one that was recorded, or its load */

    struct tt_paths paths;
    struct cli_destination destination;
    struct tt_output *out;
    struct tt_style style;

    struct tt_trace *trace;
    struct tt_selection selection;
};

/* Finds the input files and opens the output, so a wrong path is reported before a long read. */
bool cli_session_begin(struct cli_session *session);

/* Only opens the output, for a command that has filled `paths` itself. */
bool cli_session_open_output(struct cli_session *session);

/* Reads `paths` with `options` plus the shared options. The caller frees the trace. */
struct tt_trace *cli_session_read(const struct cli_session *session, const struct tt_paths *paths,
                                  struct tt_load_options options, struct tt_error *err);

/* Reads the files into `trace` and applies the filters, in `selection`. */
bool cli_session_load(struct cli_session *session, struct tt_needs needs);

/* Fails with a usage error if the loaded trace measures something else, such as bytes. */
bool cli_session_require_time(struct cli_session *session, const char *command);

/* Warns if the samples have no real times. For a command that shows them on a timeline. */
void cli_session_warn_of_weights(struct cli_session *session);

/* Fails if the trace is damaged and --strict is given. */
bool cli_session_check_damage(struct cli_session *session);

/* Writes the tables in the chosen format, and releases them. */
bool cli_session_write(struct cli_session *session, struct tt_table *const *tables, size_t count);

/* Closes the output, prints the warnings, and frees everything but the options. */
void cli_session_end(struct cli_session *session);

/* How many threads may work at once. */
size_t cli_session_jobs(const struct cli_session *session);

#endif
