/* A client of the inspector protocol, over a WebSocket or over Chromium's pipe. */
#ifndef TT_RECORD_INSPECTOR_H
#define TT_RECORD_INSPECTOR_H

#include "base/error.h"
#include "record/message.h"
#include "record/network.h"

struct tt_inspector;

/* Is given each message that is no answer to a call. It must not call the inspector. The message of
 * a Node worker thread comes unwrapped, with that thread's session as its "worker". */
typedef void tt_inspector_event_fn(void *context, const char *method, json_t *message);

/* The list of targets at /json/list, whose reference the caller drops. NULL after filling `err`,
 * which says so if something other than an inspector listens there. */
json_t *tt_inspector_targets(struct tt_address address, struct tt_error *err);

/* The path of one of those targets, which is a part of it. NULL if it has none. */
const char *tt_inspector_target_path(const json_t *target);

/* Each is NULL after filling `err`. The second takes over the descriptors. */
struct tt_inspector *tt_inspector_connect(struct tt_address address, const char *path,
                                          struct tt_error *err);
struct tt_inspector *tt_inspector_over_pipe(int input, int output, struct tt_error *err);

/* Closes a WebSocket, and waits until the peer has done so too. */
void tt_inspector_end_session(struct tt_inspector *inspector, int64_t timeout_ns);

/* Closes the connection. `inspector` may be NULL. */
void tt_inspector_free(struct tt_inspector *inspector);

void tt_inspector_on_event(struct tt_inspector *inspector, tt_inspector_event_fn *handle,
                           void *context);

struct tt_inspector_call {
    const char *method;
    json_t *params;      /* its reference is taken over; may be NULL */
    const char *session; /* Chromium's sessionId, or NULL */
    int64_t timeout_ns;  /* 0 for a default of 30 s */
    const char *worker;  /* the sessionId that NodeWorker gave a worker thread, or NULL */

    /* If set, is also given the events that come before the answer. */
    tt_inspector_event_fn *on_event;
    void *context;
};

/* A thread that runs JavaScript. The last two are as in a call. */
struct tt_target {
    struct tt_inspector *inspector;
    const char *session, *worker;
};

static inline struct tt_inspector_call tt_call_to(struct tt_target target, const char *method,
                                                  json_t *params)
{
    return (struct tt_inspector_call){method, params, target.session, .worker = target.worker};
}

/* Waits for the answer, and returns its `result`, whose reference the caller drops. That is an
 * empty object if it has none, as workerd's do. NULL after filling `err`: the peer refused the
 * call, closed the connection, or took too long. */
json_t *tt_inspector_call(struct tt_inspector *inspector, struct tt_inspector_call call,
                          struct tt_error *err);

/* The same, where the result is of no interest. */
bool tt_inspector_command(struct tt_inspector *inspector, struct tt_inspector_call call,
                          struct tt_error *err);

static inline bool tt_target_command(struct tt_target target, const char *method, json_t *params,
                                     struct tt_error *err)
{
    return tt_inspector_command(target.inspector, tt_call_to(target, method, params), err);
}

/* Sends a call without waiting, and returns its id. The answer goes to the handler of events, with
 * "" as the method. If it cannot be sent, the next poll fails. */
int64_t tt_inspector_send(struct tt_inspector *inspector, struct tt_inspector_call call);

/* A call whose result may be large. Its text is valid until the inspector is next used, and
 * tt_message_member() takes it apart. */
bool tt_inspector_call_for_text(struct tt_inspector *inspector, struct tt_inspector_call call,
                                struct tt_str *result, struct tt_error *err);

/* The value of an expression on the main target, whose reference the caller drops. It is JSON's
 * null if the expression throws. NULL after filling `err`. */
json_t *tt_inspector_evaluate(struct tt_inspector *inspector, const char *expression,
                              struct tt_error *err);

/* Enables the debugger so that not even a `debugger` statement pauses the program. `on_event`,
 * which may be NULL, is given a Debugger.scriptParsed for each script. */
bool tt_enable_debugger(struct tt_target target, tt_inspector_event_fn *on_event, void *context,
                        struct tt_error *err);

/* Handles the events that have come, and waits up to `timeout_ns` for the first. False once the
 * connection is closed. */
bool tt_inspector_poll(struct tt_inspector *inspector, int64_t timeout_ns);

#endif
