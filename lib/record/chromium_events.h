/* Reads back the trace that Chromium wrote, one event at a time. */
#ifndef TT_RECORD_CHROMIUM_EVENTS_H
#define TT_RECORD_CHROMIUM_EVENTS_H

#include "base/error.h"
#include "base/str.h"

struct tt_chromium_event {
    char name[48];             /* its start */
    int64_t pid, tid, ts, dur; /* times are nanoseconds, and what is missing is 0 */
    struct tt_str text;        /* of the whole event */
};

typedef void tt_chromium_event_fn(void *context, const struct tt_chromium_event *event);

/* Returns the offset at which the last event ends, or 0 after filling `err`. */
int64_t tt_each_chromium_event(const char *path, tt_chromium_event_fn *handle, void *context,
                               struct tt_error *err);

#endif
