/* Tables for people: aligned text that fits a terminal's width, and Markdown. */
#include <math.h>

#include "io/escape.h"
#include "render/table.h"
#include "render/units.h"

enum { GAP = 2, BAR_WIDTH = 8, NARROWEST_LOCATION = 20, NARROWEST_TEXT = 12, ROOMY_TEXT = 40 };

struct layout {
    const struct tt_table *table;
    struct tt_style style;
    size_t *widths; /* 0 for a column that is not shown */
    uint64_t cut;   /* a bit for each column that was narrowed */
};

/* The result may be stored in `digits`. */
static struct tt_str cell_text(const struct tt_table *table, size_t column,
                               const struct tt_cell *cell, struct tt_digits *digits)
{
    enum tt_column_type type = table->columns[column].type;
    switch (cell->type) {
    case TT_CELL_TEXT:
        return cell->text;
    case TT_CELL_INTEGER:
        return type == TT_COLUMN_AMOUNT ? tt_amount_text(cell->integer, table->unit, digits)
                                        : tt_integer_text(cell->integer, digits);
    case TT_CELL_REAL:
        if (type == TT_COLUMN_SHARE)
            return tt_share_text(cell->real, digits);
        return tt_double_text(fabs(cell->real) < 1 ? cell->real : round(cell->real * 1e3) / 1e3,
                              digits);
    case TT_CELL_BOOL:
        return tt_str_of(cell->integer ? "yes" : "no");
    default:
        return tt_str_of("");
    }
}

static bool is_shown(const struct tt_table *table, size_t column, struct tt_style style)
{
    const struct tt_column *declared = &table->columns[column];
    if (!declared->title || (declared->type >= TT_COLUMN_BAR && !style.graphics))
        return false;
    for (size_t row = 0; row < table->row_count; row++)
        if (tt_table_cell(table, row, column)->type != TT_CELL_NULL)
            return true;
    return false;
}

static bool is_numeric(const struct tt_column *column)
{
    return column->type == TT_COLUMN_NUMBER || column->type == TT_COLUMN_AMOUNT ||
           column->type == TT_COLUMN_SHARE;
}

/* Only a cell that is sure to be shown counts as standing before it. */
static bool begins_line(const struct tt_table *table, size_t row, size_t column)
{
    for (size_t before = 0; before < column; before++)
        if (table->columns[before].title && table->columns[before].type < TT_COLUMN_BAR &&
            tt_table_cell(table, row, before)->type != TT_CELL_NULL)
            return false;
    return true;
}

static size_t natural_width(const struct tt_table *table, size_t column)
{
    if (table->columns[column].type == TT_COLUMN_BAR)
        return BAR_WIDTH;
    size_t width = strlen(table->columns[column].title);
    for (size_t row = 0; row < table->row_count; row++) {
        const struct tt_cell *cell = tt_table_cell(table, row, column);
        struct tt_digits digits;
        struct tt_str text = cell_text(table, column, cell, &digits);
        size_t needed = tt_indent_width(cell->indent, TT_DEEPEST_INDENT) + tt_log_text_width(text) +
                        (begins_line(table, row, column) && tt_starts_log_command(text));
        width = TT_MAX(width, needed);
    }
    return width;
}

static size_t excess_width(const struct layout *layout)
{
    size_t total = 0;
    for (size_t column = 0; column < layout->table->column_count; column++)
        total += layout->widths[column] ? layout->widths[column] + GAP : 0;
    return total > layout->style.width + GAP ? total - GAP - layout->style.width : 0;
}

/* Numbers are never cut. The least useful columns are narrowed first. */
static void fit(struct layout *layout)
{
    static const struct {
        enum tt_column_type type;
        size_t narrowest;
    } steps[] = {
        {TT_COLUMN_LOCATION, NARROWEST_LOCATION},
        {TT_COLUMN_TEXT, ROOMY_TEXT},
        {TT_COLUMN_BAR, 0},
        {TT_COLUMN_TEXT, 2 * (size_t)NARROWEST_TEXT},
        {TT_COLUMN_GRAPHIC, 0},
        {TT_COLUMN_LOCATION, NARROWEST_TEXT},
        {TT_COLUMN_TEXT, NARROWEST_TEXT},
    };
    for (size_t step = 0; step < TT_COUNT(steps); step++) {
        for (size_t column = layout->table->column_count; column-- > 0;) {
            size_t *width = &layout->widths[column], excess = excess_width(layout),
                   least = steps[step].narrowest;
            if (excess && layout->table->columns[column].type == steps[step].type &&
                *width > least) {
                *width = least && excess < *width - least ? *width - excess : least;
                layout->cut |= UINT64_C(1) << column;
            }
        }
    }
}

static size_t write_bar(struct tt_output *out, double share)
{
    /* U+2588 is a full block, and each of the next seven is an eighth narrower. */
    size_t eighths = (size_t)(TT_MIN(TT_MAX(share, 0), 1) * BAR_WIDTH * 8 + 0.5), used = 0;
    for (; eighths; eighths -= TT_MIN(eighths, 8), used++)
        tt_write(out, (struct tt_str){
                          (const char[]){'\xE2', '\x96', (char)(0x90 - TT_MIN(eighths, 8))}, 3});
    return used;
}

static const char *color_of(enum tt_column_type type)
{
    if (type == TT_COLUMN_BAR || type == TT_COLUMN_GRAPHIC)
        return TT_CYAN;
    return type == TT_COLUMN_LOCATION || type == TT_COLUMN_SHARE ? TT_DIM : NULL;
}

/* `pending` counts the spaces not yet written, so that no line ends with one. */
static void write_cell(struct tt_output *out, const struct layout *layout, size_t column,
                       const struct tt_cell *cell, const char *color, bool is_first,
                       size_t *pending)
{
    const struct tt_column *declared = &layout->table->columns[column];
    size_t width = layout->widths[column], used = 0;
    struct tt_digits digits;
    struct tt_str text = cell_text(layout->table, column, cell, &digits);
    if (text.len) {
        used = is_numeric(declared) ? width - TT_MIN(width, tt_plain_width(text)) : 0;
        tt_write_spaces(out, *pending + used);
        *pending = 0;
        tt_write_color(out, layout->style, color);
        if (declared->type == TT_COLUMN_BAR && cell->type == TT_CELL_REAL) {
            used += write_bar(out, cell->real);
        } else {
            size_t room = width - TT_MIN(width, NARROWEST_TEXT + strlen("[9] "));
            size_t deepest = layout->cut >> column & 1 ? room / 2 : TT_DEEPEST_INDENT;
            tt_write_indent(out, cell->indent, deepest);
            used += tt_indent_width(cell->indent, deepest);
            used += is_first ? tt_guard_line(out, text) : 0;
            used += tt_write_fitted(out, text, width - TT_MIN(width, used),
                                    declared->type == TT_COLUMN_LOCATION);
        }
        tt_write_color(out, layout->style, color ? TT_RESET : NULL);
    }
    *pending += width - TT_MIN(width, used) + GAP;
}

static void write_rows(struct tt_output *out, const struct layout *layout)
{
    const struct tt_table *table = layout->table;
    for (size_t line = 0; line <= table->row_count; line++) {
        size_t pending = 0;
        for (size_t column = 0; column < table->column_count; column++) {
            if (!layout->widths[column])
                continue;
            struct tt_cell title = tt_word_cell(table->columns[column].title);
            if (line)
                write_cell(out, layout, column, tt_table_cell(table, line - 1, column),
                           color_of(table->columns[column].type),
                           begins_line(table, line - 1, column), &pending);
            else
                write_cell(out, layout, column, &title, TT_BOLD, false, &pending);
        }
        tt_write_char(out, '\n');
    }
}

/* A table without a key has one row, which reads better with a line for each column. */
static void write_facts(struct tt_output *out, const struct layout *layout)
{
    const struct tt_table *table = layout->table;
    size_t indent = 0;
    for (size_t column = 0; column < table->column_count; column++)
        if (layout->widths[column])
            indent = TT_MAX(indent, strlen(table->columns[column].title) + GAP);
    for (size_t column = 0; column < table->column_count; column++) {
        if (!layout->widths[column])
            continue;
        struct tt_digits digits;
        tt_write_color(out, layout->style, TT_BOLD);
        tt_write_format(out, "%-*s", (int)indent, table->columns[column].title);
        tt_write_color(out, layout->style, TT_RESET);
        tt_write_log_text(out, cell_text(table, column, tt_table_cell(table, 0, column), &digits));
        tt_write_char(out, '\n');
    }
}

static bool write_aligned(struct tt_output *out, const struct tt_table *table,
                          struct tt_style style)
{
    struct layout layout = {table, style, tt_allocate(table->column_count, sizeof *layout.widths)};
    if (!layout.widths)
        return false;
    for (size_t column = 0; column < table->column_count; column++)
        layout.widths[column] = is_shown(table, column, style) ? natural_width(table, column) : 0;
    if (table->title) {
        tt_guard_line(out, tt_str_of(table->title));
        tt_write_log_text(out, tt_str_of(table->title));
        tt_write_char(out, '\n');
    }
    if (table->key && style.width)
        fit(&layout);
    if (table->key)
        write_rows(out, &layout);
    else
        write_facts(out, &layout);
    free(layout.widths);
    return true;
}

/* Markdown drops leading spaces. */
static void write_markdown_indent(struct tt_output *out, size_t depth)
{
    for (size_t level = 0; level < TT_MIN(depth, TT_DEEPEST_INDENT); level++)
        tt_write_text(out, "&emsp;");
    if (depth > TT_DEEPEST_INDENT)
        tt_write_format(out, "\\[%zu\\] ", depth);
}

static void write_markdown_cell(struct tt_output *out, const struct tt_table *table, size_t row,
                                size_t column)
{
    const struct tt_cell *cell = tt_table_cell(table, row, column);
    struct tt_digits digits;
    write_markdown_indent(out, cell->indent);
    tt_write_markdown(out, cell_text(table, column, cell, &digits));
}

static void write_markdown_facts(struct tt_output *out, const struct tt_table *table,
                                 uint64_t shown)
{
    for (size_t column = 0; column < table->column_count; column++) {
        if (shown >> column & 1) {
            tt_write_format(out, "- **%s:** ", table->columns[column].title);
            write_markdown_cell(out, table, 0, column);
            tt_write_char(out, '\n');
        }
    }
}

static void write_markdown_rows(struct tt_output *out, const struct tt_table *table, uint64_t shown)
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
                tt_write_text(out, is_numeric(&table->columns[column]) ? "--:" : "---");
            else
                write_markdown_cell(out, table, line - FIRST_ROW, column);
            tt_write_char(out, ' ');
        }
        tt_write_text(out, "|\n");
    }
}

static void write_markdown(struct tt_output *out, const struct tt_table *table)
{
    uint64_t shown = 0;
    for (size_t column = 0; column < table->column_count; column++)
        shown |= (uint64_t)is_shown(table, column, (struct tt_style){0}) << column;
    if (table->title) {
        tt_guard_line(out, tt_str_of(table->title));
        tt_write_markdown(out, tt_str_of(table->title));
        tt_write_text(out, "\n\n");
    }
    if (table->key)
        write_markdown_rows(out, table, shown);
    else
        write_markdown_facts(out, table, shown);
}

static void write_sentence(struct tt_output *out, const char *sentence, bool is_bold, bool markdown,
                           struct tt_style style)
{
    if (!markdown || !is_bold) /* which starts with asterisks */
        tt_guard_line(out, tt_str_of(sentence));
    if (markdown) {
        tt_write_text(out, is_bold ? "**" : "");
        tt_write_markdown(out, tt_str_of(sentence));
        tt_write_text(out, is_bold ? "**" : "");
    } else {
        tt_write_color(out, style, is_bold ? TT_BOLD : NULL);
        tt_write_log_text(out, tt_str_of(sentence));
        tt_write_color(out, style, is_bold ? TT_RESET : NULL);
    }
    tt_write_char(out, '\n');
}

static void begin_paragraph(struct tt_output *out, bool *is_first)
{
    tt_write_text(out, *is_first ? "" : "\n");
    *is_first = false;
}

bool tt_result_write_text(struct tt_output *out, const struct tt_result *result, bool markdown,
                          struct tt_style style)
{
    bool ok = true, is_first = true;
    for (size_t i = 0; ok && i < result->table_count; i++) {
        const struct tt_table *table = result->tables[i];
        bool shown = false;
        for (size_t column = 0; column < table->column_count; column++)
            shown = shown || is_shown(table, column, style);
        if (table->headline) {
            begin_paragraph(out, &is_first);
            write_sentence(out, table->headline, true, markdown, style);
        }
        if (shown) {
            begin_paragraph(out, &is_first);
            if (markdown)
                write_markdown(out, table);
            else
                ok = write_aligned(out, table, style);
        }
        if (table->footnote) {
            begin_paragraph(out, &is_first);
            write_sentence(out, table->footnote, false, markdown, style);
        }
    }
    return ok;
}
