/* Opens the inspector of a running Node process, and closes it again. This takes Linux's /proc. */
#ifndef TT_RECORD_OPEN_INSPECTOR_H
#define TT_RECORD_OPEN_INSPECTOR_H

#include "record/inspector.h"

struct tt_opened_inspector {
    pid_t pid;
    struct tt_address address;
    bool is_ours; /* it was not open before */
};

/* Connects to the main thread, even if that is busy with JavaScript. A process that SIGUSR1 might
 * harm is refused. NULL after filling `err`. `opened` is filled in either way. */
struct tt_inspector *tt_open_inspector(pid_t pid, struct tt_opened_inspector *opened,
                                       struct tt_error *err);

/* Closes the port if we opened it, since whoever connects to it can run code. Call it once the
 * connection is freed. False if it is still open. */
bool tt_close_inspector(const struct tt_opened_inspector *opened);

#endif
