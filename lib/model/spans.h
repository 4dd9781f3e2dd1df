/* Spans that name their parents. Readers add them in any order, and tt_builder_finish() links them
 * and copies each onto a track, where it is an event like any other. */
#ifndef TT_MODEL_SPANS_H
#define TT_MODEL_SPANS_H

#include "model/builder.h"

/* Leave `parent`, `track` and the event's `depth` 0. An instant needs no ids: it belongs to the
 * slice that was added last. */
void tt_builder_add_span(struct tt_builder *builder, const struct tt_linked_span *span);

#endif
