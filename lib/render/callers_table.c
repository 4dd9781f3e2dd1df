/* The callers through which the rows of `diff` and `check` grew. */
#include "render/trace_cells.h"
#include "render/verdict_tables.h"

/* A caller with less of the growth than this explains nothing to a reader. */
#define LEAST_PART_OF_GROWTH 0.05

#define TITLE "The callers through which the growth came"

struct tt_table tt_callers_table(bool is_paired)
{
    static const struct tt_column columns[] = {
        {NULL, "base", TT_COLUMN_NUMBER},
        {NULL, "new", TT_COLUMN_NUMBER},
        {NULL, "change", TT_COLUMN_NUMBER},
        {NULL, "function", TT_COLUMN_TEXT},
        {"name"},
        {"url"},
        {"caller", "called from", TT_COLUMN_TEXT},
        {"metric"},
        {"unit"},
        {"base"},
        {"new"},
        {"delta"},
    };
    return (struct tt_table){.key = "callers",
                             .title = is_paired ? TITLE ": medians of the runs, not paired" : TITLE,
                             TT_COLUMNS(columns)};
}

void tt_callers_table_add(struct tt_table *table, const struct tt_project *project,
                          const struct tt_comparison *comparison, const struct tt_change *row,
                          struct tt_audience audience)
{
    const struct tt_summary *summary = comparison->summary;
    const char *unit = tt_query_unit(summary, &comparison->query);
    struct tt_frame_cells callee = tt_change_cells(table, project, row);
    struct tt_cell title = tt_word_cell(tt_change_title(table, project, row));
    tt_changes callers = {0};
    table->out_of_memory |=
        !row->small_functions && !tt_compare_callers(comparison, row->entity, &callers);
    for (size_t i = 0; i < callers.count; i++) {
        const struct tt_change *change = &callers.items[i];
        if (!tt_audience_sees_all(audience) && change->delta < LEAST_PART_OF_GROWTH * row->delta)
            continue;
        TT_ADD_ROW(table, tt_value_text(table, change->base, unit),
                   tt_value_text(table, change->new, unit),
                   tt_delta_text(table, change->delta, unit), title, callee.name, callee.url,
                   tt_text_cell(tt_summary_text(summary, change->entity->key.caller)),
                   tt_word_cell(tt_measure_name(comparison->query.measure)), tt_word_cell(unit),
                   tt_value_cell(change->base, unit), tt_value_cell(change->new, unit),
                   tt_value_cell(change->delta, unit));
    }
    free(callers.items);
}
