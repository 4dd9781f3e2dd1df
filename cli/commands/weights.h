/* What `top`, `tree` and `flamegraph` share: the columns of a ranking, and a warning. */
#ifndef CLI_COMMANDS_WEIGHTS_H
#define CLI_COMMANDS_WEIGHTS_H

#include "analyze/frame_tree.h"
#include "render/trace_cells.h"
#include "session.h"

#define CLI_WEIGHT_COLUMNS                                                                 \
    {"self", "self", TT_COLUMN_AMOUNT}, {"self_share", "%", TT_COLUMN_SHARE},              \
        {"total", "total", TT_COLUMN_AMOUNT}, {"total_share", "%", TT_COLUMN_SHARE},       \
        {NULL, "", TT_COLUMN_BAR}, {"count", "count", TT_COLUMN_NUMBER}, TT_FRAME_COLUMNS, \
    {                                                                                      \
        "kind", NULL, TT_COLUMN_TEXT                                                       \
    }

enum { CLI_WEIGHT_CELLS = 12, CLI_NAME_CELL = 6 };

/* The unit of the numbers that tt_weight_cell() makes. */
const char *cli_shown_unit(const struct cli_session *session);

/* Fills the cells of those columns. Shares are of `whole`; the bar shows `bar_value`. */
void cli_weight_cells(struct tt_table *table, const struct tt_trace *trace,
                      const struct tt_node *node, int64_t whole, int64_t bar_value,
                      struct tt_cell cells[CLI_WEIGHT_CELLS]);

/* Suggests the file's other metrics if this one is 0 in every sample, as in a heap profile in
 * which everything was freed. */
void cli_warn_if_all_zero(struct tt_trace *trace);

/* Writes `rows` under their unit and total, and says so if more were `available`. */
bool cli_write_weights(struct cli_session *session, struct tt_table *rows,
                       const struct tt_tree *tree, size_t available);

#endif
