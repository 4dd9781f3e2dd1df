/* What the tables of `heap` share: their options, and cells for objects and their paths. */
#ifndef TT_RENDER_HEAP_VIEW_H
#define TT_RENDER_HEAP_VIEW_H

#include "analyze/heap/study.h"
#include "render/trace_cells.h"

struct tt_heap_view {
    struct tt_heap_study *study;
    const struct tt_pattern *name; /* of the classes to list, or NULL */
    struct tt_str project_root;
    size_t limit; /* of rows, or 0 */
    bool for_people, shows_strings;
};

typedef TT_VECTOR(struct tt_table) tt_tables;

/* Takes the table over. If memory runs out, the study's retainers note it. */
void tt_heap_add_table(const struct tt_heap_view *view, tt_tables *tables, struct tt_table table);

/* How many of `count` rows to show. On a screen, a section gets one in `share` of the limit. */
static inline size_t tt_heap_shown(const struct tt_heap_view *view, size_t count, size_t share)
{
    share = view->for_people ? share : 1;
    return tt_shown_rows(count, view->limit / share + (view->limit % share != 0));
}

/* The footnote for `count` rows that are left out, or NULL if there are none. */
const char *tt_heap_hidden_text(struct tt_table *table, size_t count, const char *one,
                                const char *many);

/* People get only the start of a long name. */
void tt_write_heap_name(struct tt_output *out, const struct tt_heap_view *view, struct tt_str name);

/* "Session", "onChange()", or with `shows_strings` a string's start. */
void tt_write_object(struct tt_output *out, const struct tt_heap_view *view, uint32_t node);
struct tt_cell tt_object_cell(struct tt_table *table, const struct tt_heap_view *view,
                              uint32_t node);

/* For TT_FRAME_COLUMNS. `node` may be TT_HEAP_NONE. */
struct tt_frame_cells tt_object_cells(struct tt_table *table, const struct tt_heap_view *view,
                                      struct tt_cell name, uint32_t node);

/* One line, from the root to the object. People get only its end. */
struct tt_cell tt_path_cell(struct tt_table *table, const struct tt_heap_view *view, uint32_t path);

/* For people: a row for each step, from the object toward the root. */
struct tt_table tt_path_table(const struct tt_heap_view *view, uint32_t path, size_t most_steps);

/* Such as "1.50 MB", and with `is_change` "+1.50 MB". The units are decimal, as in DevTools' Memory
 * panel. tt_write_memory_size() is for processes and machines, which systems measure in MiB. */
void tt_write_size(struct tt_output *out, int64_t bytes, bool is_change);

/* That text for people, and the number for programs. */
struct tt_cell tt_size_cell(struct tt_table *table, const struct tt_heap_view *view, int64_t bytes,
                            bool is_change);

#endif
