/* The formats behind tt_result_write(). Those that return a bool can run out of memory. */
#ifndef TT_RENDER_TABLE_FORMATS_H
#define TT_RENDER_TABLE_FORMATS_H

#include "render/table.h"

/* A cell as people see it, which may be kept in `digits`. */
struct tt_str tt_cell_text(const struct tt_table *table, size_t column, const struct tt_cell *cell,
                           struct tt_digits *digits);

bool tt_column_is_shown(const struct tt_table *table, size_t column, struct tt_style style);

static inline bool tt_column_is_numeric(const struct tt_column *column)
{
    return column->type == TT_COLUMN_NUMBER || column->type == TT_COLUMN_AMOUNT ||
           column->type == TT_COLUMN_SHARE;
}

bool tt_table_write_text(struct tt_output *out, const struct tt_table *table,
                         struct tt_style style);
void tt_table_write_markdown(struct tt_output *out, const struct tt_table *table);
void tt_table_write_csv(struct tt_output *out, const struct tt_table *table);
void tt_result_write_document(struct tt_output *out, const struct tt_result *result, bool as_yaml);

#endif
