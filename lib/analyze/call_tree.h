/* The call tree of a selection, from which come rankings, trees and flamegraphs. */
#ifndef TT_ANALYZE_CALL_TREE_H
#define TT_ANALYZE_CALL_TREE_H

#include "analyze/frame_tree.h"
#include "select/selection.h"

struct tt_tree_shape {
    bool thread_roots; /* put each thread's frames under a node of its own, if there are several */
    bool merges_threads; /* those of one kind share that node; see thread_kinds.h */
    bool keeps_kinds; /* such a node has just its kind's name, and is there even if it is alone */
    bool expands_routes; /* --by route makes each route a root above its functions, not a leaf */
    bool fold_recursion; /* a call to a frame that is on the stack already goes on from there */
};

/* Makes a finished tree whose frames are labels (see label.h). It covers threads' own tracks, and
 * async ones if they are asked for or are all there is. Release `tree` even if this fails. */
bool tt_call_tree(const struct tt_selection *selection, struct tt_tree_shape shape,
                  struct tt_tree *tree);

/* Weights are whole, so counts with fractions come in millionths. */
#define TT_UNIT_MICROSAMPLES "microsamples"

/* What the weights of a selection's tree are: "ns", "samples", "bytes" or a file's own word. */
const char *tt_selection_unit(const struct tt_selection *selection);

/* Moves the self time of each function in an unfinished tree to a child for each of its lines, in
 * proportion to their samples in the whole profile. Time on its first line stays where it is, and
 * so does that of its callees, since V8 does not say which line made a call. That includes
 * `hidden`, which is by node, as far as any has some. False without memory. */
bool tt_split_by_line(struct tt_trace *trace, struct tt_tree *tree, const tt_integers *hidden);

#endif
