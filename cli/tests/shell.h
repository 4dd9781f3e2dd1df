/* Runs the built tool as a user would: from a shell. */
#ifndef CLI_TESTS_SHELL_H
#define CLI_TESTS_SHELL_H

#include <jansson.h>

#include "testing/testing.h"

struct shell_result {
    int status;
    const char *out, *err; /* last until the test ends */
};

/* Runs a script with sh(1) from the top of the tree. In it, `trace-tool` is the program that
 * TRACE_TOOL names, and $TMP is the test's own directory. */
TT_PRINTF(1) struct shell_result shell(const char *script, ...);

/* The output of a script that must succeed and say nothing on standard error. */
TT_PRINTF(1) const char *shell_output(const char *script, ...);

/* Checks that a script fails with `status`, and gives its standard error. */
const char *shell_failure(int status, const char *script);

/* Writes $TMP/budget. `rules` are the items of a YAML list, such as "{...}, {...}". */
void shell_write_rules(const char *rules);

/* Runs `check` with this budget, which must end with `status`. Gives its output, or its standard
 * error if it could not check. */
const char *shell_check(int status, const char *budget, const char *arguments);

/* Parses `text`, which must be JSON. The caller drops the reference. */
json_t *shell_json(const char *text);

#endif
