/* The result of `check`, in each of its formats. */
#ifndef CLI_COMMANDS_OUTCOMES_H
#define CLI_COMMANDS_OUTCOMES_H

#include "gate/evaluate.h"
#include "runs.h"

/* Goes on from enum tt_format. */
enum cli_check_format { CLI_FORMAT_JUNIT = TT_FORMAT_YAML + 1, CLI_FORMAT_GITHUB };

bool cli_write_outcomes(struct cli_session *session, enum cli_check_format format,
                        const struct cli_runs *runs, const struct tt_check *check,
                        const tt_check_results *results);

#endif
