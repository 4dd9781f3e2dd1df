/* The first step towards a call tree: each selected track's time in the window, by the path of
 * frames that it was spent in, before any frame is grouped, hidden or dropped. */
#ifndef TT_ANALYZE_AGGREGATE_H
#define TT_ANALYZE_AGGREGATE_H

#include "analyze/frame_tree.h"
#include "select/selection.h"

/* Added to the frame of a node whose events fail --arg or --min-dur. */
#define TT_NOT_ADMITTED (UINT32_C(1) << 31)

/* Adds nodes to `paths` with `self` and `count` but no `total`. The root's children are the labels
 * of tracks. One path may have several nodes. False when memory runs out. */
bool tt_gather_paths(const struct tt_selection *selection, enum tt_track_type type,
                     struct tt_tree *paths);

#endif
