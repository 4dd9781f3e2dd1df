/* A command's result as tables, which one writer puts into every tabular format. */
#ifndef TT_RENDER_TABLE_H
#define TT_RENDER_TABLE_H

#include "base/arena.h"
#include "model/trace.h"
#include "render/style.h"

enum tt_format {
    TT_FORMAT_TABLE,
    TT_FORMAT_JSON,
    TT_FORMAT_CSV,
    TT_FORMAT_MARKDOWN,
    TT_FORMAT_YAML
};

/* How people see a column. Programs get its plain values. */
enum tt_column_type {
    TT_COLUMN_TEXT,     /* cut at its end to fit a terminal */
    TT_COLUMN_LOCATION, /* cut at its start */
    TT_COLUMN_NUMBER,
    TT_COLUMN_AMOUNT,  /* in the table's unit */
    TT_COLUMN_SHARE,   /* a fraction, as a percentage */
    TT_COLUMN_BAR,     /* a fraction, as a bar; only with graphics */
    TT_COLUMN_GRAPHIC, /* text, only with graphics */
};

struct tt_column {
    /* In JSON, YAML and CSV; NULL to leave it out of them. Neighbours with keys such as "gc.max"
     * and "gc.total" make an object "gc". */
    const char *key;
    /* In a table and in Markdown; NULL to leave it out. A column of nulls is left out too. */
    const char *title;
    enum tt_column_type type;
};

struct tt_cell {
    enum { TT_CELL_NULL, TT_CELL_TEXT, TT_CELL_INTEGER, TT_CELL_REAL, TT_CELL_BOOL } type;
    uint32_t indent; /* levels */
    union {
        struct tt_str text; /* valid UTF-8, borrowed */
        int64_t integer;    /* a bool too */
        double real;
    };
};

/* Set the members above `cells` and zero the rest. */
struct tt_table {
    const char *key; /* of its list in JSON; with NULL its one row's keys go in the result itself */
    const char *title; /* a line above it for people, or NULL */
    const char *unit;  /* of its amounts */
    const struct tt_column *columns;
    size_t column_count; /* at most 64 */
    bool is_record;      /* in JSON its key holds its one row, and no list */
    /* A sentence for people, in bold above it and plain below it. They see these even if they see
     * no row. */
    const char *headline, *footnote;

    TT_VECTOR(struct tt_cell) cells; /* row by row */
    size_t row_count;
    struct tt_arena text;
    bool out_of_memory;
};

#define TT_COLUMNS(array) .columns = (array), .column_count = TT_COUNT(array)

/* Adds a row, given one cell for each column. */
#define TT_ADD_ROW(table, ...)                       \
    do {                                             \
        const struct tt_cell row_[] = {__VA_ARGS__}; \
        tt_table_add((table), row_, TT_COUNT(row_)); \
    } while (0)

void tt_table_add(struct tt_table *table, const struct tt_cell *cells, size_t count);
void tt_table_release(struct tt_table *table);

static inline const struct tt_cell *tt_table_cell(const struct tt_table *table, size_t row,
                                                  size_t column)
{
    return &table->cells.items[row * table->column_count + column];
}

/* How many of `count` rows a limit leaves. A limit of 0 is none. */
static inline size_t tt_shown_rows(size_t count, size_t limit)
{
    return limit && limit < count ? limit : count;
}

/* Empty text, TT_NONE and a number that is not finite all make a null. */
struct tt_cell tt_text_cell(struct tt_str text);
struct tt_cell tt_integer_cell(int64_t value);
struct tt_cell tt_real_cell(double value);
struct tt_cell tt_bool_cell(bool value);
struct tt_cell tt_share_cell(int64_t part, int64_t whole);
TT_PRINTF(2) struct tt_cell tt_format_cell(struct tt_table *table, const char *format, ...);

/* The text of a cell, or "" if it is null. */
static inline const char *tt_cell_text(struct tt_cell cell)
{
    return cell.type == TT_CELL_TEXT ? cell.text.ptr : "";
}

/* Null for NULL, as for "". */
static inline struct tt_cell tt_word_cell(const char *text)
{
    return tt_text_cell(tt_str_of(text ? text : ""));
}

/* Text that lasts as long as the table, and is empty if memory ran out. */
#define tt_sentence(table, ...) tt_cell_text(tt_format_cell((table), __VA_ARGS__))

/* Such as "top 3 rows (-n 0 shows all)", to follow "the". */
const char *tt_top_rows_text(struct tt_table *table, size_t shown, const char *noun);

struct tt_row_count {
    const char *label;
    size_t count;
};

/* "Not shown: 9 unsure, 3 same (-n 0 shows all).", or NULL if every count is 0. */
const char *tt_hidden_rows_text(struct tt_table *table, const struct tt_row_count *counts,
                                size_t kinds);

/* What was written to `text`, which is in memory and is released. */
struct tt_cell tt_written_cell(struct tt_table *table, struct tt_output *text);

enum { TT_HISTOGRAM_BINS = 10 };

/* For a TT_COLUMN_GRAPHIC: a bar for each bin. */
struct tt_cell tt_histogram_cell(struct tt_table *table, const size_t bins[TT_HISTOGRAM_BINS]);

static inline bool tt_format_is_for_people(enum tt_format format)
{
    return format == TT_FORMAT_TABLE || format == TT_FORMAT_MARKDOWN;
}

struct tt_result {
    struct tt_table *const *tables; /* CSV has room only for the first that has a key */
    size_t table_count;
    const struct tt_warnings *warnings; /* for JSON and YAML */
};

/* False when memory runs out, now or while the tables were filled. */
bool tt_result_write(struct tt_output *out, const struct tt_result *result, enum tt_format format,
                     struct tt_style style);

/* The two halves of tt_result_write(): table and Markdown, then JSON, YAML and CSV. */
bool tt_result_write_text(struct tt_output *out, const struct tt_result *result, bool markdown,
                          struct tt_style style);
void tt_result_write_data(struct tt_output *out, const struct tt_result *result,
                          enum tt_format format);

#endif
