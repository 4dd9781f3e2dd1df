#include "render/table.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>

#include "base/utf8.h"
#include "render/units.h"

void tt_table_add(struct tt_table *table, const struct tt_cell *cells, size_t count)
{
    assert(count == table->column_count);
    if (TT_APPEND(&table->cells, cells, count))
        table->row_count++;
    else
        table->out_of_memory = true;
}

void tt_table_release(struct tt_table *table)
{
    free(table->cells.items);
    tt_arena_release(&table->text);
}

struct tt_cell tt_text_cell(struct tt_str text)
{
    return (struct tt_cell){text.len ? TT_CELL_TEXT : TT_CELL_NULL, .text = text};
}

struct tt_cell tt_integer_cell(int64_t value)
{
    return (struct tt_cell){value == TT_NONE ? TT_CELL_NULL : TT_CELL_INTEGER, .integer = value};
}

struct tt_cell tt_real_cell(double value)
{
    return (struct tt_cell){isfinite(value) ? TT_CELL_REAL : TT_CELL_NULL, .real = value};
}

struct tt_cell tt_bool_cell(bool value)
{
    return (struct tt_cell){TT_CELL_BOOL, .integer = value};
}

struct tt_cell tt_share_cell(int64_t part, int64_t whole)
{
    return tt_real_cell(round(tt_share(part, whole) * 1e6) / 1e6);
}

struct tt_cell tt_format_cell(struct tt_table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct tt_str text = tt_arena_format(&table->text, format, args);
    va_end(args);
    table->out_of_memory |= !text.ptr;
    return text.ptr ? tt_text_cell(text) : (struct tt_cell){TT_CELL_NULL};
}

const char *tt_top_rows_text(struct tt_table *table, size_t shown, const char *noun)
{
    return shown == 1 ? tt_sentence(table, "top %s (-n 0 shows all)", noun)
                      : tt_sentence(table, "top %zu %ss (-n 0 shows all)", shown, noun);
}

const char *tt_hidden_rows_text(struct tt_table *table, const struct tt_row_count *counts,
                                size_t kinds)
{
    const char *list = NULL;
    for (size_t i = 0; i < kinds; i++)
        if (counts[i].count)
            list = tt_sentence(table, "%s%s%zu %s", list ? list : "", list ? ", " : "",
                               counts[i].count, counts[i].label);
    return list ? tt_sentence(table, "Not shown: %s (-n 0 shows all).", list) : NULL;
}

struct tt_cell tt_written_cell(struct tt_table *table, struct tt_output *text)
{
    tt_write_char(text, '\0'); /* for tt_cell_text(); a name may hold others */
    struct tt_str written = tt_output_text(text);
    char *copy = text->failure ? NULL : tt_arena_allocate(&table->text, written.len);
    if (copy)
        memcpy(copy, written.ptr, written.len);
    table->out_of_memory |= !copy;
    tt_output_release(text);
    return tt_text_cell((struct tt_str){copy, copy ? written.len - 1 : 0});
}

struct tt_cell tt_histogram_cell(struct tt_table *table, const size_t bins[TT_HISTOGRAM_BINS])
{
    enum { LOWEST_BAR = 0x2581, HEIGHTS = 8 };
    size_t most = 1, length = 0;
    for (size_t i = 0; i < TT_HISTOGRAM_BINS; i++)
        most = TT_MAX(most, bins[i]);
    char text[TT_HISTOGRAM_BINS * TT_UTF8_MAX_BYTES];
    for (size_t i = 0; i < TT_HISTOGRAM_BINS; i++) {
        uint32_t bar = LOWEST_BAR + (uint32_t)(bins[i] * (HEIGHTS - 1) / most);
        length += tt_utf8_encode(bins[i] ? bar : ' ', text + length);
    }
    return tt_format_cell(table, "%.*s", (int)length, text);
}

bool tt_result_write(struct tt_output *out, const struct tt_result *result, enum tt_format format,
                     struct tt_style style)
{
    for (size_t i = 0; i < result->table_count; i++)
        if (result->tables[i]->out_of_memory)
            return false;
    if (tt_format_is_for_people(format))
        return tt_result_write_text(out, result, format == TT_FORMAT_MARKDOWN, style);
    tt_result_write_data(out, result, format);
    return true;
}
