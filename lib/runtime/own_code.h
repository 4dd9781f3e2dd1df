/* Which code is the user's own, as opposed to that of a dependency or the runtime. */
#ifndef TT_RUNTIME_OWN_CODE_H
#define TT_RUNTIME_OWN_CODE_H

#include "model/trace.h"

/* Whether each frame is, by id. The caller frees it. NULL when memory runs out. */
bool *tt_find_own_frames(const struct tt_trace *trace);

#endif
