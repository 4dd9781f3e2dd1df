/* The cells and tables that `diff` and `check` share. */
#ifndef CLI_COMMANDS_CHANGES_H
#define CLI_COMMANDS_CHANGES_H

#include "gate/compare.h"
#include "runs.h"

/* The units of figures that are no amounts. A ratio is of the baseline's figure. */
#define CLI_SHARE "share"
#define CLI_RATIO "ratio"

const char *cli_query_unit(const struct tt_summary *summary, const struct tt_query *query);

/* A figure for programs, for people, and for people with its sign. NAN makes a null. */
struct tt_cell cli_value_cell(double value, const char *unit);
struct tt_cell cli_value_text(struct tt_table *table, double value, const char *unit);
struct tt_cell cli_delta_text(struct tt_table *table, double value, const char *unit);

/* "+12.5%", "new" or "gone". */
struct tt_cell cli_growth_text(struct tt_table *table, const struct tt_change *change);

/* "+10.00 ms to +20.00 ms", or a null. */
struct tt_cell cli_interval_text(struct tt_table *table, const struct tt_change *change,
                                 const char *unit);

/* What a cell that was made as text holds, or "". */
static inline const char *cli_text_of(struct tt_cell cell)
{
    return cell.type == TT_CELL_TEXT ? cell.text.ptr : "";
}

/* Nulls without a subject. No subject has a column. */
struct tt_frame_cells cli_entity_cells(struct tt_table *table, const struct tt_summary *summary,
                                       const struct tt_entity *entity);

/* "6 runs: FIRST to LAST", or a null for no runs. */
struct tt_cell cli_side_text(struct tt_table *table, const struct tt_summary *summary,
                             struct tt_side side);

/* Each run and its number of files. People see it only if files were grouped. */
struct tt_table cli_runs_table(const struct cli_runs *runs);

/* An empty table, and a way to add the callers through which a function grew. */
struct tt_table cli_callers_table(void);
void cli_add_callers(struct tt_table *table, const struct tt_comparison *comparison,
                     const struct tt_entity *function);

#endif
