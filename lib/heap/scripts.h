/* The names of the scripts that locations refer to. */
#ifndef TT_HEAP_SCRIPTS_H
#define TT_HEAP_SCRIPTS_H

#include "base/map.h"
#include "heap/heap.h"

/* Fills an empty map, which the caller releases. False when memory runs out. */
bool tt_heap_find_scripts(const struct tt_heap *heap, struct tt_id_map *scripts);

/* The path or URL, which is empty if the snapshot has none. */
struct tt_str tt_heap_script_name(const struct tt_heap *heap, const struct tt_id_map *scripts,
                                  uint32_t script_id);

#endif
