/* The result of `diff` as tables, and the cells and tables that `check` shares with it. */
#ifndef TT_RENDER_DIFF_TABLES_H
#define TT_RENDER_DIFF_TABLES_H

#include "gate/compare.h"
#include "gate/run_set.h"
#include "render/table.h"

struct tt_diff_tables {
    struct tt_table facts, rows, overall, callers, runs;
};

/* Shows at most `limit` rows, or all if it is 0. The caller releases each table. False, with no
 * tables, when memory runs out. */
bool tt_diff_tables(struct tt_diff_tables *tables, const struct tt_run_set *runs,
                    const struct tt_comparison *comparison, size_t limit);

/* The units of fractions: of the run's total, and of the baseline's value. */
#define TT_UNIT_SHARE "share"
#define TT_UNIT_RATIO "ratio"

const char *tt_query_unit(const struct tt_summary *summary, const struct tt_query *query);

/* A value as a number, as text, and as text with a sign. NAN makes a null. */
struct tt_cell tt_value_cell(double value, const char *unit);
struct tt_cell tt_value_text(struct tt_table *table, double value, const char *unit);
struct tt_cell tt_delta_text(struct tt_table *table, double value, const char *unit);

/* "+10.00 ms to +20.00 ms", or a null. */
struct tt_cell tt_interval_text(struct tt_table *table, const struct tt_change *change,
                                const char *unit);

/* The text of a cell, or "" if it is null. */
static inline const char *tt_cell_text(struct tt_cell cell)
{
    return cell.type == TT_CELL_TEXT ? cell.text.ptr : "";
}

/* All null if `entity` is NULL. The column is always null. */
struct tt_frame_cells tt_entity_cells(struct tt_table *table, const struct tt_summary *summary,
                                      const struct tt_entity *entity);

/* The same for a row, which may be a sum of small functions. */
struct tt_frame_cells tt_change_cells(struct tt_table *table, const struct tt_summary *summary,
                                      const struct tt_change *change);

/* "these runs can only show a change of 40.0%; about 14 more on each side would show 10.0%", for
 * growth by `amount`. `unit` is that of the row, or TT_UNIT_RATIO. */
const char *tt_precision_text(struct tt_table *table, const struct tt_comparison *comparison,
                              const struct tt_change *change, double amount, const char *unit);

/* "6 runs: FIRST to LAST", or a null for no runs. */
struct tt_cell tt_side_text(struct tt_table *table, const struct tt_summary *summary,
                            struct tt_side side);

/* Each run and its number of files. People see it only if files were grouped. */
struct tt_table tt_runs_table(const struct tt_run_set *runs);

/* An empty table, and a way to add the callers through which a function grew. */
struct tt_table tt_callers_table(void);
void tt_callers_table_add(struct tt_table *table, const struct tt_comparison *comparison,
                          const struct tt_change *row);

#endif
