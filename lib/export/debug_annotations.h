/* Arguments as Perfetto's debug annotations. */
#ifndef TT_EXPORT_DEBUG_ANNOTATIONS_H
#define TT_EXPORT_DEBUG_ANNOTATIONS_H

#include "base/arena.h"
#include "model/trace.h"
#include "perfetto.pb-c.h"

/* Gives `event` the list that starts at `first`, built in `arena`. False when memory runs out. */
bool tt_annotate_event(Pf__TrackEvent *event, const struct tt_trace *trace, uint32_t first,
                       struct tt_arena *arena);

#endif
