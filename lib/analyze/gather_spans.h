/* The paths of linked spans, which follow their parents, whatever tracks they lie on. */
#ifndef TT_ANALYZE_GATHER_SPANS_H
#define TT_ANALYZE_GATHER_SPANS_H

#include "analyze/aggregate.h"

/* Adds to `paths` as tt_gather_paths() does. A span's self time is the part of it that no child
 * covers. False when memory runs out. */
bool tt_gather_spans(const struct tt_selection *selection, struct tt_tree *paths);

#endif
