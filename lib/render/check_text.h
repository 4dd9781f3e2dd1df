/* The results of `check` in words. Text belongs to the table. */
#ifndef TT_RENDER_CHECK_TEXT_H
#define TT_RENDER_CHECK_TEXT_H

#include "gate/evaluate.h"
#include "render/change_cells.h"

struct tt_result_text {
    const char *name, *unit;
    struct tt_cell what, value, threshold, message;
    const char *precision; /* what the runs can show, if they are too noisy for the limit */
};

struct tt_result_text tt_describe_result(struct tt_table *table, const struct tt_check *check,
                                         const struct tt_project *project,
                                         const struct tt_check_result *result);

/* The unit of the values that a limit is about, as against that of the limit. */
const char *tt_change_unit(const struct tt_check *check, const struct tt_threshold *threshold);

/* Fills an empty list with the results, worst first: by status, and then by size. False when memory
 * runs out. */
bool tt_rank_results(const struct tt_check *check, const tt_check_results *results,
                     tt_check_results *ranked);

/* One sentence, given the results in the budget's order and the first in rank. */
const char *tt_check_verdict(struct tt_table *table, const struct tt_check *check,
                             const struct tt_project *project, const tt_check_results *results,
                             const struct tt_check_result *worst);

#endif
