/* The sentence that the result of `diff` begins with. */
#ifndef TT_RENDER_DIFF_VERDICT_H
#define TT_RENDER_DIFF_VERDICT_H

#include "render/change_cells.h"

struct tt_diff {
    const struct tt_comparison *comparison;
    struct tt_project project;
    const char *noun; /* for a row, such as "function" */
    tt_changes changes;
    struct tt_change overall;
};

static inline bool tt_noise_is_judged(const struct tt_comparison *comparison)
{
    return comparison->base.count > 1 && comparison->new.count > 1;
}

const char *tt_diff_verdict(struct tt_table *table, const struct tt_diff *diff);

#endif
