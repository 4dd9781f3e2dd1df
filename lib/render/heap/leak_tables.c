#include <inttypes.h>

#include "render/heap/tables.h"
#include "render/trace_cells.h"

enum { LEAK_SHARE = 4, LEAK_STEPS = 8, RETAINED_CLASSES = 3 };

struct tt_cell tt_leak_verdict_cell(enum tt_leak_verdict verdict)
{
    static const char *const words[] = {[TT_NO_LEAK] = "none",
                                        [TT_LEAK_IGNORED] = "ignored",
                                        [TT_LEAK_SLOWING] = "slowing",
                                        [TT_LEAK] = "leak"};
    return tt_word_cell(words[verdict]);
}

static int64_t per_snapshot(const struct tt_heap_view *view, int64_t amount)
{
    int64_t intervals = (int64_t)view->study->series.count - 1;
    return (amount + intervals / 2) / intervals;
}

size_t tt_count_leaks(const struct tt_leaks *leaks, enum tt_leak_verdict least)
{
    size_t count = 0;
    while (count < leaks->list.count && leaks->list.items[count].verdict >= least)
        count++;
    return count;
}

/* Such as "1500 LineItem (60.0 kB), 500 (string) (520 kB)". */
static struct tt_cell retained_cell(struct tt_table *table, const struct tt_heap_view *view,
                                    const struct tt_leak *leak)
{
    const struct tt_heap_series *series = &view->study->series;
    struct tt_output text = {TT_TO_MEMORY};
    for (size_t i = 0, shown = 0; i < leak->classes.count && shown < RETAINED_CLASSES; i++) {
        const struct tt_leaked_class *class = &leak->classes.items[i];
        const struct tt_series_row *row = &series->rows.items[class->row];
        if (class->row == tt_series_row_of(series, leak->node) ||
            !per_snapshot(view, class->count) || row->kind < TT_OBJECT_GENERIC)
            continue;
        tt_write_format(&text, "%s%" PRId64 " ", shown++ ? ", " : "",
                        per_snapshot(view, class->count));
        tt_write_heap_name(&text, view, tt_pool_get(&series->names, row->name));
        tt_write_text(&text, " (");
        tt_write_size(&text, per_snapshot(view, class->size), false);
        tt_write_char(&text, ')');
    }
    return tt_written_cell(table, &text);
}

static void write_with_place(struct tt_output *out, struct tt_table *table,
                             const struct tt_heap_view *view, uint32_t node)
{
    struct tt_cell place = tt_object_cells(table, view, (struct tt_cell){0}, node).location;
    tt_write_object(out, view, node);
    if (place.type == TT_CELL_TEXT)
        tt_write_format(out, " at %.*s", TT_STR_ARGS(place.text));
}

/* NULL if nothing was written. */
static const char *written_sentence(struct tt_table *table, struct tt_output *text)
{
    struct tt_cell cell = tt_written_cell(table, text);
    return cell.type == TT_CELL_TEXT ? tt_sentence(table, "%.*s.", TT_STR_ARGS(cell.text)) : NULL;
}

static const char *describe_contents(struct tt_table *table, const struct tt_heap_view *view,
                                     const struct tt_leak *leak)
{
    struct tt_output text = {TT_TO_MEMORY};
    struct tt_cell retained = retained_cell(table, view, leak);
    if (retained.type == TT_CELL_TEXT)
        tt_write_format(&text, "They retain %.*s", TT_STR_ARGS(retained.text));
    if (leak->function && leak->function != leak->node) {
        tt_write_text(&text, text.buffer.count ? ", and " : "They retain ");
        write_with_place(&text, table, view, leak->function);
    }
    return written_sentence(table, &text);
}

static struct tt_table describe_leak(const struct tt_heap_view *view, const struct tt_leak *leak)
{
    struct tt_table table = tt_path_table(view, leak->path, view->limit ? LEAK_STEPS : SIZE_MAX);
    struct tt_output text = {TT_TO_MEMORY};
    tt_write_text(&text, leak->verdict == TT_LEAK ? "Leak: " : "Slowing: ");
    write_with_place(&text, &table, view, leak->node);
    int64_t count = TT_MAX(per_snapshot(view, leak->count), 1);
    if (leak->count)
        tt_write_format(&text, " grows by %" PRId64 " object%s and ", count, TT_PLURAL(count));
    else
        tt_write_text(&text, " is one object that grows by at least ");
    tt_write_size(&text, per_snapshot(view, leak->size), false);
    tt_write_text(&text, " in each snapshot");
    table.headline = written_sentence(&table, &text);
    table.footnote = describe_contents(&table, view, leak);
    return table;
}

static struct tt_table list_leaks(const struct tt_heap_view *view, size_t first, size_t end)
{
    static const struct tt_column columns[] = {
        {"verdict", "verdict", TT_COLUMN_TEXT}, {"count_growth", "more", TT_COLUMN_NUMBER},
        {"growth", "growth", TT_COLUMN_NUMBER}, TT_FRAME_COLUMNS,
        {"drags_along", NULL, TT_COLUMN_TEXT},  {"path", "held in", TT_COLUMN_LOCATION},
    };
    struct tt_table table = {
        "leaks", first ? "Also, in each snapshot:" : "In each snapshot:", TT_COLUMNS(columns)};
    for (size_t i = first; i < end; i++) {
        const struct tt_leak *leak = &view->study->leaks.list.items[i];
        struct tt_frame_cells root =
            tt_object_cells(&table, view, tt_object_cell(&table, view, leak->node), leak->node);
        TT_ADD_ROW(&table, tt_leak_verdict_cell(leak->verdict),
                   tt_integer_cell(per_snapshot(view, leak->count)),
                   tt_size_cell(&table, view, per_snapshot(view, leak->size), true),
                   TT_FRAME_CELLS(root), retained_cell(&table, view, leak),
                   tt_path_cell(&table, view, leak->path));
    }
    table.footnote =
        tt_heap_hidden_text(&table, view->study->leaks.list.count - end, "row", "rows");
    return table;
}

/* People get the first leaks in full, and a line for each of the next. */
void tt_add_heap_leaks(const struct tt_heap_view *view, tt_tables *tables)
{
    const struct tt_leaks *leaks = &view->study->leaks;
    size_t in_full = view->for_people
                         ? tt_heap_shown(view, tt_count_leaks(leaks, TT_LEAK_SLOWING), LEAK_SHARE)
                         : 0;
    for (size_t i = 0; i < in_full; i++)
        tt_heap_add_table(view, tables, describe_leak(view, &leaks->list.items[i]));
    size_t listed = tt_heap_shown(view, leaks->list.count - in_full, 2);
    tt_heap_add_table(view, tables, list_leaks(view, in_full, in_full + listed));
}
