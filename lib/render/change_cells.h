/* The cells and phrases in which `diff` and `check` tell of a change. Text belongs to the table. */
#ifndef TT_RENDER_CHANGE_CELLS_H
#define TT_RENDER_CHANGE_CELLS_H

#include "gate/compare.h"
#include "render/project.h"
#include "render/trace_cells.h"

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

/* "+12.5%", "new" or "gone". */
struct tt_cell tt_growth_text(struct tt_table *table, const struct tt_change *change);

/* "these runs can only show a change of 40.0%; about 14 more on each side would show 10.0%", for
 * growth by `amount`. `unit` is that of the row, or TT_UNIT_RATIO. */
const char *tt_precision_text(struct tt_table *table, const struct tt_comparison *comparison,
                              const struct tt_change *change, double amount, const char *unit);

/* Which row it is. The location is short, and all are null if the change has no entity. */
struct tt_frame_cells tt_change_cells(struct tt_table *table, const struct tt_project *project,
                                      const struct tt_change *change);

/* Its name as a rule would spell it, such as "GET /users/:id". */
const char *tt_change_name(struct tt_table *table, const struct tt_project *project,
                           const struct tt_change *change);

/* The same for a sentence, in which a function with no name needs its script. */
const char *tt_change_title(struct tt_table *table, const struct tt_project *project,
                            const struct tt_change *change);

/* "self time", "total bytes" or "p99". */
const char *tt_quantity_text(struct tt_table *table, enum tt_measure measure, const char *unit);

/* Whether it is a slice or a route that most runs of one side have, and none of the other. No test
 * can judge its percentiles, but it is a change. */
bool tt_change_is_one_sided(const struct tt_change *change, struct tt_side base,
                            struct tt_side new);

#endif
