#include "analyze/heap/snapshot_series.h"

#include "base/hash.h"
#include "base/sort.h"

/* V8 now and then gives a dead object's id to a new one at its address. Between two processes, far
 * more than this part of the ids stand for objects of different names. */
enum { MISMATCHES_ONE_IN = 20 };

/* An earlier snapshot, while it is compared with the last. */
struct earlier {
    struct tt_program_heap program;
    uint32_t *row_of_class;
    tt_integers nodes_by_id;
    int64_t matches, mismatches;
};

/* A pair is an id times 2^31 plus a node. No heap has that many nodes. */
static uint32_t id_in(int64_t pair)
{
    return (uint32_t)(pair / (INT64_C(1) << 31));
}

static uint32_t node_in(int64_t pair)
{
    return (uint32_t)(pair % (INT64_C(1) << 31));
}

static bool sort_by_id(const struct tt_heap *heap, tt_integers *pairs)
{
    if (!TT_EXTEND(pairs, heap->node_count))
        return false;
    for (uint32_t node = 0; node < heap->node_count; node++)
        pairs->items[node] = (int64_t)heap->nodes.id[node] << 31 | node;
    return tt_sort_integers(pairs->items, pairs->count);
}

/* V8 counts the odd ids up. The even ones are the embedder's, and may be addresses. */
static uint32_t newest_id_of(const struct tt_heap *heap)
{
    uint32_t newest = 0;
    for (uint32_t node = 0; node < heap->node_count; node++)
        if (heap->nodes.id[node] % 2)
            newest = TT_MAX(newest, heap->nodes.id[node]);
    return newest;
}

static bool find_row(struct tt_heap_series *series, struct tt_key key, uint32_t *row)
{
    uint32_t number = tt_map_get(&series->row_numbers, key);
    *row = number ? number - 1 : (uint32_t)series->rows.count;
    return number ||
           (TT_PUSH(&series->rows, (struct tt_series_row){(uint32_t)key.a, .node = TT_HEAP_NONE}) &&
            TT_EXTEND(&series->census, series->rows.count * series->count) &&
            tt_map_put(&series->row_numbers, key, *row + 1));
}

/* Returns the row of each class, or NULL. */
static uint32_t *count_classes(struct tt_heap_series *series, const struct tt_program_heap *program,
                               size_t snapshot)
{
    const struct tt_heap *heap = program->heap;
    uint32_t *rows = tt_allocate(heap->classes.count, sizeof *rows);
    for (uint32_t i = 0; rows && i < heap->classes.count; i++) {
        const struct tt_heap_class *class = &heap->classes.items[i];
        const struct tt_heap_location *at = class->location;
        uint32_t name;
        if (!tt_pool_intern(&series->names, tt_heap_class_name(heap, i), &name) ||
            !find_row(series,
                      (struct tt_key){name, at ? at->script_id + UINT64_C(1) : 0,
                                      at ? (uint64_t)at->line << 32 | at->column : 0},
                      &rows[i])) {
            free(rows);
            return NULL;
        }
        struct tt_census *census = &tt_series_census(series, rows[i])[snapshot];
        census->count += class->count;
        census->self_size += class->self_size;
        census->retained_size += class->retained_size;
    }
    for (uint32_t node = 0; rows && node < heap->node_count; node++) {
        uint32_t row = rows[heap->nodes.class_id[node]];
        tt_series_census(series, row)[snapshot].program_count +=
            program->is_programs[node] && heap->nodes.self_size[node];
        if (tt_is_program_value(program, node))
            series->rows.items[row].kind = program->kind[node];
    }
    series->total_sizes.items[snapshot] = heap->total_size;
    series->program_sizes.items[snapshot] = program->retained_size[TT_HEAP_ROOT];
    return rows;
}

bool tt_series_begin(struct tt_heap_series *series, const struct tt_program_heap *last,
                     size_t count)
{
    const struct tt_heap *heap = last->heap;
    *series = (struct tt_heap_series){last, count, .is_one_process = true};
    if (!TT_EXTEND(&series->total_sizes, count) || !TT_EXTEND(&series->program_sizes, count) ||
        !(series->row_of_class = count_classes(series, last, count - 1)))
        return false;
    for (size_t i = 0; i < heap->classes.count; i++)
        series->rows.items[series->row_of_class[i]].distance = heap->classes.items[i].distance;
    if (count == 1)
        return true;
    series->history = tt_allocate(heap->node_count, sizeof *series->history);
    for (uint32_t node = 0; series->history && node < heap->node_count; node++)
        series->history[node] =
            (struct tt_node_history){(uint32_t)count - 1, .least_growth = INT64_MAX};
    return series->history && sort_by_id(heap, &series->nodes_by_id);
}

static void note_size(struct tt_node_history *history, size_t snapshot, int64_t size)
{
    if (snapshot)
        history->least_growth = TT_MIN(history->least_growth, size - history->size_before);
}

static void note_match(struct tt_heap_series *series, struct earlier *earlier, uint32_t old,
                       uint32_t node)
{
    const struct tt_heap *before = earlier->program.heap, *heap = series->last->heap;
    struct tt_node_history *history = &series->history[node];
    if (heap->nodes.type[node] == TT_NODE_OBJECT || heap->nodes.type[node] == TT_NODE_CLOSURE) {
        if (!tt_str_equal(tt_heap_node_name(before, old), tt_heap_node_name(heap, node))) {
            earlier->mismatches++;
            return;
        }
        earlier->matches++;
    }
    history->first_seen = TT_MIN(history->first_seen, (uint32_t)series->added_count);
    note_size(history, series->added_count, earlier->program.retained_size[old]);
    history->count_before = earlier->program.retained_count[old];
    history->size_before = earlier->program.retained_size[old];
}

/* As in DevTools, an object of size 0 is no member, and one whose class changes is new. Either node
 * may be TT_HEAP_NONE. */
static void note_change(struct tt_heap_series *series, const struct earlier *earlier, uint32_t old,
                        uint32_t node)
{
    const struct tt_heap *before = earlier->program.heap, *heap = series->last->heap;
    int64_t old_size = old == TT_HEAP_NONE ? 0 : before->nodes.self_size[old];
    int64_t size = node == TT_HEAP_NONE ? 0 : heap->nodes.self_size[node];
    struct tt_series_row *rows = series->rows.items;
    struct tt_series_row *from =
        old_size ? &rows[earlier->row_of_class[before->nodes.class_id[old]]] : NULL;
    struct tt_series_row *to = size ? &rows[tt_series_row_of(series, node)] : NULL;
    if (from && from != to) {
        from->removed++;
        from->removed_size += old_size;
    }
    if (to && from != to) {
        to->added++;
        to->added_size += size;
    }
}

static void match_ids(struct tt_heap_series *series, struct earlier *earlier)
{
    const tt_integers *olds = &earlier->nodes_by_id, *news = &series->nodes_by_id;
    for (size_t i = 0, j = 0; i < olds->count || j < news->count;) {
        int order = i == olds->count   ? 1
                    : j == news->count ? -1
                                       : TT_COMPARE(id_in(olds->items[i]), id_in(news->items[j]));
        uint32_t old = order <= 0 ? node_in(olds->items[i++]) : TT_HEAP_NONE;
        uint32_t node = order >= 0 ? node_in(news->items[j++]) : TT_HEAP_NONE;
        if (!order)
            note_match(series, earlier, old, node);
        if (!series->added_count)
            note_change(series, earlier, old, node);
    }
}

/* The newest id falls a little if the newest objects die while no others are made. */
static void check_order(struct tt_heap_series *series, const struct tt_heap *heap)
{
    enum { SLACK = 64 };
    int64_t newest = newest_id_of(heap);
    series->is_out_of_order |=
        newest + SLACK < series->newest_id || newest - SLACK > newest_id_of(series->last->heap);
    series->newest_id = (uint32_t)newest;
}

static void check_repeat(struct tt_heap_series *series, const struct tt_heap *heap)
{
    uint64_t hash = tt_hash_word(heap->edge_count, (uint64_t)heap->total_size);
    for (uint32_t node = 0; node < heap->node_count; node++)
        hash = tt_hash_word(hash, heap->nodes.id[node]);
    if (series->added_count && hash == series->hash)
        series->repeated = series->added_count;
    series->hash = hash;
}

bool tt_series_add(struct tt_heap_series *series, const struct tt_heap *heap)
{
    struct earlier earlier = {0};
    bool ok =
        tt_program_heap_init(&earlier.program, heap) &&
        (earlier.row_of_class = count_classes(series, &earlier.program, series->added_count)) &&
        sort_by_id(heap, &earlier.nodes_by_id);
    if (ok) {
        match_ids(series, &earlier);
        series->is_one_process &= earlier.mismatches * MISMATCHES_ONE_IN < earlier.matches;
        check_order(series, heap);
        check_repeat(series, heap);
    }
    series->added_count++;
    tt_program_heap_release(&earlier.program);
    free(earlier.row_of_class);
    free(earlier.nodes_by_id.items);
    return ok;
}

/* Scripts have other ids in another process, and may have other lines. */
static bool merge_rows_by_name(struct tt_heap_series *series)
{
    struct tt_heap_series merged = {.count = series->count};
    uint32_t *moved_to = tt_allocate(series->rows.count, sizeof *moved_to);
    bool ok = moved_to;
    for (size_t i = 0; ok && i < series->rows.count; i++) {
        const struct tt_series_row *row = &series->rows.items[i];
        size_t known = merged.rows.count;
        ok = find_row(&merged, (struct tt_key){row->name}, &moved_to[i]);
        if (merged.rows.count > known)
            TT_LAST(&merged.rows) =
                (struct tt_series_row){row->name, row->kind, row->distance, .node = TT_HEAP_NONE};
        for (size_t snapshot = 0; ok && snapshot < series->count; snapshot++) {
            struct tt_census *sum = &tt_series_census(&merged, moved_to[i])[snapshot];
            const struct tt_census *part = &tt_series_census(series, i)[snapshot];
            sum->count += part->count;
            sum->self_size += part->self_size;
            sum->retained_size += part->retained_size;
        }
    }
    for (size_t i = 0; ok && i < series->last->heap->classes.count; i++)
        series->row_of_class[i] = moved_to[series->row_of_class[i]];
    if (ok && merged.rows.count) {
        memcpy(series->rows.items, merged.rows.items,
               merged.rows.count * sizeof *merged.rows.items);
        memcpy(series->census.items, merged.census.items,
               merged.census.count * sizeof *merged.census.items);
        series->rows.count = merged.rows.count;
    }
    free(moved_to);
    tt_series_release(&merged);
    return ok;
}

static bool is_better_example(const struct tt_heap_series *series, uint32_t node, uint32_t other)
{
    const struct tt_program_heap *program = series->last;
    if (other == TT_HEAP_NONE)
        return true;
    if (program->is_programs[node] != program->is_programs[other])
        return program->is_programs[node];
    if (series->history && !series->history[node].first_seen != !series->history[other].first_seen)
        return series->history[node].first_seen;
    return program->heap->nodes.retained_size[node] > program->heap->nodes.retained_size[other];
}

bool tt_series_end(struct tt_heap_series *series)
{
    if (series->count > 1)
        check_repeat(series, series->last->heap);
    if (!series->is_one_process) {
        free(series->history);
        series->history = NULL;
        series->is_out_of_order = false;
        if (!merge_rows_by_name(series))
            return false;
    }
    for (uint32_t node = 0; node < series->last->heap->node_count; node++) {
        struct tt_series_row *row = &series->rows.items[tt_series_row_of(series, node)];
        if (series->history)
            note_size(&series->history[node], series->count - 1, series->last->retained_size[node]);
        if (is_better_example(series, node, row->node))
            row->node = node;
    }
    return true;
}

void tt_series_release(struct tt_heap_series *series)
{
    free(series->rows.items);
    free(series->census.items);
    tt_pool_release(&series->names);
    free(series->row_of_class);
    free(series->total_sizes.items);
    free(series->program_sizes.items);
    free(series->history);
    tt_map_release(&series->row_numbers);
    free(series->nodes_by_id.items);
}
