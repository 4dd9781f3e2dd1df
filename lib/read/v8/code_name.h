/* What V8 calls its code in a tick log and in the map that it writes for perf. */
#ifndef TT_READ_V8_CODE_NAME_H
#define TT_READ_V8_CODE_NAME_H

#include "model/trace.h"

/* Each gives a frame that is the same for all of a function's tiers, or 0 if the code is no script,
 * Wasm function or regex. */

/* For a symbol such as "JS:*parse /srv/a.js:3:9" or "JS:blur-2-liftoff". */
uint32_t tt_v8_perf_frame(struct tt_trace *trace, struct tt_str symbol);

/* For a `type` such as "JS", and a `name` such as "parse /srv/a.js:3:9". `tier` is the mark in the
 * record's last field, or NULL if it has none. */
uint32_t tt_v8_log_frame(struct tt_trace *trace, struct tt_str type, struct tt_str name,
                         const struct tt_str *tier);

#endif
