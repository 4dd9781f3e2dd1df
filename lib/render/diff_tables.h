/* The result of `diff` as tables. */
#ifndef TT_RENDER_DIFF_TABLES_H
#define TT_RENDER_DIFF_TABLES_H

#include "render/verdict_tables.h"

/* False, with no tables, when memory runs out. */
bool tt_diff_tables(struct tt_verdict_tables *tables, const struct tt_run_set *runs,
                    const struct tt_comparison *comparison, struct tt_audience audience);

#endif
