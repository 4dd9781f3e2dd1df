/* The result of `diff` or `check` as tables, and those of them that the two have in common. */
#ifndef TT_RENDER_VERDICT_TABLES_H
#define TT_RENDER_VERDICT_TABLES_H

#include "gate/run_set.h"
#include "render/change_cells.h"

/* In the order in which they are written. One that stays zeroed writes nothing. The caller releases
 * each, but only after writing all, since they borrow text from each other. */
struct tt_verdict_tables {
    struct tt_table verdict, rows, notes, overall, callers, benchmark, facts, runs;
};

struct tt_audience {
    bool is_people; /* who see only the rows that changed, unless the limit is 0 */
    size_t limit;   /* of rows; 0 for none */
};

static inline bool tt_audience_sees_all(struct tt_audience audience)
{
    return !audience.is_people || !audience.limit;
}

/* An empty table, and a way to add the callers through which a function grew. */
struct tt_table tt_callers_table(bool is_paired);
void tt_callers_table_add(struct tt_table *table, const struct tt_project *project,
                          const struct tt_comparison *comparison, const struct tt_change *row,
                          struct tt_audience audience);

/* The lines that a command adds to the facts; each may be NULL. */
struct tt_command_facts {
    const char *overall, *compared, *budget;
};

/* Fills `benchmark`, `facts` and `runs`. */
void tt_benchmark_tables(struct tt_verdict_tables *tables, const struct tt_run_set *runs,
                         struct tt_command_facts facts, struct tt_audience audience);

#endif
