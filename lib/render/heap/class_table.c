#include <inttypes.h>

#include "base/sort.h"
#include "render/heap/tables.h"
#include "render/trace_cells.h"

static const struct tt_census *last_census(const struct tt_heap_series *series, size_t row)
{
    return &tt_series_census(series, row)[series->count - 1];
}

static struct tt_str name_of(const struct tt_heap_series *series, size_t row)
{
    return tt_pool_get(&series->names, series->rows.items[row].name);
}

static enum tt_leak_verdict verdict_of(const struct tt_heap_study *study, size_t row)
{
    return study->has_verdict ? study->leaks.of_row[row].verdict : TT_NO_LEAK;
}

static int64_t size_change(const struct tt_heap_series *series, size_t row)
{
    return last_census(series, row)->self_size - tt_series_census(series, row)->self_size;
}

static bool has_changed(const struct tt_heap_series *series, size_t row)
{
    return series->rows.items[row].added || series->rows.items[row].removed ||
           size_change(series, row) ||
           last_census(series, row)->count != tt_series_census(series, row)->count;
}

static enum tt_object_kind kind_of(const struct tt_heap_study *study, size_t row)
{
    return study->series.rows.items[row].kind;
}

/* People are spared the engine's classes, and for one snapshot all but the program's own. */
static bool is_listed(const struct tt_heap_view *view, size_t row)
{
    const struct tt_heap_study *study = view->study;
    const struct tt_heap_series *series = &study->series;
    if (!last_census(series, row)->count && !has_changed(series, row))
        return false;
    if (view->name)
        return tt_pattern_matches(view->name, name_of(series, row));
    if (!view->for_people || !view->limit)
        return true;
    if (series->count == 1)
        return kind_of(study, row) == TT_OBJECT_SPECIFIC;
    return kind_of(study, row) >= TT_OBJECT_GENERIC &&
           (study->leaks.list.count ? verdict_of(study, row) != TT_NO_LEAK
                                    : has_changed(series, row));
}

static int64_t weight_of(const struct tt_heap_series *series, size_t row)
{
    return series->count == 1 ? last_census(series, row)->retained_size
                              : llabs(size_change(series, row));
}

static bool is_root(const struct tt_heap_study *study, size_t row)
{
    const struct tt_leak *leak = study->has_verdict ? study->leaks.of_row[row].leak : NULL;
    return leak && tt_series_row_of(&study->series, leak->node) == row;
}

static int compare_rows(const void *a, const void *b, const void *context)
{
    const struct tt_heap_study *study = context;
    const struct tt_heap_series *series = &study->series;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    if (verdict_of(study, x) != verdict_of(study, y))
        return TT_COMPARE(verdict_of(study, y), verdict_of(study, x));
    if (is_root(study, x) != is_root(study, y))
        return is_root(study, x) ? -1 : 1;
    if (verdict_of(study, x) && kind_of(study, x) != kind_of(study, y))
        return TT_COMPARE(kind_of(study, y), kind_of(study, x));
    if (weight_of(series, x) != weight_of(series, y))
        return TT_COMPARE(weight_of(series, y), weight_of(series, x));
    return tt_str_compare(name_of(series, x), name_of(series, y));
}

/* Such as "500, 1000, 1500", with the middle of a long series left out. */
static struct tt_cell counts_cell(struct tt_table *table, const struct tt_heap_series *series,
                                  size_t row)
{
    enum { LAST_SHOWN = 3 };
    struct tt_output text = {TT_TO_MEMORY};
    for (size_t i = 0; i < series->count; i++)
        if (!i || i + LAST_SHOWN >= series->count)
            tt_write_format(&text, "%s%" PRId64, i ? ", " : "",
                            tt_series_census(series, row)[i].count);
        else if (i == 1)
            tt_write_text(&text, ", ...");
    return tt_written_cell(table, &text);
}

static void add_row(struct tt_table *table, const struct tt_heap_view *view, size_t index)
{
    struct tt_heap_study *study = view->study;
    const struct tt_heap_series *series = &study->series;
    const struct tt_series_row *row = &series->rows.items[index];
    const struct tt_census *first = tt_series_census(series, index),
                           *last = last_census(series, index);
    struct tt_class_verdict verdict =
        study->has_verdict ? study->leaks.of_row[index] : (struct tt_class_verdict){0};
    const struct tt_cell none = {0};
    bool is_single = series->count == 1, is_matched = series->history;
    bool shows_ids = is_matched && !(view->for_people && study->has_verdict);
    uint32_t node = is_root(study, index) ? verdict.leak->node : row->node;
    struct tt_output text = {TT_TO_MEMORY};
    tt_write_heap_name(&text, view, name_of(series, index));
    struct tt_cell name = tt_written_cell(table, &text);
    bool is_one_place = node != TT_HEAP_NONE && study->heap->nodes.type[node] != TT_NODE_CLOSURE;
    struct tt_frame_cells place =
        tt_object_cells(table, view, name, is_one_place ? node : TT_HEAP_NONE);
    TT_ADD_ROW(table, study->has_verdict ? tt_leak_verdict_cell(verdict.verdict) : none,
               is_single || !view->for_people ? tt_integer_cell(last->count)
                                              : counts_cell(table, series, index),
               is_single ? none : tt_integer_cell(last->count - first->count),
               shows_ids ? tt_integer_cell(row->added) : none,
               shows_ids ? tt_integer_cell(row->removed) : none,
               is_matched ? tt_integer_cell(row->added_size) : none,
               is_matched ? tt_integer_cell(row->removed_size) : none,
               is_single || !view->for_people ? tt_size_cell(table, view, last->self_size, false)
                                              : none,
               is_single ? none : tt_size_cell(table, view, size_change(series, index), true),
               tt_size_cell(table, view, last->retained_size, false),
               last->count && row->distance >= 0 && row->distance < TT_DISTANCE_SYSTEM
                   ? tt_integer_cell(row->distance)
                   : none,
               TT_FRAME_CELLS(place),
               verdict.is_held
                   ? tt_text_cell(name_of(series, tt_series_row_of(series, verdict.leak->node)))
                   : none,
               node == TT_HEAP_NONE || view->for_people
                   ? none
                   : tt_path_cell(table, view, tt_retainer_path(&study->retainers, node)));
}

static const char *title_of(const struct tt_heap_view *view)
{
    if (view->name || !view->limit)
        return "Classes:";
    if (view->study->series.count == 1)
        return "The program's classes:";
    return view->study->leaks.list.count ? "The classes that grow:"
                                         : "The classes that changed most:";
}

void tt_add_heap_classes(const struct tt_heap_view *view, tt_tables *tables)
{
    static const struct tt_column columns[] = {
        {"verdict", "verdict", TT_COLUMN_TEXT},      {"count", "count", TT_COLUMN_NUMBER},
        {"count_change", NULL, TT_COLUMN_NUMBER},    {"added", "added", TT_COLUMN_NUMBER},
        {"removed", "removed", TT_COLUMN_NUMBER},    {"added_size", NULL, TT_COLUMN_NUMBER},
        {"removed_size", NULL, TT_COLUMN_NUMBER},    {"self", "self", TT_COLUMN_NUMBER},
        {"self_change", "change", TT_COLUMN_NUMBER}, {"total", "retained", TT_COLUMN_NUMBER},
        {"distance", NULL, TT_COLUMN_NUMBER},        TT_FRAME_COLUMNS,
        {"held_by", NULL, TT_COLUMN_TEXT},           {"path", NULL, TT_COLUMN_TEXT},
    };
    struct tt_table table = {"rows", title_of(view), TT_COLUMNS(columns)};
    tt_ids rows = {0};
    bool ok = true;
    for (uint32_t row = 0; ok && row < view->study->series.rows.count; row++)
        ok = !is_listed(view, row) || TT_PUSH(&rows, row);
    table.out_of_memory =
        !ok || !tt_sort(rows.items, rows.count, sizeof *rows.items, compare_rows, view->study);
    for (size_t i = 0; i < tt_heap_shown(view, rows.count, 1); i++)
        add_row(&table, view, rows.items[i]);
    table.footnote = tt_heap_hidden_text(&table, rows.count - table.row_count, "class", "classes");
    if (!rows.count && view->name)
        table.footnote = "No class matches --name.";
    free(rows.items);
    tt_heap_add_table(view, tables, table);
}
