/* The stacks of each side of a comparison, summed over its runs as they are read, so that no run's
 * tree is kept. The ids in here depend on the order in which the runs came, but the sums do not. */
#ifndef TT_GATE_RUN_STACKS_H
#define TT_GATE_RUN_STACKS_H

#include <pthread.h>

#include "analyze/frame_tree.h"
#include "gate/summary.h"

struct tt_side_stacks {
    struct tt_tree tree; /* its totals include the children's; a frame is a label's index, from 1 */
    size_t runs;         /* those of a baseline file have no stacks, and do not count */
};

/* Set the first three members, and zero the rest. */
struct tt_run_stacks {
    const struct tt_filters *filters; /* by route puts the functions under their routes */
    bool fold_recursion;
    pthread_mutex_t lock;

    /* Entities without values, keyed as in the summary of one run. A root is a TT_ENTITY_ROUTE, or
     * for a kind of thread a TT_ENTITY_TRACE with a name. */
    struct tt_summary labels;
    TT_VECTOR(uint8_t) kinds; /* by label: its enum tt_kind */
    struct tt_side_stacks base, new;
};

/* Several threads may call this at once. What it warns of goes to `warnings`, and not to the trace.
 */
bool tt_run_stacks_add(struct tt_run_stacks *stacks, struct tt_trace *trace, bool is_base,
                       struct tt_warnings *warnings, struct tt_error *err);

void tt_run_stacks_release(struct tt_run_stacks *stacks);

#endif
