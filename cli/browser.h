/* Shows a file in the user's browser. */
#ifndef CLI_BROWSER_H
#define CLI_BROWSER_H

#include "base/error.h"

/* Runs the first command in BROWSER that works, or without that variable the system's own opener.
 * A browser that keeps running outlives us. */
bool cli_open_in_browser(const char *path, struct tt_error *err);

#endif
