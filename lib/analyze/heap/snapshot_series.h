/* Snapshots of a heap over time. The last is kept whole. Each earlier one is compared with it and
 * can then be freed, so that only two are in memory at once. */
#ifndef TT_ANALYZE_HEAP_SNAPSHOT_SERIES_H
#define TT_ANALYZE_HEAP_SNAPSHOT_SERIES_H

#include "analyze/heap/program_paths.h"

/* A class in one snapshot. */
struct tt_census {
    int64_t count, self_size, retained_size;
    int64_t program_count; /* of the members that are the program's */
};

/* A class in all of them. */
struct tt_series_row {
    uint32_t name;            /* in the series' `names` */
    enum tt_object_kind kind; /* TT_OBJECT_ENGINE unless it has values of the program */
    int32_t distance;         /* in the last */
    int64_t added, removed;   /* between the first and the last */
    int64_t added_size, removed_size;
    uint32_t
        node; /* the member that retains most in the last, if possible a new one; or TT_HEAP_NONE */
};

/* A node of the last snapshot, in the earlier ones. The numbers are of what it retained of the
 * program. */
struct tt_node_history {
    uint32_t first_seen;   /* the number of a snapshot, from 0 */
    uint32_t count_before; /* in the one before the last */
    int64_t size_before;   /* likewise */
    int64_t least_growth;  /* from one to the next, if it is in all */
};

struct tt_heap_series {
    const struct tt_program_heap *last;
    size_t count, added_count; /* of snapshots */
    /* Otherwise there is no history, nothing is known to be added or removed, and classes of one
     * name are one row. */
    bool is_one_process;
    bool is_out_of_order; /* a snapshot was taken after one that follows it */
    size_t repeated;      /* the index of a snapshot that is the same as the one before, or 0 */

    TT_VECTOR(struct tt_series_row) rows;
    TT_VECTOR(struct tt_census) census; /* by row, and then by snapshot */
    struct tt_pool names;
    uint32_t *row_of_class;                 /* of the last */
    tt_integers total_sizes, program_sizes; /* by snapshot */
    struct tt_node_history *history;        /* NULL for a single snapshot */

    struct tt_map row_numbers;
    tt_integers nodes_by_id;
    uint32_t newest_id; /* of the snapshot that was last added */
    uint64_t hash;      /* likewise */
};

/* Each is false when memory runs out. Release the series even then. */

/* `last` is borrowed. */
bool tt_series_begin(struct tt_heap_series *series, const struct tt_program_heap *last,
                     size_t count);

/* Call it for each snapshot but the last, oldest first. They must be loaded with its shapes. */
bool tt_series_add(struct tt_heap_series *series, const struct tt_heap *heap);

bool tt_series_end(struct tt_heap_series *series);
void tt_series_release(struct tt_heap_series *series);

/* One for each snapshot. */
static inline struct tt_census *tt_series_census(const struct tt_heap_series *series, size_t row)
{
    return &series->census.items[row * series->count];
}

static inline uint32_t tt_series_row_of(const struct tt_heap_series *series, uint32_t node)
{
    return series->row_of_class[series->last->heap->nodes.class_id[node]];
}

#endif
