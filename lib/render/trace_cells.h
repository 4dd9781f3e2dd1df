/* The cells that show a trace's weights and functions. */
#ifndef TT_RENDER_TRACE_CELLS_H
#define TT_RENDER_TRACE_CELLS_H

#include "render/table.h"

/* A sum of a trace's weights, with the fractions that its file gave them. */
struct tt_cell tt_weight_cell(const struct tt_trace *trace, int64_t weight);
struct tt_str tt_weight_text(const struct tt_trace *trace, int64_t weight, const char *unit,
                             struct tt_digits *digits);

/* The part of a script's URL that people are shown, as tt_short_path() gives it. */
struct tt_str tt_location_of(const struct tt_trace *trace, struct tt_str url);

/* The columns, and then the cells, that say which function or slice a row is. */
#define TT_FRAME_COLUMNS                                                      \
    {"name", "name", TT_COLUMN_TEXT}, {"url", NULL, TT_COLUMN_TEXT},          \
        {"line", NULL, TT_COLUMN_NUMBER}, {"column", NULL, TT_COLUMN_NUMBER}, \
    {                                                                         \
        NULL, "location", TT_COLUMN_LOCATION                                  \
    }

struct tt_frame_cells {
    struct tt_cell name, url, line, column, location;
};

#define TT_FRAME_CELLS(cells) \
    (cells).name, (cells).url, (cells).line, (cells).column, (cells).location

struct tt_frame_cells tt_frame_cells(struct tt_table *table, const struct tt_trace *trace,
                                     uint32_t frame);

/* The last part of the path of a function's URL. */
struct tt_str tt_file_name_of(const struct tt_trace *trace, uint32_t frame);

/* Null for frame 0. */
struct tt_cell tt_function_cell(const struct tt_trace *trace, uint32_t frame);

#endif
