/* A thread's samples as V8 puts them in a trace. DevTools draws no slice whose name it does not
 * know in a browser's trace, so there functions must stay samples. */
#ifndef TT_EXPORT_V8_PROFILE_H
#define TT_EXPORT_V8_PROFILE_H

#include "export/nested_events.h"

/* When the first sample of the current track that touches the window starts in it, or TT_NONE. */
int64_t tt_v8_chunk_start(const struct tt_export_timeline *timeline);

/* The "data" of a ProfileChunk event, with all those samples. False when memory runs out. */
bool tt_write_v8_chunk(struct tt_output *out, const struct tt_export_timeline *timeline);

#endif
