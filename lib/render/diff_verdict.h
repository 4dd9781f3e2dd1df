/* What `diff` finds, and the sentence that its result begins with. */
#ifndef TT_RENDER_DIFF_VERDICT_H
#define TT_RENDER_DIFF_VERDICT_H

#include "gate/run_set.h"
#include "render/change_cells.h"

struct tt_diff {
    const struct tt_comparison *comparison;
    struct tt_project project;
    const char *noun; /* for a row, such as "function" */
    tt_changes changes;
    struct tt_change overall;
    bool lacks_routes; /* so the rows are paths */
};

/* Compares the rows and the whole run. It borrows both arguments. False when memory runs out;
 * free(changes.items) releases it even then. */
bool tt_diff_init(struct tt_diff *diff, const struct tt_run_set *runs,
                  const struct tt_comparison *comparison);

const char *tt_diff_verdict(struct tt_table *table, const struct tt_diff *diff);

#endif
