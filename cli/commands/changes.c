#include "commands/changes.h"

#include <math.h>

#include "render/units.h"

const char *cli_query_unit(const struct tt_summary *summary, const struct tt_query *query)
{
    return query->as_share ? CLI_SHARE : tt_summary_unit(summary, query->view, query->measure);
}

static bool is_fraction(const char *unit)
{
    return strcmp(unit, CLI_SHARE) == 0 || strcmp(unit, CLI_RATIO) == 0;
}

/* The interval from two runs can be wider than any integer. */
static int64_t whole_number(double value)
{
    return fabs(value) < 0x1p63 ? llround(value) : value < 0 ? -INT64_MAX : INT64_MAX;
}

struct tt_cell cli_value_cell(double value, const char *unit)
{
    if (is_fraction(unit) || !isfinite(value))
        return tt_real_cell(round(value * 1e6) / 1e6 + 0.0); /* the sum turns -0 into 0 */
    bool is_between = strcmp(unit, "ns") != 0 && value != round(value);
    return is_between ? tt_real_cell(round(value * 1e3) / 1e3)
                      : tt_integer_cell(whole_number(value));
}

static struct tt_cell write_value(struct tt_table *table, const char *sign, double value,
                                  const char *unit)
{
    struct tt_digits digits;
    struct tt_cell plain = cli_value_cell(value, unit);
    if (plain.type == TT_CELL_NULL)
        return plain;
    struct tt_str text = is_fraction(unit) ? tt_share_text(value, &digits)
                         : plain.type == TT_CELL_REAL
                             ? tt_double_text(plain.real, &digits)
                             : tt_amount_text(plain.integer, unit, &digits);
    return tt_format_cell(table, "%s%.*s", sign, TT_STR_ARGS(text));
}

struct tt_cell cli_value_text(struct tt_table *table, double value, const char *unit)
{
    return write_value(table, "", value, unit);
}

struct tt_cell cli_delta_text(struct tt_table *table, double value, const char *unit)
{
    return write_value(table, value > 0 ? "+" : "", value, unit);
}

struct tt_cell cli_growth_text(struct tt_table *table, const struct tt_change *change)
{
    bool was = change->base > 0, is = change->new > 0;
    if (was != is)
        return tt_text_cell(tt_str_of(is ? "new" : "gone"));
    return cli_delta_text(table, tt_change_growth(change), CLI_RATIO);
}

struct tt_cell cli_interval_text(struct tt_table *table, const struct tt_change *change,
                                 const char *unit)
{
    if (isnan(change->low))
        return (struct tt_cell){TT_CELL_NULL};
    return tt_format_cell(table, "%s to %s", cli_text_of(cli_delta_text(table, change->low, unit)),
                          cli_text_of(cli_delta_text(table, change->high, unit)));
}

struct tt_frame_cells cli_entity_cells(struct tt_table *table, const struct tt_summary *summary,
                                       const struct tt_entity *entity)
{
    if (!entity)
        return (struct tt_frame_cells){0};
    struct tt_str url = tt_summary_text(summary, entity->url);
    return (struct tt_frame_cells){
        .name = tt_text_cell(tt_summary_text(summary, entity->key.name)),
        .url = tt_text_cell(url),
        .line = tt_integer_cell(entity->line ? entity->line : TT_NONE),
        .location = url.len && entity->line
                        ? tt_format_cell(table, "%s:%u", url.ptr, (unsigned)entity->line)
                        : tt_text_cell(url),
    };
}

struct tt_cell cli_side_text(struct tt_table *table, const struct tt_summary *summary,
                             struct tt_side side)
{
    if (!side.count)
        return (struct tt_cell){TT_CELL_NULL};
    const struct tt_run *runs = &summary->runs.items[side.first];
    const char *first = tt_summary_text(summary, runs[0].name).ptr;
    if (side.count == 1)
        return tt_format_cell(table, "1 run: %s", first);
    return tt_format_cell(table, "%zu runs: %s %s %s", side.count, first,
                          side.count == 2 ? "and" : "to",
                          tt_summary_text(summary, runs[side.count - 1].name).ptr);
}

struct tt_table cli_runs_table(const struct cli_runs *runs)
{
    static const struct tt_column shown[] = {{"side", "side", TT_COLUMN_TEXT},
                                             {"files", "files", TT_COLUMN_NUMBER},
                                             {"name", "run", TT_COLUMN_LOCATION}};
    static const struct tt_column hidden[] = {{"side"}, {"files"}, {"name"}};
    const struct tt_summary *summary = &runs->summary;
    struct tt_table table = {.key = "runs", .title = "How files were grouped", TT_COLUMNS(hidden)};
    for (size_t i = 0; i < summary->runs.count; i++) {
        const struct tt_run *run = &summary->runs.items[i];
        if (run->files > 1)
            table.columns = shown;
        TT_ADD_ROW(&table, tt_text_cell(tt_str_of(i < runs->new.first ? "base" : "new")),
                   tt_integer_cell(run->files), tt_text_cell(tt_summary_text(summary, run->name)));
    }
    return table;
}

struct tt_table cli_callers_table(void)
{
    static const struct tt_column columns[] = {
        {NULL, "base", TT_COLUMN_NUMBER},
        {NULL, "new", TT_COLUMN_NUMBER},
        {NULL, "change", TT_COLUMN_NUMBER},
        {"name", "function", TT_COLUMN_TEXT},
        {"url"},
        {"caller", "called from", TT_COLUMN_TEXT},
        {"metric"},
        {"unit"},
        {"base"},
        {"new"},
        {"delta"},
    };
    return (struct tt_table){.key = "callers",
                             .title = "The callers through which the growth came",
                             TT_COLUMNS(columns)};
}

void cli_add_callers(struct tt_table *table, const struct tt_comparison *comparison,
                     const struct tt_entity *function)
{
    const struct tt_summary *summary = comparison->summary;
    const char *unit = cli_query_unit(summary, &comparison->query);
    struct tt_frame_cells callee = cli_entity_cells(table, summary, function);
    tt_changes callers = {0};
    table->out_of_memory |= !tt_compare_callers(comparison, function, &callers);
    for (size_t i = 0; i < callers.count; i++) {
        const struct tt_change *change = &callers.items[i];
        TT_ADD_ROW(table, cli_value_text(table, change->base, unit),
                   cli_value_text(table, change->new, unit),
                   cli_delta_text(table, change->delta, unit), callee.name, callee.url,
                   tt_text_cell(tt_summary_text(summary, change->entity->key.caller)),
                   tt_text_cell(tt_str_of(tt_measure_name(comparison->query.measure))),
                   tt_text_cell(tt_str_of(unit)), cli_value_cell(change->base, unit),
                   cli_value_cell(change->new, unit), cli_value_cell(change->delta, unit));
    }
    free(callers.items);
}
