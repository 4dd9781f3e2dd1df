/* The result of `check`, as tables or as annotations for a CI system. */
#ifndef TT_RENDER_CHECK_TABLES_H
#define TT_RENDER_CHECK_TABLES_H

#include "gate/evaluate.h"
#include "render/ci_annotations.h"
#include "render/verdict_tables.h"

/* Programs get every result, in the budget's order. False, with no tables, when memory runs out. */
bool tt_check_tables(struct tt_verdict_tables *tables, const struct tt_run_set *runs,
                     const struct tt_check *check, const tt_check_results *results,
                     struct tt_audience audience);

typedef void tt_annotation_writer(struct tt_output *out, const struct tt_annotations *annotations);

/* `write` is tt_write_junit or tt_write_github. False when memory runs out. */
bool tt_write_check_annotations(struct tt_output *out, tt_annotation_writer *write,
                                const struct tt_check *check, const tt_check_results *results);

#endif
