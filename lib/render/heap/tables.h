/* The result of `heap`. Each function adds its tables. */
#ifndef TT_RENDER_HEAP_TABLES_H
#define TT_RENDER_HEAP_TABLES_H

#include "render/heap/view.h"

/* The verdict and the sizes. `subject` says whose heap it is, or is NULL. */
void tt_add_heap_facts(const struct tt_heap_view *view, const char *subject, tt_tables *tables);

void tt_add_heap_leaks(const struct tt_heap_view *view, tt_tables *tables);

/* A row for each class: by size for one snapshot, and otherwise by verdict and growth. */
void tt_add_heap_classes(const struct tt_heap_view *view, tt_tables *tables);

/* Of the last snapshot: its largest objects, detached DOM trees and duplicated strings. */
void tt_add_heap_objects(const struct tt_heap_view *view, tt_tables *tables);

/* The paths to the classes that the view names. */
void tt_add_heap_retainers(const struct tt_heap_view *view, tt_tables *tables);

/* How many have the verdict `least` or a worse one. */
size_t tt_count_leaks(const struct tt_leaks *leaks, enum tt_leak_verdict least);

/* Such as "leak". */
struct tt_cell tt_leak_verdict_cell(enum tt_leak_verdict verdict);

#endif
