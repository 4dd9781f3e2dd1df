#include "render/change_cells.h"

#include <math.h>

#include "gate/request_rows.h"
#include "render/units.h"

const char *tt_query_unit(const struct tt_summary *summary, const struct tt_query *query)
{
    return query->as_share ? TT_UNIT_SHARE : tt_summary_unit(summary, query->view, query->measure);
}

static bool is_fraction(const char *unit)
{
    return strcmp(unit, TT_UNIT_SHARE) == 0 || strcmp(unit, TT_UNIT_RATIO) == 0;
}

/* The interval from two runs can be wider than any integer. */
static int64_t whole_number(double value)
{
    return fabs(value) < 0x1p63 ? llround(value) : value < 0 ? -INT64_MAX : INT64_MAX;
}

struct tt_cell tt_value_cell(double value, const char *unit)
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
    struct tt_cell plain = tt_value_cell(value, unit);
    if (plain.type == TT_CELL_NULL)
        return plain;
    struct tt_str text = is_fraction(unit) ? tt_share_text(value, &digits)
                         : plain.type == TT_CELL_REAL
                             ? tt_double_text(plain.real, &digits)
                             : tt_amount_text(plain.integer, unit, &digits);
    return tt_format_cell(table, "%s%.*s", sign, TT_STR_ARGS(text));
}

struct tt_cell tt_value_text(struct tt_table *table, double value, const char *unit)
{
    return write_value(table, "", value, unit);
}

struct tt_cell tt_delta_text(struct tt_table *table, double value, const char *unit)
{
    if (is_fraction(unit) && fabs(value) < 0.0005) /* which would read "-0.0%" */
        value = 0;
    return write_value(table, value > 0 ? "+" : "", value, unit);
}

struct tt_cell tt_growth_text(struct tt_table *table, const struct tt_change *change)
{
    bool was = change->base > 0, is = change->new > 0;
    if (was != is)
        return tt_word_cell(is ? "new" : "gone");
    return tt_delta_text(table, tt_change_growth(change), TT_UNIT_RATIO);
}

/* Two or three runs can leave room for growth so large that its digits say nothing. */
static bool is_too_large_to_show(double growth, const struct tt_change *change)
{
    return growth > 100 * fmax(tt_change_size(change), 1e-6);
}

const char *tt_precision_text(struct tt_table *table, const struct tt_comparison *comparison,
                              const struct tt_change *change, double amount, const char *unit)
{
    double detectable = tt_change_detectable(change);
    double divisor = strcmp(unit, TT_UNIT_RATIO) == 0 ? change->base : 1;
    size_t more = tt_change_runs_needed(
        change, TT_MIN(comparison->base.count, comparison->new.count), amount);
    struct tt_cell text =
        is_too_large_to_show(detectable, change) || divisor == 0
            ? tt_word_cell("these runs are too noisy to show a change")
            : tt_format_cell(table, "these runs can only show a change of %s",
                             tt_cell_text(tt_value_text(table, detectable / divisor, unit)));
    if (more)
        text =
            tt_format_cell(table, "%s; about %zu more %s would show %s", tt_cell_text(text), more,
                           !comparison->is_paired ? "on each side"
                           : more == 1            ? "round"
                                                  : "rounds",
                           tt_cell_text(tt_value_text(table, amount / divisor, unit)));
    return tt_cell_text(text);
}

struct tt_cell tt_interval_text(struct tt_table *table, const struct tt_change *change,
                                const char *unit)
{
    if (isnan(change->low))
        return (struct tt_cell){TT_CELL_NULL};
    if (is_too_large_to_show(change->high, change))
        return tt_format_cell(table, "%s or more",
                              tt_cell_text(tt_delta_text(table, change->low, unit)));
    return tt_format_cell(table, "%s to %s", tt_cell_text(tt_delta_text(table, change->low, unit)),
                          tt_cell_text(tt_delta_text(table, change->high, unit)));
}

struct tt_frame_cells tt_change_cells(struct tt_table *table, const struct tt_project *project,
                                      const struct tt_change *change)
{
    const struct tt_entity *entity = change->entity;
    if (!entity)
        return (struct tt_frame_cells){0};
    if (change->small_functions)
        return (struct tt_frame_cells){.name = tt_format_cell(table, "(%zu small functions%s%.*s)",
                                                              change->small_functions,
                                                              change->package.len ? " in " : "",
                                                              TT_STR_ARGS(change->package))};
    struct tt_str path = tt_project_path(project, entity);
    return (struct tt_frame_cells){
        .name = tt_text_cell(tt_summary_text(project->summary, entity->key.name)),
        .url = tt_text_cell(tt_summary_text(project->summary, entity->url)),
        .line = tt_integer_cell(entity->line ? entity->line : TT_NONE),
        .location = path.len && entity->line ? tt_format_cell(table, "%.*s:%u", TT_STR_ARGS(path),
                                                              (unsigned)entity->line)
                                             : tt_format_cell(table, "%.*s", TT_STR_ARGS(path)),
    };
}

const char *tt_change_name(struct tt_table *table, const struct tt_project *project,
                           const struct tt_change *change)
{
    if (change->entity->key.kind != TT_ENTITY_METHOD)
        return tt_cell_text(tt_change_cells(table, project, change).name);
    struct tt_output name = {TT_TO_MEMORY};
    tt_write_rule_name(&name, project->summary, change->entity);
    return tt_cell_text(tt_written_cell(table, &name));
}

const char *tt_change_title(struct tt_table *table, const struct tt_project *project,
                            const struct tt_change *change)
{
    if (change->entity->key.kind == TT_ENTITY_TRACE)
        return "the whole run";
    const char *name = tt_change_name(table, project, change);
    struct tt_str path = tt_project_path(project, change->entity);
    return path.len && strcmp(name, TT_ANONYMOUS) == 0
               ? tt_sentence(table, "%s in %.*s", name, TT_STR_ARGS(path))
               : name;
}

const char *tt_quantity_text(struct tt_table *table, enum tt_measure measure, const char *unit)
{
    if (measure == TT_MEASURE_LONG_TASKS)
        return "number of long tasks";
    if (measure == TT_MEASURE_GC_PAUSE)
        return "longest GC pause";
    if (measure > TT_MEASURE_TOTAL && measure != TT_MEASURE_GC)
        return tt_measure_name(measure);
    return tt_sentence(table, "%s %s", measure == TT_MEASURE_GC ? "GC" : tt_measure_name(measure),
                       strcmp(unit, "ns") == 0 ? "time" : unit);
}

bool tt_change_is_one_sided(const struct tt_change *change, struct tt_side base, struct tt_side new)
{
    if (!change->entity || tt_entity_kind_is_of_function(change->entity->key.kind))
        return false;
    size_t before = tt_entity_count_runs(change->entity, base),
           after = tt_entity_count_runs(change->entity, new);
    return (!before && after > new.count / 2) || (!after && before > base.count / 2);
}
