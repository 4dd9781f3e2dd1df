/* What every run of `heap` prints first: the verdict and the sizes. */
#include "render/heap/tables.h"

static const char *headline_of(struct tt_table *table, const struct tt_heap_view *view)
{
    const struct tt_heap_study *study = view->study;
    size_t count = tt_count_leaks(&study->leaks, TT_LEAK);
    if (!study->series.is_one_process)
        return "These snapshots are of different processes or inspector sessions, so they are "
               "compared by class alone.";
    if (!study->has_verdict)
        return NULL;
    if (count)
        return tt_sentence(table, "Found %zu leak%s.", count, TT_PLURAL(count));
    if (tt_leaks_verdict(&study->leaks) == TT_LEAK_SLOWING)
        return "No leak, but growth has only slowed. More snapshots would show whether it stops.";
    return study->leaks.list.count ? "No leak, apart from what is ignored."
                                   : "No leak: nothing both survives and keeps growing.";
}

static struct tt_cell sizes_cell(struct tt_table *table, const struct tt_heap_view *view,
                                 const tt_integers *sizes)
{
    struct tt_output text = {TT_TO_MEMORY};
    if (!view->for_people)
        return tt_integer_cell(TT_LAST(sizes));
    for (size_t i = 0; i < sizes->count; i++) {
        tt_write_text(&text, i ? ", " : "");
        tt_write_size(&text, sizes->items[i], false);
    }
    return tt_written_cell(table, &text);
}

void tt_add_heap_facts(const struct tt_heap_view *view, const char *subject, tt_tables *tables)
{
    static const struct tt_column columns[] = {
        {"unit", NULL, TT_COLUMN_TEXT},
        {"subject", "heap of", TT_COLUMN_TEXT},
        {"snapshots", NULL, TT_COLUMN_NUMBER},
        {"same_process", NULL, TT_COLUMN_TEXT},
        {"verdict", NULL, TT_COLUMN_TEXT},
        {"total", "total size", TT_COLUMN_NUMBER},
        {"program_total", "of the program", TT_COLUMN_NUMBER},
    };
    const struct tt_heap_study *study = view->study;
    const struct tt_heap_series *series = &study->series;
    struct tt_table table = {TT_COLUMNS(columns)};
    table.headline = headline_of(&table, view);
    TT_ADD_ROW(&table, tt_word_cell("bytes"), tt_word_cell(subject),
               tt_integer_cell((int64_t)series->count), tt_bool_cell(series->is_one_process),
               study->has_verdict ? tt_leak_verdict_cell(tt_leaks_verdict(&study->leaks))
                                  : (struct tt_cell){0},
               sizes_cell(&table, view, &series->total_sizes),
               sizes_cell(&table, view, &series->program_sizes));
    tt_heap_add_table(view, tables, table);
}
