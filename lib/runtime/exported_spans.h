/* A timeline format can nest a span only in a parent on the same track. So `convert` writes spans
 * as async slices that have their ids as arguments, and reading such a file links them again. */
#ifndef TT_RUNTIME_EXPORTED_SPANS_H
#define TT_RUNTIME_EXPORTED_SPANS_H

#include "model/trace.h"

#define TT_SPAN_CATEGORIES "span.internal,span.server,span.client,span.producer,span.consumer"

/* Adds the slices of each async track that holds only spans to the trace's linked spans. */
void tt_link_exported_spans(struct tt_trace *trace);

#endif
