/* Where a result goes. A regular file is written under a temporary name and then renamed, so it is
 * either complete or untouched, even after Ctrl-C. A device or a FIFO is written directly. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "io/output.h"

struct cli_destination {
    struct tt_output out;
    const char *name; /* for messages */
    char *target;     /* what the temporary file will replace; NULL if there is none */
};

/* `path` may be NULL or "-" for standard output. Close it even if this fails. Only one destination
 * may be open at a time, and no other thread may run while it is opened or closed. */
bool cli_destination_open(struct cli_destination *destination, const char *path,
                          struct tt_error *err);

/* Puts the result in place if `err` is clear, and otherwise discards it. Fills `err` if that fails.
 */
void cli_destination_close(struct cli_destination *destination, struct tt_error *err);

/* Whether `path` could be opened. It is left as it was. */
bool cli_destination_check(const char *path, struct tt_error *err);

#endif
