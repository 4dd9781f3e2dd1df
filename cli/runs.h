/* From the operands of `diff` and `check` to their runs. */
#ifndef CLI_RUNS_H
#define CLI_RUNS_H

#include "gate/run_set.h"
#include "render/verdict_tables.h"
#include "session.h"

/* The view that the command line selects. */
struct tt_view cli_session_view(const struct cli_session *session);

/* How many runs the paths name. A baseline file counts as one. */
bool cli_runs_count(struct cli_session *session, tt_texts paths, size_t *count);

/* Finds the runs, opens the session's output, and reads the runs in parallel; `base` may be empty.
 * The session gets a trace with no events, which holds the warnings of all runs. */
bool cli_runs_read(struct tt_run_set *runs, struct cli_session *session, tt_texts base,
                   tt_texts new);

/* Whom the session's format is for. */
struct tt_audience cli_session_audience(const struct cli_session *session, size_t limit);

/* Writes the tables in that format, and releases them. */
bool cli_runs_write(struct cli_session *session, struct tt_verdict_tables *tables);

#endif
