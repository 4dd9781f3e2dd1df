/* What we know of workerd's traces. */
#ifndef TT_RUNTIME_WORKERD_H
#define TT_RUNTIME_WORKERD_H

#include "model/builder.h"

#define TT_WORKERD_REQUEST "WorkerEntrypoint::request()"
#define TT_WORKERD_CONNECTION "HttpConnection::request()"

/* How soon after its request a connection's slice ends, unless the thread is busy. */
enum { TT_WORKERD_CONNECTION_SLACK_NS = 5000000 };

/* workerd begins a request, and its last stages, on the thread's track and leaves them open while
 * other requests run. Ends carry no name, so pairing by stack mixes the requests up. This policy
 * moves each request to an async track of its own, and warns if its rule does not hold. */
extern const struct tt_pairing_policy tt_workerd_policy;

/* Compares repaired requests with their connections, whose durations are recorded rightly, and
 * warns if they disagree. For a finished trace. */
void tt_workerd_check_repair(struct tt_trace *trace);

/* What to tell someone whose recording asked for categories that nothing wrote. */
#define TT_WORKERD_CATEGORY_ADVICE                                                           \
    "in workerd, use --perfetto-trace 'FILE=*', or choose from workerd, workerd.async, v8, " \
    "v8.execute, devtools.timeline, disabled-by-default-v8.gc and cppgc"

#endif
