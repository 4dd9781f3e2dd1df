/* What stays the same of a script's URL from one build, server or checkout to the next. */
#ifndef TT_GATE_SCRIPT_PATH_H
#define TT_GATE_SCRIPT_PATH_H

#include "io/output.h"

/* Writes the URL's path, without origin and query, with a * for each hash in its last part, and
 * for a dependency only from "node_modules/" on. Such a path, given again, comes out the same. */
void tt_write_script_path(struct tt_output *out, struct tt_str url);

/* The last part of such a path. */
struct tt_str tt_script_name(struct tt_str path);

/* Whether such a path is the same in every checkout, so that another path is another script. */
bool tt_script_is_rooted(struct tt_str path);

/* Writes the name of a thread without its "(PID/TID)", or an origin without its port. `name` must
 * be followed by a NUL. */
void tt_write_group_name(struct tt_output *out, struct tt_str name);

#endif
