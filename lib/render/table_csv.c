#include "render/escape.h"
#include "render/table_formats.h"

static void write_cell(struct tt_output *out, const struct tt_cell *cell)
{
    if (cell->type == TT_CELL_TEXT)
        tt_write_csv(out, cell->text);
    else if (cell->type == TT_CELL_INTEGER)
        tt_write_integer(out, cell->integer);
    else if (cell->type == TT_CELL_REAL)
        tt_write_double(out, cell->real);
    else if (cell->type == TT_CELL_BOOL)
        tt_write_text(out, cell->integer ? "true" : "false");
}

void tt_table_write_csv(struct tt_output *out, const struct tt_table *table)
{
    for (size_t line = 0; line <= table->row_count; line++) {
        const char *separator = "";
        for (size_t column = 0; column < table->column_count; column++) {
            if (!table->columns[column].key)
                continue;
            tt_write_text(out, separator);
            separator = ",";
            if (line)
                write_cell(out, tt_table_cell(table, line - 1, column));
            else
                tt_write_text(out, table->columns[column].key);
        }
        tt_write_char(out, '\n');
    }
}
