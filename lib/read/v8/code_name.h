/* What V8 calls its code in a tick log and in the map that it writes for perf. */
#ifndef TT_READ_V8_CODE_NAME_H
#define TT_READ_V8_CODE_NAME_H

#include "model/trace.h"

/* The frame for code of a `type` such as "JS" and a `name` such as "*parse /srv/a.js:3:9", which
 * is the same for all of a function's tiers. 0 if the code is no script and no regex. */
uint32_t tt_v8_code_frame(struct tt_trace *trace, struct tt_str type, struct tt_str name);

#endif
