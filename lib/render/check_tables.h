/* The result of `check`, as tables or as annotations for a CI system. */
#ifndef TT_RENDER_CHECK_TABLES_H
#define TT_RENDER_CHECK_TABLES_H

#include "gate/evaluate.h"
#include "gate/run_set.h"
#include "render/ci_annotations.h"
#include "render/table.h"

struct tt_check_tables {
    struct tt_table facts, rows, callers, runs;
    struct tt_table notes; /* only for people: programs get the same messages in `rows` */
};

/* The caller releases each table. */
void tt_check_tables(struct tt_check_tables *tables, const struct tt_run_set *runs,
                     const struct tt_check *check, const tt_check_results *results);

typedef void tt_annotation_writer(struct tt_output *out, const struct tt_annotations *annotations);

/* `write` is tt_write_junit or tt_write_github. False when memory runs out. */
bool tt_write_check_annotations(struct tt_output *out, tt_annotation_writer *write,
                                const struct tt_check *check, const tt_check_results *results);

#endif
