#include "render/heap/view.h"

#include <inttypes.h>
#include <math.h>

#include "io/escape.h"
#include "render/project.h"

enum { LONGEST_NAME = 48, STEPS_IN_A_LINE = 3 };

void tt_heap_add_table(const struct tt_heap_view *view, tt_tables *tables, struct tt_table table)
{
    if (TT_PUSH(tables, table))
        return;
    tt_table_release(&table);
    view->study->retainers.out_of_memory = true;
}

const char *tt_heap_hidden_text(struct tt_table *table, size_t count, const char *one,
                                const char *many)
{
    return tt_hidden_rows_text(table, &(struct tt_row_count){count == 1 ? one : many, count}, 1);
}

void tt_write_size(struct tt_output *out, int64_t bytes, bool is_change)
{
    static const char *const units[] = {"B", "kB", "MB", "GB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; fabs(size) >= 999.5 && unit + 1 < TT_COUNT(units); unit++)
        size /= 1000;
    int decimals = unit ? (fabs(size) < 9.995) + (fabs(size) < 99.95) : 0;
    tt_write_format(out, "%s%.*f %s", is_change && bytes > 0 ? "+" : "", decimals, size,
                    units[unit]);
}

struct tt_cell tt_size_cell(struct tt_table *table, const struct tt_heap_view *view, int64_t bytes,
                            bool is_change)
{
    struct tt_output text = {TT_TO_MEMORY};
    if (!view->for_people || bytes == TT_NONE)
        return tt_integer_cell(bytes);
    tt_write_size(&text, bytes, is_change);
    return tt_written_cell(table, &text);
}

void tt_write_heap_name(struct tt_output *out, const struct tt_heap_view *view, struct tt_str name)
{
    if (!view->for_people) {
        tt_write(out, name);
        return;
    }
    struct tt_str head = tt_plain_head(name, LONGEST_NAME);
    tt_write_plain(out, head); /* already, since a NUL would end the sentence that it is in */
    tt_write_text(out, head.len < name.len ? "..." : "");
}

static void write_class(struct tt_output *out, const struct tt_heap_view *view, uint32_t node)
{
    const struct tt_heap *heap = view->study->heap;
    struct tt_str name = tt_object_name(heap, node);
    if (tt_str_ends_with(name, " / ")) /* a global object, with no URL to follow */
        name.len -= strlen(" / ");
    tt_write_heap_name(out, view, name);
    if (heap->nodes.type[node] == TT_NODE_CLOSURE && !tt_str_is(name, TT_ANONYMOUS_FUNCTION))
        tt_write_text(out, "()");
}

void tt_write_object(struct tt_output *out, const struct tt_heap_view *view, uint32_t node)
{
    const struct tt_heap *heap = view->study->heap;
    write_class(out, view, node);
    if (view->shows_strings && heap->nodes.type[node] == TT_NODE_STRING) {
        tt_write_text(out, " \"");
        tt_write_heap_name(out, view, tt_heap_node_name(heap, node));
        tt_write_char(out, '"');
    }
}

struct tt_cell tt_object_cell(struct tt_table *table, const struct tt_heap_view *view,
                              uint32_t node)
{
    struct tt_output text = {TT_TO_MEMORY};
    tt_write_object(&text, view, node);
    return tt_written_cell(table, &text);
}

struct tt_frame_cells tt_object_cells(struct tt_table *table, const struct tt_heap_view *view,
                                      struct tt_cell name, uint32_t node)
{
    struct tt_source_place place = tt_object_place(view->study->heap, &view->study->scripts, node);
    if (!place.url.len)
        return (struct tt_frame_cells){name};
    struct tt_str path = tt_short_path(place.url, &view->project_root, 1);
    return (struct tt_frame_cells){name, tt_text_cell(place.url), tt_integer_cell(place.line),
                                   tt_integer_cell(place.column),
                                   tt_format_cell(table, "%.*s:%" PRIu32 ":%" PRIu32,
                                                  TT_STR_ARGS(path), place.line, place.column)};
}

static const struct tt_retainer_step *step_of(const struct tt_heap_view *view, uint32_t path)
{
    return &view->study->retainers.steps.items[path];
}

static void write_reference(struct tt_output *out, const struct tt_heap_view *view,
                            const struct tt_retainer_step *step)
{
    static const struct {
        const char *before, *after; /* its name, if it has one */
    } forms[] = {
        [TT_REFERENCE_UNNAMED] = {"(internal)"}, [TT_REFERENCE_INTERNAL] = {"(", ")"},
        [TT_REFERENCE_ELEMENT] = {"[]"},         [TT_REFERENCE_KEY] = {"[key]"},
        [TT_REFERENCE_WEAK_MAP] = {"(WeakMap)"}, [TT_REFERENCE_PROPERTY] = {".", ""},
        [TT_REFERENCE_VARIABLE] = {"var ", ""},
    };
    tt_write_text(out, forms[step->reference].before);
    if (forms[step->reference].after) {
        tt_write_heap_name(out, view, tt_heap_string(view->study->heap, step->name));
        tt_write_text(out, forms[step->reference].after);
    }
}

static void write_repeat(struct tt_output *out, const struct tt_retainer_step *step)
{
    if (step->period == 1)
        tt_write_text(out, " (repeated)");
    else if (step->period)
        tt_write_format(out, " (%d steps repeated)", step->period);
}

struct tt_cell tt_path_cell(struct tt_table *table, const struct tt_heap_view *view, uint32_t path)
{
    enum { MOST_STEPS = 100 };
    uint32_t steps[MOST_STEPS];
    size_t count = 0;
    for (; path && count < (view->for_people ? STEPS_IN_A_LINE : MOST_STEPS);
         path = step_of(view, path)->before)
        steps[count++] = path;
    struct tt_output text = {TT_TO_MEMORY};
    tt_write_text(&text, path && !view->for_people ? "... > " : "");
    while (count--) {
        const struct tt_retainer_step *step = step_of(view, steps[count]);
        if (step->before && (step->reference != TT_REFERENCE_UNNAMED || !count)) {
            write_reference(&text, view, step);
            tt_write_text(&text, count || !view->for_people ? ": " : "");
        }
        if (count || !view->for_people) /* their row names the object */
            write_class(&text, view, step->node);
        write_repeat(&text, step);
        tt_write_text(&text, count ? " > " : "");
    }
    return tt_written_cell(table, &text);
}

/* What holds a lasting function is mostly an accident, and its variable is the answer. */
static bool is_lasting_variable(const struct tt_heap_view *view,
                                const struct tt_retainer_step *step)
{
    const struct tt_node_history *history = view->study->series.history;
    return view->limit && history && step->reference == TT_REFERENCE_VARIABLE &&
           !history[step_of(view, step->before)->node].first_seen &&
           !history[view->study->program.parent[step->node]].first_seen;
}

struct tt_table tt_path_table(const struct tt_heap_view *view, uint32_t path, size_t most_steps)
{
    static const struct tt_column columns[] = {{NULL, "held in", TT_COLUMN_TEXT},
                                               {NULL, "of", TT_COLUMN_TEXT},
                                               {NULL, "defined at", TT_COLUMN_LOCATION}};
    struct tt_table table = {"path", TT_COLUMNS(columns)};
    size_t skipped = 0;
    for (; path && step_of(view, path)->before; path = step_of(view, path)->before) {
        const struct tt_retainer_step *step = step_of(view, path),
                                      *holder = step_of(view, step->before);
        struct tt_output text = {TT_TO_MEMORY};
        if (table.row_count >= most_steps && holder->before) {
            skipped++;
            continue;
        }
        if (skipped)
            tt_write_format(&text, "(%zu more steps)", skipped + 1);
        else
            write_reference(&text, view, step);
        if (!skipped)
            write_repeat(&text, step);
        struct tt_cell reference = tt_written_cell(&table, &text);
        struct tt_frame_cells cells =
            tt_object_cells(&table, view, tt_object_cell(&table, view, holder->node), holder->node);
        TT_ADD_ROW(&table, reference, cells.name, cells.location);
        if (view->study->heap->nodes.type[holder->node] == TT_NODE_SYNTHETIC)
            break;
        if (is_lasting_variable(view, step))
            most_steps = 0;
    }
    return table;
}
