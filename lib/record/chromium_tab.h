/* A tab of Chromium, with its workers, and what its events say that it is doing. */
#ifndef TT_RECORD_CHROMIUM_TAB_H
#define TT_RECORD_CHROMIUM_TAB_H

#include "io/output.h"
#include "record/inspector.h"
#include "record/recorder.h"

/* The time of a step, on the trace's clock. */
struct tt_mark {
    const char *name;
    int64_t start, end;
    int64_t quiet_at; /* when the wait for its work ended */
};

/* A worker, or a frame in another process. */
struct tt_subtarget {
    const char *session, *url;
    bool is_worker; /* a dedicated one, which the page's trace covers */
    bool is_running, has_ended;
    int64_t probe; /* the id of a call that it has yet to answer, or 0 */
};

struct tt_tab {
    struct tt_recorder *recorder;
    struct tt_target page;
    const char *frame; /* the id of the main one */
    int64_t ends_at;   /* by --duration, or 0 */
    TT_VECTOR(struct tt_subtarget) subtargets;
    TT_VECTOR(struct tt_mark) marks;

    json_t *requests;  /* a set of the ids of those in flight */
    json_t *documents; /* a set of URLs, without their queries */
    int status;        /* of the main frame's last response */
    int navigations;   /* of the main frame */
    bool is_loading, has_dialog, has_crashed;
    int64_t exceptions;
    const char *first_exception;

    int64_t awaited; /* the id of the call that tt_tab_call() waits for */
    json_t *answer;
    json_t *trace_end; /* the parameters of Tracing.tracingComplete */
};

/* Opens a blank tab. Set `recorder` and the inspector, and zero the rest. */
bool tt_tab_open(struct tt_tab *tab);
void tt_tab_release(struct tt_tab *tab);

/* Copies one of the browser's streams, and closes it. At most 256 MB go to memory. */
bool tt_tab_read_stream(struct tt_tab *tab, const char *handle, struct tt_output *out,
                        struct tt_error *err);

/* The first line of the message in a Runtime.ExceptionDetails. */
const char *tt_tab_describe_exception(struct tt_tab *tab, const json_t *details);

/* The rest fail when the recording has to end: after filling the recorder's error, or else for a
 * signal or --duration. */

/* Looks after the tab for a moment. */
bool tt_tab_poll(struct tt_tab *tab);

/* For a call that lasts as long as the page's code runs. Returns the whole answer, which has either
 * a "result" or an "error" and lasts until the next call. `what` names the step in a message. */
const json_t *tt_tab_call(struct tt_tab *tab, const char *what, const char *method, json_t *params);

/* Waits until the page has loaded, and it, its workers and its requests have come to rest. */
bool tt_tab_settle(struct tt_tab *tab, const char *what);

/* chromium_steps.c: loads the page, and does the steps, with --snapshots before each of those.
 * `has_loaded` says whether it got so far as to be worth saving. */
bool tt_tab_run_steps(struct tt_tab *tab, bool *has_loaded);

#endif
