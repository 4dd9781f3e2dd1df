#include "render/escape.h"
#include "render/table_formats.h"

/* Markdown drops leading spaces. */
static void write_indent(struct tt_output *out, size_t depth)
{
    for (size_t level = 0; level < TT_MIN(depth, TT_DEEPEST_INDENT); level++)
        tt_write_text(out, "&emsp;");
    if (depth > TT_DEEPEST_INDENT)
        tt_write_format(out, "\\[%zu\\] ", depth);
}

static void write_cell(struct tt_output *out, const struct tt_table *table, size_t row,
                       size_t column)
{
    const struct tt_cell *cell = tt_table_cell(table, row, column);
    struct tt_digits digits;
    write_indent(out, cell->indent);
    tt_write_markdown(out, tt_cell_text(table, column, cell, &digits));
}

static void write_facts(struct tt_output *out, const struct tt_table *table, uint64_t shown)
{
    for (size_t column = 0; column < table->column_count; column++) {
        if (shown >> column & 1) {
            tt_write_format(out, "- **%s:** ", table->columns[column].title);
            write_cell(out, table, 0, column);
            tt_write_char(out, '\n');
        }
    }
}

static void write_rows(struct tt_output *out, const struct tt_table *table, uint64_t shown)
{
    enum { TITLES, RULE, FIRST_ROW };
    for (size_t line = 0; line < FIRST_ROW + table->row_count; line++) {
        for (size_t column = 0; column < table->column_count; column++) {
            if (!(shown >> column & 1))
                continue;
            tt_write_text(out, "| ");
            if (line == TITLES)
                tt_write_text(out, table->columns[column].title);
            else if (line == RULE)
                tt_write_text(out, tt_column_is_numeric(&table->columns[column]) ? "--:" : "---");
            else
                write_cell(out, table, line - FIRST_ROW, column);
            tt_write_char(out, ' ');
        }
        tt_write_text(out, "|\n");
    }
}

void tt_table_write_markdown(struct tt_output *out, const struct tt_table *table)
{
    uint64_t shown = 0;
    for (size_t column = 0; column < table->column_count; column++)
        shown |= (uint64_t)tt_column_is_shown(table, column, (struct tt_style){0}) << column;
    if (table->title) {
        tt_write_markdown(out, tt_str_of(table->title));
        tt_write_text(out, "\n\n");
    }
    if (table->key)
        write_rows(out, table, shown);
    else
        write_facts(out, table, shown);
}
