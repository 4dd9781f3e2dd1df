/* Tables for programs: one JSON object, the same object in YAML's block style with JSON's scalars,
 * or CSV. They are streamed because a table may have a row for every function. */
#include <math.h>
#include <stdio.h>

#include "io/escape.h"
#include "render/table.h"
#include "json/writer.h"

enum { SCHEMA = 1, INDENT = 2 };

struct writer {
    struct tt_json_writer json; /* YAML uses only its output */
    bool is_yaml;
    bool is_empty;     /* the innermost object or list */
    size_t depth;      /* in YAML; a list is level with its key, so only objects count */
    bool is_line_open; /* in YAML: the next member goes on this line, after a dash or nothing */
};

static void begin_line(struct writer *writer)
{
    if (!writer->is_yaml) {
        tt_json_newline(&writer->json);
    } else if (!writer->is_line_open) {
        tt_write_char(writer->json.out, '\n');
        tt_write_spaces(writer->json.out, INDENT * (writer->depth - 1));
    }
    writer->is_empty = writer->is_line_open = false;
}

static void begin_item(struct writer *writer)
{
    begin_line(writer);
    tt_write_text(writer->json.out, writer->is_yaml ? "- " : "");
    writer->is_line_open = writer->is_yaml;
}

static void begin_member(struct writer *writer, struct tt_str key)
{
    begin_line(writer);
    if (writer->is_yaml) {
        tt_write_json_string(writer->json.out, key);
        tt_write_char(writer->json.out, ':');
    } else {
        tt_json_put_string(&writer->json, NULL, key);
        tt_json_end_key(&writer->json);
    }
}

static void open_bracket(struct writer *writer, char bracket)
{
    if (!writer->is_yaml)
        tt_json_open(&writer->json, NULL, bracket);
    writer->depth += bracket == '{';
    writer->is_empty = true;
}

static void close_bracket(struct writer *writer, char bracket)
{
    if (!writer->is_yaml && !writer->is_empty)
        tt_json_newline(&writer->json);
    if (!writer->is_yaml)
        tt_json_close(&writer->json, bracket);
    else if (writer->is_empty)
        tt_write_text(writer->json.out, bracket == '}' ? " {}" : " []");
    writer->depth -= bracket == '}';
    writer->is_empty = writer->is_line_open = false;
}

/* Always with a point, so that a column has one type, and because YAML 1.1 takes 1e-07 for a
 * string. Nearly all are shares in millionths, which get no exponent. printf() would add a fifth to
 * the work of writing a whole call tree. */
static void write_real(struct tt_output *out, double value)
{
    struct tt_digits digits;
    double millionths = round(value * TT_MILLION);
    if (value >= 0 && value < TT_MILLION && millionths / TT_MILLION == value) {
        struct tt_str fraction = tt_str_after(
            tt_unsigned_text((uint64_t)millionths % TT_MILLION + TT_MILLION, &digits), 1);
        while (fraction.len > 1 && fraction.ptr[fraction.len - 1] == '0')
            fraction.len--;
        tt_write_unsigned(out, (uint64_t)millionths / TT_MILLION);
        tt_write_char(out, '.');
        tt_write(out, fraction);
    } else {
        snprintf(digits.text, sizeof digits.text, "%.15g", value);
        size_t mantissa = strcspn(digits.text, "e");
        tt_write_format(out, "%.*s%s%s", (int)mantissa, digits.text,
                        strchr(digits.text, '.') ? "" : ".0", digits.text + mantissa);
    }
}

static void write_member(struct writer *writer, const char *key, struct tt_cell cell)
{
    struct tt_output *out = writer->json.out;
    if (writer->is_yaml) {
        begin_member(writer, tt_str_of(key));
        tt_write_char(out, ' ');
    } else {
        begin_line(writer);
        tt_json_put(&writer->json, key);
    }
    if (cell.type == TT_CELL_TEXT)
        tt_write_json_string(out, cell.text);
    else if (cell.type == TT_CELL_INTEGER)
        tt_write_integer(out, cell.integer);
    else if (cell.type == TT_CELL_REAL)
        write_real(out, cell.real);
    else if (cell.type == TT_CELL_BOOL)
        tt_write_text(out, cell.integer ? "true" : "false");
    else
        tt_write_text(out, "null");
}

static void write_cells(struct writer *writer, const struct tt_table *table, size_t row)
{
    struct tt_str open = {0};
    for (size_t column = 0; column < table->column_count; column++) {
        const char *key = table->columns[column].key;
        if (!key)
            continue;
        const char *dot = strchr(key, '.');
        struct tt_str object = {key, dot ? (size_t)(dot - key) : 0};
        if (open.len && !tt_str_equal(object, open))
            close_bracket(writer, '}');
        if (object.len && !tt_str_equal(object, open)) {
            begin_member(writer, object);
            open_bracket(writer, '{');
        }
        open = object;
        write_member(writer, dot ? dot + 1 : key, *tt_table_cell(table, row, column));
    }
    if (open.len)
        close_bracket(writer, '}');
}

static void write_record(struct writer *writer, const struct tt_table *table, size_t row)
{
    open_bracket(writer, '{');
    write_cells(writer, table, row);
    close_bracket(writer, '}');
}

static void write_table(struct writer *writer, const struct tt_table *table)
{
    if (!table->key) {
        write_cells(writer, table, 0);
        return;
    }
    begin_member(writer, tt_str_of(table->key));
    if (table->is_record) {
        write_record(writer, table, 0);
        return;
    }
    open_bracket(writer, '[');
    for (size_t row = 0; row < table->row_count; row++) {
        begin_item(writer);
        write_record(writer, table, row);
    }
    close_bracket(writer, ']');
}

static void write_warnings(struct writer *writer, const struct tt_warnings *warnings)
{
    begin_member(writer, tt_str_of("warnings"));
    open_bracket(writer, '[');
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
        if (!warnings->of[code].count || tt_warning_severity(code) == TT_NOTE)
            continue;
        struct tt_warning_text message = tt_warning_message(warnings, code);
        begin_item(writer);
        open_bracket(writer, '{');
        write_member(writer, "code", tt_word_cell(tt_warning_name(code)));
        write_member(writer, "count", tt_integer_cell(warnings->of[code].count));
        write_member(writer, "message", tt_word_cell(message.text));
        close_bracket(writer, '}');
    }
    close_bracket(writer, ']');
}

static void write_document(struct tt_output *out, const struct tt_result *result, bool as_yaml)
{
    struct writer writer = {{out, .is_spaced = true}, as_yaml, .is_line_open = as_yaml};
    open_bracket(&writer, '{');
    write_member(&writer, "schema", tt_integer_cell(SCHEMA));
    for (size_t i = 0; i < result->table_count; i++)
        write_table(&writer, result->tables[i]);
    write_warnings(&writer, result->warnings);
    close_bracket(&writer, '}');
    tt_write_char(out, '\n');
}

static void write_csv_cell(struct tt_output *out, const struct tt_cell *cell)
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

static void write_csv(struct tt_output *out, const struct tt_table *table)
{
    for (size_t line = 0; line <= table->row_count; line++) {
        const char *separator = "";
        for (size_t column = 0; column < table->column_count; column++) {
            if (!table->columns[column].key)
                continue;
            tt_write_text(out, separator);
            separator = ",";
            if (line)
                write_csv_cell(out, tt_table_cell(table, line - 1, column));
            else
                tt_write_text(out, table->columns[column].key);
        }
        tt_write_char(out, '\n');
    }
}

void tt_result_write_data(struct tt_output *out, const struct tt_result *result,
                          enum tt_format format)
{
    size_t first = 0;
    while (first + 1 < result->table_count && !result->tables[first]->key)
        first++;
    if (format == TT_FORMAT_CSV)
        write_csv(out, result->tables[first]);
    else
        write_document(out, result, format == TT_FORMAT_YAML);
}
