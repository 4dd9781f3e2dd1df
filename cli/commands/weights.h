/* What the commands that weigh stacks share: the columns of `top` and `tree`, and a warning. */
#ifndef CLI_COMMANDS_WEIGHTS_H
#define CLI_COMMANDS_WEIGHTS_H

#include "analyze/frame_tree.h"
#include "session.h"

#define CLI_WEIGHT_COLUMNS                                                                 \
    {"self", "self", TT_COLUMN_AMOUNT}, {"self_share", "%", TT_COLUMN_SHARE},              \
        {"total", "total", TT_COLUMN_AMOUNT}, {"total_share", "%", TT_COLUMN_SHARE},       \
        {NULL, "", TT_COLUMN_BAR}, {"count", "count", TT_COLUMN_NUMBER}, TT_FRAME_COLUMNS, \
    {                                                                                      \
        "kind", NULL, TT_COLUMN_TEXT                                                       \
    }

enum { CLI_WEIGHT_CELLS = 12, CLI_NAME_CELL = 6 };

/* Fills the cells of those columns. Shares are of `whole`; the bar shows `barred`. */
void cli_weight_cells(struct tt_table *table, const struct tt_trace *trace,
                      const struct tt_node *node, int64_t whole, int64_t barred,
                      struct tt_cell cells[CLI_WEIGHT_CELLS]);

/* Points to the file's other metrics if every sample weighs nothing in this one, as in a heap
 * profile that was all freed. */
void cli_warn_if_weightless(struct tt_trace *trace);

/* Writes `rows` under their unit and total, and says so if more were `available`. */
bool cli_write_weights(struct cli_session *session, struct tt_table *rows, int64_t whole,
                       size_t available);

#endif
