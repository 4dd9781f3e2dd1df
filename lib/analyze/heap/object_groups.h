/* Where the memory of one snapshot is. The first three fill `groups`, largest first, and note in
 * `retainers` if memory runs out. */
#ifndef TT_ANALYZE_HEAP_OBJECT_GROUPS_H
#define TT_ANALYZE_HEAP_OBJECT_GROUPS_H

#include "analyze/heap/retainers.h"

/* The program's objects in which memory gathers. The size of each is what it retains apart from
 * others of them, so no byte counts twice. */
void tt_find_largest_objects(struct tt_retainers *retainers, struct tt_object_groups *groups);

/* The element through which each detached DOM tree is held, with the size of the whole tree. */
void tt_find_detached_trees(struct tt_retainers *retainers, struct tt_object_groups *groups);

/* The members of the classes that are marked in `is_wanted`, with sizes of the same sort.
 */
void tt_find_members(struct tt_retainers *retainers, const bool *is_wanted,
                     struct tt_object_groups *groups);

struct tt_duplicate_string {
    int64_t wasted_size; /* of all copies but one */
    int64_t count;
    uint32_t node; /* the last copy, since the first is often the source's literal */
};

typedef TT_VECTOR(struct tt_duplicate_string) tt_duplicate_strings;

/* Most waste first. A file has only the start of a long string, so two of one size and with one
 * start are taken for copies. False when memory runs out. */
bool tt_find_duplicate_strings(const struct tt_program_heap *program, tt_duplicate_strings *found);

#endif
