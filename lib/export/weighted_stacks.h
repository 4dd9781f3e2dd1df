/* A selection as weighted stacks, for the formats that hold no time order. */
#ifndef TT_EXPORT_WEIGHTED_STACKS_H
#define TT_EXPORT_WEIGHTED_STACKS_H

#include "analyze/call_tree.h"
#include "export/loss.h"
#include "io/output.h"

struct tt_export_profile {
    const struct tt_selection *selection;
    const struct tt_trace *trace;
    const char *unit;
    int decimal_places; /* for a format whose weights may have fractions */
    struct tt_losses losses;

    struct tt_tree tree;
    bool has_threads;    /* the root's children stand for threads, of which there are several */
    tt_ids leaves;       /* the nodes with weight of their own, depth first and by name */
    int64_t leaf_depths; /* their sum */
    tt_ids frames;       /* each frame of the tree once, threads aside */
    tt_ids indexes;      /* by frame: its index in `frames`, from 1 */

    /* Of the leaf that was last given to tt_export_profile_read_stack(). */
    tt_ids stack;    /* frames, the leaf's first */
    uint32_t thread; /* a frame, or 0 */
};

/* Release it even if this fails. */
bool tt_export_profile_init(struct tt_export_profile *profile,
                            const struct tt_selection *selection);
void tt_export_profile_release(struct tt_export_profile *profile);

/* Fills `stack` and `thread`, and gives the leaf's node. */
const struct tt_node *tt_export_profile_read_stack(struct tt_export_profile *profile,
                                                   uint32_t leaf);

/* False when memory runs out. */
bool tt_write_pprof(struct tt_output *out, struct tt_export_profile *profile);
bool tt_write_folded(struct tt_output *out, struct tt_export_profile *profile);
bool tt_write_speedscope(struct tt_output *out, struct tt_export_profile *profile);

#endif
