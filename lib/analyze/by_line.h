/* --by line. */
#ifndef TT_ANALYZE_BY_LINE_H
#define TT_ANALYZE_BY_LINE_H

#include "analyze/frame_tree.h"

/* Moves the self time of each function in an unfinished tree to a child for each of its lines, in
 * proportion to their samples in the whole profile. Time on its first line stays where it is, and
 * so does that of its callees, since V8 does not say which line made a call. False without memory.
 */
bool tt_split_by_line(struct tt_trace *trace, struct tt_tree *tree);

#endif
