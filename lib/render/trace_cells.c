#include "render/trace_cells.h"

#include <inttypes.h>

#include "gate/script_path.h"
#include "render/project.h"
#include "render/units.h"

struct tt_cell tt_weight_cell(const struct tt_trace *trace, int64_t weight)
{
    return trace->weights.in_millionths ? tt_real_cell((double)weight / TT_MILLION)
                                        : tt_integer_cell(weight);
}

struct tt_str tt_weight_text(const struct tt_trace *trace, int64_t weight, const char *unit,
                             struct tt_digits *digits)
{
    return trace->weights.in_millionths ? tt_double_text((double)weight / TT_MILLION, digits)
                                        : tt_amount_text(weight, unit, digits);
}

struct tt_str tt_location_of(const struct tt_trace *trace, struct tt_str url)
{
    struct tt_str root = tt_trace_text(trace, trace->project_root);
    return tt_short_path(url, &root, 1);
}

struct tt_frame_cells tt_frame_cells(struct tt_table *table, const struct tt_trace *trace,
                                     uint32_t frame)
{
    const struct tt_frame *record = &trace->frames.items[frame];
    struct tt_str url = tt_trace_text(trace, record->url), path = tt_location_of(trace, url);
    struct tt_frame_cells cells = {
        .name = tt_text_cell(tt_frame_name(trace, frame)),
        .url = tt_text_cell(url),
        .line = tt_integer_cell(record->line ? record->line : TT_NONE),
        .column = tt_integer_cell(record->column ? record->column : TT_NONE),
        .location = tt_text_cell(path),
    };
    if (url.len && tt_frame_has_source_line(record))
        cells.location =
            record->column
                ? tt_format_cell(table, "%.*s:%" PRIu32 ":%" PRIu32, TT_STR_ARGS(path),
                                 record->line, record->column)
                : tt_format_cell(table, "%.*s:%" PRIu32, TT_STR_ARGS(path), record->line);
    return cells;
}

struct tt_str tt_file_name_of(const struct tt_trace *trace, uint32_t frame)
{
    struct tt_str path = tt_trace_text(trace, trace->frames.items[frame].url);
    if (tt_str_find(path, "://"))
        path.len = strcspn(path.ptr, "?#");
    while (path.len > 1 && tt_str_ends_with(path, "/")) /* the script is in a page */
        path.len--;
    return tt_script_name(path);
}

struct tt_cell tt_function_cell(const struct tt_trace *trace, uint32_t frame)
{
    return frame ? tt_text_cell(tt_frame_name(trace, frame)) : (struct tt_cell){TT_CELL_NULL};
}
