#include "render/listing_tables.h"

#include "base/utf8.h"
#include "render/trace_cells.h"
#include "symbols/source_lines.h"

static const struct {
    const char *key, *text;
} statuses[] = {
    [TT_SOURCE_FROM_RECORDING] = {"recording", "the source is from the recording"},
    [TT_SOURCE_FROM_TRACE] = {"trace", "the source is from the trace"},
    [TT_SOURCE_FROM_MAP] = {"map", "the source is from the source map"},
    [TT_SOURCE_FROM_DISK] = {"disk", "the source is from the disk"},
    [TT_SOURCE_BUILT_IN] = {"", "it has no source"},
    [TT_SOURCE_NOT_FOUND] = {"", "its source was not found"},
    [TT_SOURCE_CHANGED] = {"", "the script that was found is not the one that ran"},
    [TT_SOURCE_SEVERAL_VERSIONS] = {"", "its script was recorded in several versions"},
};

const char *tt_source_status_text(enum tt_source_status status)
{
    return statuses[status].text;
}

/* Steps through the lines to show: those with time, and within the function those near them or
 * near its start. Set the first two members and zero the rest. */
struct line_walk {
    const struct tt_listing_view *view;
    const struct tt_listed_function *function;
    struct tt_listed_line line;
    size_t next;           /* the first of the lines with time that is still to come */
    uint64_t end_of_range; /* the last line of context after the latest of those */
};

static bool next_line(struct line_walk *walk)
{
    const struct tt_listed_function *function = walk->function;
    uint64_t context = TT_MIN(walk->view->context, UINT32_MAX), last = walk->line.number;
    uint64_t timed =
        walk->next < function->lines.count ? function->lines.items[walk->next].number : INT64_MAX;
    uint64_t quoted = TT_MAX(last + 1, function->first_line);
    if (quoted > function->first_line && quoted > walk->end_of_range)
        quoted = TT_MAX(quoted, timed - TT_MIN(timed, context));
    if (quoted < timed && quoted <= function->last_line) {
        walk->line =
            tt_quote_line(walk->view->listing->selection->trace, function, (uint32_t)quoted);
    } else if (walk->next < function->lines.count) {
        walk->line = function->lines.items[walk->next++];
    } else {
        return false;
    }
    if (walk->line.total || walk->line.number == function->first_line)
        walk->end_of_range = walk->line.number + context;
    return true;
}

static struct tt_cell amount_cell(const struct tt_listing_view *view, int64_t amount)
{
    return tt_weight_cell(view->listing->selection->trace, amount);
}

/* For people, a line without time is blank. */
static void add_text_row(const struct tt_listing_view *view, struct tt_table *table,
                         struct tt_listed_line line, struct tt_cell source)
{
    const struct tt_cell blank = {TT_CELL_NULL};
    int64_t whole = view->listing->whole;
    TT_ADD_ROW(table, line.self ? amount_cell(view, line.self) : blank,
               line.total ? amount_cell(view, line.total) : blank,
               line.total ? tt_share_cell(line.total, whole) : blank,
               tt_integer_cell(line.number ? line.number : TT_NONE), source);
}

/* A tab would be shown as an escape, and Markdown drops leading spaces. */
static struct tt_cell source_cell(struct tt_table *table, struct tt_listed_line line, size_t margin)
{
    size_t indentation = tt_indentation(line.text);
    struct tt_str code = tt_str_trim(line.text);
    char text[TT_WIDEST_QUOTE * TT_UTF8_MAX_BYTES];
    size_t length = TT_MIN(code.len, sizeof text);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(code.ptr[i] == '\t' ? ' ' : code.ptr[i]);
    struct tt_cell cell =
        tt_format_cell(table, "%.*s%s", (int)length, text, line.is_cut ? " ..." : "");
    cell.indent = (uint32_t)(indentation - TT_MIN(indentation, margin)) / 2;
    return cell;
}

static struct tt_cell unplaced_cell(struct tt_table *table, const struct tt_trace *trace,
                                    const struct tt_listed_function *function)
{
    if (!function->unplaced_callee)
        return tt_word_cell("(line not known)");
    return tt_format_cell(table, "(line not known; the largest part is in " TT_NAME_PART ")",
                          tt_frame_name(trace, function->unplaced_callee).ptr);
}

static const char *title_of(const struct tt_listing_view *view,
                            const struct tt_listed_function *function, struct tt_table *table)
{
    const struct tt_trace *trace = view->listing->selection->trace;
    struct tt_frame_cells frame = tt_frame_cells(table, trace, function->sums.frame);
    struct tt_digits digits[2];
    struct tt_str self = tt_weight_text(trace, function->sums.self, view->unit, &digits[0]);
    struct tt_str total = tt_weight_text(trace, function->sums.total, view->unit, &digits[1]);
    bool is_time = strcmp(view->unit, "ns") == 0;
    return tt_sentence(table, "%.*s%s%.*s: self %.*s, total %.*s%s%s; %s",
                       TT_STR_ARGS(frame.name.text), frame.location.text.len ? " at " : "",
                       TT_STR_ARGS(frame.location.text), TT_STR_ARGS(self), TT_STR_ARGS(total),
                       is_time ? "" : " ", is_time ? "" : view->unit,
                       tt_source_status_text(function->source.status));
}

void tt_listing_text_table(const struct tt_listing_view *view, size_t index, struct tt_table *table)
{
    static const struct tt_column columns[] = {
        {NULL, "self", TT_COLUMN_AMOUNT}, {NULL, "total", TT_COLUMN_AMOUNT},
        {NULL, "%", TT_COLUMN_SHARE},     {NULL, "line", TT_COLUMN_NUMBER},
        {NULL, "source", TT_COLUMN_TEXT},
    };
    const struct tt_listed_function *function = &view->functions[index];
    const struct tt_cell gap = tt_word_cell("...");
    size_t margin = tt_indentation(tt_source_line(function->source, function->first_line));
    *table = (struct tt_table){"lines", .unit = view->unit, TT_COLUMNS(columns)};
    table->title = title_of(view, function, table);
    uint32_t last = 0;
    for (struct line_walk walk = {view, function}; next_line(&walk); last = walk.line.number) {
        if (last && walk.line.number > last + 1 && function->source.line_count)
            add_text_row(view, table, (struct tt_listed_line){0}, gap);
        add_text_row(view, table, walk.line, source_cell(table, walk.line, margin));
    }
    if (last < function->last_line)
        add_text_row(view, table, (struct tt_listed_line){0}, gap);
    if (function->unplaced.total || !table->row_count)
        add_text_row(view, table, function->unplaced,
                     unplaced_cell(table, view->listing->selection->trace, function));
}

#define WEIGHT_COLUMNS                                                       \
    {"self", NULL, TT_COLUMN_AMOUNT}, {"self_share", NULL, TT_COLUMN_SHARE}, \
        {"total", NULL, TT_COLUMN_AMOUNT},                                   \
    {                                                                        \
        "total_share", NULL, TT_COLUMN_SHARE                                 \
    }

#define WEIGHT_CELLS(view, sums)                                                        \
    amount_cell(view, (sums).self), tt_share_cell((sums).self, (view)->listing->whole), \
        amount_cell(view, (sums).total), tt_share_cell((sums).total, (view)->listing->whole)

static void add_data_row(const struct tt_listing_view *view, struct tt_table *table, size_t index,
                         struct tt_frame_cells frame, struct tt_listed_line line)
{
    TT_ADD_ROW(table, tt_integer_cell((int64_t)index), frame.name, frame.url,
               tt_integer_cell(line.number ? line.number : TT_NONE), WEIGHT_CELLS(view, line),
               tt_text_cell(line.text));
}

void tt_listing_data_tables(const struct tt_listing_view *view, struct tt_table *lines,
                            struct tt_table *functions)
{
    static const struct tt_column line_columns[] = {{"function", NULL, TT_COLUMN_NUMBER},
                                                    {"name", NULL, TT_COLUMN_TEXT},
                                                    {"url", NULL, TT_COLUMN_TEXT},
                                                    {"line", NULL, TT_COLUMN_NUMBER},
                                                    WEIGHT_COLUMNS,
                                                    {"source", NULL, TT_COLUMN_TEXT}};
    static const struct tt_column function_columns[] = {
        TT_FRAME_COLUMNS, WEIGHT_COLUMNS, {"source_from", NULL, TT_COLUMN_TEXT}};
    *lines = (struct tt_table){"lines", .unit = view->unit, TT_COLUMNS(line_columns)};
    *functions = (struct tt_table){"functions", .unit = view->unit, TT_COLUMNS(function_columns)};
    for (size_t i = 0; i < view->count; i++) {
        const struct tt_listed_function *function = &view->functions[i];
        struct tt_frame_cells frame =
            tt_frame_cells(functions, view->listing->selection->trace, function->sums.frame);
        TT_ADD_ROW(functions, TT_FRAME_CELLS(frame), WEIGHT_CELLS(view, function->sums),
                   tt_word_cell(statuses[function->source.status].key));
        for (struct line_walk walk = {view, function}; next_line(&walk);)
            add_data_row(view, lines, i, frame, walk.line);
        if (function->unplaced.total)
            add_data_row(view, lines, i, frame, function->unplaced);
    }
}
