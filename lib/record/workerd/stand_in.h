/* Our own program, run in the place of workerd. It starts the real one in a session of its own,
 * with a trace and an inspector. Ctrl-C and Miniflare's SIGKILL then end only the stand-in, and the
 * recorder can save the profiles before it ends workerd properly.
 *
 * It sends the recorder lines of JSON, as link.h describes. Their "event" is one of these:
 *   "starting"   The answer, once any earlier workerd has ended, has "trace" and "categories".
 *   "started"    With "pid", the pid of the "stand_in", "version", "role", "has_trace", "has_tls",
 *                and "config" for a file's path.
 *   "listen", "listen-inspector"   As workerd writes them to its --control-fd.
 *   "notice", "error"              With a "message" for the user. */
#ifndef TT_RECORD_WORKERD_STAND_IN_H
#define TT_RECORD_WORKERD_STAND_IN_H

#include "base/error.h"

/* Under this name its first argument is the real workerd. Under the name "workerd", the real one is
 * the next on the PATH. */
#define TT_STAND_IN_NAME "trace-tool-workerd"

/* The variable with the path of the recorder's scratch directory, and the socket in that. */
#define TT_RECORDER_VARIABLE "TRACE_TOOL_RECORDER"
#define TT_SOCKET_NAME "socket"

/* The value of --categories that asks for no trace. */
#define TT_NO_CATEGORIES "none"

bool tt_is_workerd_stand_in(const char *program);

/* Returns the status to exit with. `err` is filled if the recorder could not be told of a failure.
 */
int tt_stand_in_for_workerd(char **argv, struct tt_error *err);

#endif
