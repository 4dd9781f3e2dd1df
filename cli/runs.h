/* The input of `diff` and `check`: two sides of runs, read one at a time into one summary. */
#ifndef CLI_RUNS_H
#define CLI_RUNS_H

#include "session.h"
#include "views.h"

struct cli_paths {
    const char *const *items;
    size_t count;
};

/* Zero it, and add the views. */
struct cli_runs {
    struct cli_views views;
    struct tt_summary summary;
    struct tt_side base, new;
};

/* Finds the runs, opens the session's output, and reads them; `base` may be empty. The session gets
 * a trace with no events, which holds the warnings of all runs. */
bool cli_runs_read(struct cli_runs *runs, struct cli_session *session, struct cli_paths base,
                   struct cli_paths new);

void cli_runs_release(struct cli_runs *runs);

#endif
