/* Objects that were made after the first snapshot are new, and the rest are old. Each run of new
 * objects on a retainer path begins at a top, and the old object that dominates the top is its
 * holder. Runs with like tops and like holders are a suspect, which leaks if its holders gained
 * about as many objects in the last interval as it added before. Objects are counted, not bytes,
 * because a full cache still resizes its table. */
#include "analyze/heap/leaks.h"

#include "base/sort.h"

enum {
    /* Less than both of these in each interval is noise, unless it is of the program's classes. */
    LEAST_OBJECTS = 10,
    LEAST_BYTES = 32 << 10,
    /* The part of its earlier pace that a suspect must keep up. */
    LEAK_ONE_IN = 3,
    SLOWING_ONE_IN = 20,
    /* The part of a suspect that objects of a specific class must hold, to be called its roots. */
    ROOT_ONE_IN = 4,
};

struct suspect {
    uint32_t top; /* the one that retains most */
    int64_t tops;
    int64_t size;                     /* of its members */
    int64_t survivors, survivor_size; /* members that are in the last two snapshots */
    int64_t dominated;                /* survivors that its holders dominate */
    int64_t newest;                   /* members that are only in the last */
    int64_t growth;                   /* in the objects of its holders, in the last interval */
    uint32_t root;                    /* one of the specific class that holds most, or 0 */
    int64_t root_size;
    uint32_t leak; /* one more than its index, or 0 */
};

/* Of a node. Node 0 is never new, so 0 is none. */
struct place {
    uint32_t holder;
    uint32_t top;
    uint32_t specific; /* the first in its run, up to itself, whose class is specific and rises */
    uint32_t suspect;  /* its index */
    bool is_explained; /* it dominates a leak, or a cache that turns over */
    bool is_root;      /* of a leak */
    bool is_held;      /* by way of such a root */
};

struct search {
    const struct tt_heap_series *series;
    const struct tt_program_heap *program;
    const struct tt_heap *heap;
    struct tt_retainers *retainers;
    const struct tt_id_map *scripts;
    struct tt_leaks *leaks;
    bool *rises; /* by row */
    struct place *places;
    TT_VECTOR(struct suspect) suspects; /* the first is blank */
    tt_integers root_sizes;
    struct tt_map numbers; /* of several sorts, which the first word of a key tells apart */
};

enum sort { SUSPECT, HOLDER, ROOT_CLASS, LEAK, LEAKED_CLASS };

/* Finds the index that a key was given, or gives it `*index`. False when memory runs out. */
static bool find_index(struct search *search, struct tt_key key, size_t *index)
{
    uint32_t number = tt_map_get(&search->numbers, key);
    if (number)
        *index = number - 1;
    return number || tt_map_put(&search->numbers, key, (uint32_t)*index + 1);
}

static bool is_new(const struct search *search, uint32_t node)
{
    return node != TT_HEAP_ROOT && search->series->history[node].first_seen;
}

static bool is_member(const struct search *search, uint32_t node)
{
    return search->places[node].suspect && search->heap->nodes.self_size[node] &&
           search->rises[tt_series_row_of(search->series, node)];
}

static bool rises(const struct tt_heap_series *series, size_t row)
{
    const struct tt_census *census = tt_series_census(series, row);
    for (size_t i = 1; i < series->count; i++)
        if (census[i].program_count <= census[i - 1].program_count)
            return false;
    return true;
}

static void find_holders(struct search *search)
{
    for (uint32_t i = 1; i < search->heap->node_count; i++) {
        uint32_t node = search->heap->dominator_order[i],
                 above = search->heap->nodes.dominator[node];
        search->places[node].holder = is_new(search, above) ? search->places[above].holder : above;
    }
}

/* Tops are alike if they are of one class, or are the entries of a collection, keys and values. */
static uint64_t likeness_of(struct search *search, uint32_t top)
{
    uint32_t path = tt_retainer_path(search->retainers, top);
    return path && search->retainers->steps.items[path].reference > TT_REFERENCE_KEY
               ? tt_series_row_of(search->series, top)
               : UINT64_MAX;
}

static bool add_top(struct search *search, uint32_t node)
{
    struct place *place = &search->places[node];
    size_t index = search->suspects.count;
    struct tt_key key = {SUSPECT, likeness_of(search, node),
                         tt_retainer_path(search->retainers, place->holder)};
    if (!find_index(search, key, &index) || !TT_EXTEND(&search->suspects, index + 1))
        return false;
    struct suspect *suspect = &search->suspects.items[index];
    const int64_t *sizes = search->program->retained_size;
    if (!suspect->top || sizes[node] > sizes[suspect->top])
        suspect->top = node;
    suspect->tops++;
    place->top = node;
    place->suspect = (uint32_t)index;
    key = (struct tt_key){HOLDER, index, place->holder};
    if (tt_map_get(&search->numbers, key))
        return true;
    suspect->growth += (int64_t)search->program->retained_count[place->holder] -
                       search->series->history[place->holder].count_before;
    return tt_map_put(&search->numbers, key, 1);
}

static bool add_member(struct search *search, uint32_t node)
{
    struct place *place = &search->places[node];
    struct suspect *suspect = &search->suspects.items[place->suspect];
    int64_t size = search->heap->nodes.self_size[node];
    suspect->size += size;
    if (search->series->history[node].first_seen == search->series->count - 1) {
        suspect->newest++;
    } else {
        suspect->survivors++;
        suspect->survivor_size += size;
        suspect->dominated += place->holder == search->places[place->top].holder &&
                              tt_is_program_value(search->program, node);
    }
    if (!place->specific && search->program->kind[node] == TT_OBJECT_SPECIFIC)
        place->specific = node;
    if (!place->specific)
        return true;
    size_t index = search->root_sizes.count;
    struct tt_key key = {ROOT_CLASS, place->suspect,
                         tt_series_row_of(search->series, place->specific)};
    if (!find_index(search, key, &index) || !TT_EXTEND(&search->root_sizes, index + 1))
        return false;
    if ((search->root_sizes.items[index] += size) > suspect->root_size) {
        suspect->root = place->specific;
        suspect->root_size = search->root_sizes.items[index];
    }
    return true;
}

static bool find_suspects(struct search *search)
{
    bool ok = true;
    for (uint32_t i = 1; ok && i < search->program->program_count; i++) {
        uint32_t node = search->program->order[i];
        struct place *place = &search->places[node];
        const struct place *above = &search->places[search->program->parent[node]];
        if (!is_new(search, node))
            continue;
        *place = (struct place){place->holder, above->top, above->specific, above->suspect};
        ok = (place->top || !tt_is_program_value(search->program, node) || add_top(search, node)) &&
             (!is_member(search, node) || add_member(search, node));
    }
    return ok;
}

static uint32_t root_of(const struct suspect *suspect)
{
    return suspect->root && suspect->root_size >= suspect->size / ROOT_ONE_IN ? suspect->root
                                                                              : suspect->top;
}

/* One dialog for each click is a leak. One of the runtime's own objects for each is not. */
static bool is_programs_class(const struct search *search, uint32_t node)
{
    return tt_is_detached_dom(search->heap, node) || tt_heap_location_of(search->heap, node);
}

static enum tt_leak_verdict judge(const struct search *search, const struct suspect *suspect)
{
    int64_t intervals = (int64_t)search->series->count - 2;
    int64_t objects = suspect->survivors / intervals, pace = suspect->dominated / intervals;
    bool is_enough = objects >= LEAST_OBJECTS ||
                     suspect->survivor_size / intervals >= LEAST_BYTES ||
                     (objects && is_programs_class(search, root_of(suspect)));
    if (!is_enough || !suspect->newest || suspect->growth <= 0)
        return TT_NO_LEAK;
    if (suspect->growth >= pace / LEAK_ONE_IN && suspect->newest >= objects / LEAK_ONE_IN)
        return TT_LEAK;
    return suspect->growth >= pace / SLOWING_ONE_IN && suspect->newest >= objects / SLOWING_ONE_IN
               ? TT_LEAK_SLOWING
               : TT_NO_LEAK;
}

/* Suspects with roots of one specific class are one leak. */
static bool judge_suspects(struct search *search)
{
    struct tt_leaks *leaks = search->leaks;
    for (size_t i = 0; i < search->suspects.count; i++) {
        struct suspect *suspect = &search->suspects.items[i];
        enum tt_leak_verdict verdict = judge(search, suspect);
        uint32_t root = root_of(suspect);
        size_t index = leaks->list.count;
        if (!verdict)
            continue;
        struct tt_key key = {LEAK, tt_series_row_of(search->series, root), verdict};
        if ((root == suspect->root && !find_index(search, key, &index)) ||
            (index == leaks->list.count && !TT_PUSH(&leaks->list, (struct tt_leak){verdict, root})))
            return false;
        suspect->leak = (uint32_t)index + 1;
    }
    return true;
}

static bool add_to_leak(struct search *search, size_t leak_index, uint32_t node, bool is_held)
{
    struct tt_leak *leak = &search->leaks->list.items[leak_index];
    uint32_t row = tt_series_row_of(search->series, node);
    size_t index = leak->classes.count;
    if (!find_index(search, (struct tt_key){LEAKED_CLASS, leak_index, row}, &index) ||
        !TT_EXTEND(&leak->classes, index + 1))
        return false;
    struct tt_leaked_class *class = &leak->classes.items[index];
    int64_t size = search->heap->nodes.self_size[node];
    *class = (struct tt_leaked_class){row, class->count + 1, class->size + size,
                                      class->held_count + is_held};
    leak->size += size;
    return true;
}

static int by_size(const void *a, const void *b, const void *context)
{
    const struct tt_leaked_class *x = a, *y = b;
    (void)context;
    return TT_COMPARE(y->size, x->size);
}

static bool finish_leak(struct search *search, struct tt_leak *leak, struct tt_object_groups *roots)
{
    tt_sort_object_groups(search->retainers, roots);
    if (roots->list.count)
        leak->node = roots->list.items[0].node;
    leak->path = tt_retainer_path(search->retainers, leak->node);
    return tt_sort(leak->classes.items, leak->classes.count, sizeof *leak->classes.items, by_size,
                   NULL);
}

static bool is_own_function(const struct search *search, uint32_t node)
{
    if (search->heap->nodes.type[node] != TT_NODE_CLOSURE)
        return false;
    struct tt_str url = tt_object_place(search->heap, search->scripts, node).url;
    return url.len && !tt_str_matches(url, "node:*,*/node_modules/*");
}

static bool measure_node(struct search *search, size_t index, uint32_t node,
                         struct tt_object_groups *roots)
{
    struct tt_leak *leak = &search->leaks->list.items[index];
    struct place *place = &search->places[node];
    const struct place *above = &search->places[search->program->parent[node]];
    place->is_root =
        tt_series_row_of(search->series, node) == tt_series_row_of(search->series, leak->node) &&
        (search->program->kind[node] == TT_OBJECT_SPECIFIC || node == place->top || above->is_root);
    place->is_held = above->is_root || above->is_held;
    leak->count += place->is_root;
    if (place->is_root)
        tt_group_object(search->retainers, roots, node, 1);
    if (!leak->function && is_own_function(search, node))
        leak->function = node;
    return !is_member(search, node) || add_to_leak(search, index, node, place->is_held);
}

static bool measure_leaks(struct search *search)
{
    struct tt_leak *leaks = search->leaks->list.items;
    struct tt_object_groups *roots = tt_allocate(search->leaks->list.count, sizeof *roots);
    bool ok = roots;
    for (uint32_t i = 1; ok && i < search->program->program_count; i++) {
        uint32_t node = search->program->order[i];
        struct place *place = &search->places[node];

        const struct suspect *suspect = &search->suspects.items[place->suspect];
        if (node == place->top && (suspect->leak || suspect->tops >= LEAST_OBJECTS))
            search->places[place->holder].is_explained = true;
        if (suspect->leak)
            ok = measure_node(search, suspect->leak - 1, node, &roots[suspect->leak - 1]);
    }
    for (size_t i = 0; roots && i < search->leaks->list.count; i++) {
        ok = ok && finish_leak(search, &leaks[i], &roots[i]);
        tt_object_groups_release(&roots[i]);
    }
    free(roots);
    return ok;
}

/* A variable's new value has a path that names the variable, which the old scope's does not. */
static uint32_t grown_value(const struct search *search, uint32_t holder)
{
    const struct tt_heap *heap = search->heap;
    int64_t least = search->series->history[holder].least_growth;
    for (uint32_t edge = heap->nodes.first_edge[holder]; edge < heap->nodes.first_edge[holder + 1];
         edge++) {
        uint32_t node = heap->edges.to[edge];
        if (heap->nodes.dominator[node] == holder && is_new(search, node) &&
            tt_is_program_value(search->program, node) &&
            search->program->retained_size[node] >= least)
            return node;
    }
    return holder;
}

/* An array of numbers, or a buffer that is replaced by a larger one, leaks with no more objects.
 * The program as a whole must grow too, or memory has only changed hands. */
static bool find_growing_objects(struct search *search)
{
    const struct tt_heap *heap = search->heap;
    const struct tt_node_history *history = search->series->history;
    for (uint32_t i = heap->node_count; i-- > 1;) {
        uint32_t node = heap->dominator_order[i];
        struct place *place = &search->places[node];
        int64_t growth = history[node].least_growth;
        if (!place->is_explained && !is_new(search, node) && growth >= LEAST_BYTES &&
            history[TT_HEAP_ROOT].least_growth >= growth / 2 &&
            search->program->is_programs[node] && heap->nodes.type[node] != TT_NODE_SYNTHETIC) {
            uint32_t value = grown_value(search, node);
            struct tt_leak leak = {TT_LEAK, value, tt_retainer_path(search->retainers, value),
                                   .size = growth * (int64_t)(search->series->count - 1)};
            if (!TT_PUSH(&search->leaks->list, leak))
                return false;
            place->is_explained = true;
        }
        search->places[heap->nodes.dominator[node]].is_explained |= place->is_explained;
    }
    return true;
}

static bool is_ignored(const tt_patterns *ignored, struct tt_str name)
{
    for (size_t i = 0; i < ignored->count; i++)
        if (tt_pattern_matches(ignored->items[i], name))
            return true;
    return false;
}

static int by_weight(const void *a, const void *b, const void *context)
{
    const struct tt_leak *x = a, *y = b;
    (void)context;
    return x->verdict != y->verdict ? TT_COMPARE(y->verdict, x->verdict)
                                    : TT_COMPARE(y->size, x->size);
}

static void blame(struct tt_class_verdict *known, struct tt_class_verdict found)
{
    if (found.verdict > known->verdict ||
        (found.verdict == known->verdict && found.count > known->count))
        *known = found;
}

static bool judge_classes(struct search *search, const tt_patterns *ignored)
{
    const struct tt_heap_series *series = search->series;
    struct tt_leak *leaks = search->leaks->list.items;
    size_t count = search->leaks->list.count;
    for (size_t i = 0; i < count; i++)
        if (is_ignored(ignored, tt_object_name(search->heap, leaks[i].node)))
            leaks[i].verdict = TT_LEAK_IGNORED;
    if (!tt_sort(leaks, count, sizeof *leaks, by_weight, NULL))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct tt_leak *leak = &leaks[i];
        uint32_t root_row = tt_series_row_of(series, leak->node);
        blame(&search->leaks->of_row[root_row],
              (struct tt_class_verdict){leak->verdict, leak, leak->count});
        for (size_t j = 0; j < leak->classes.count; j++) {
            const struct tt_leaked_class *class = &leak->classes.items[j];
            blame(&search->leaks->of_row[class->row],
                  (struct tt_class_verdict){leak->verdict, leak, class->count,
                                            class->row != root_row &&
                                                class->held_count > class->count / 2});
        }
    }
    for (size_t row = 0; row < series->rows.count; row++)
        if (search->leaks->of_row[row].verdict &&
            is_ignored(ignored, tt_pool_get(&series->names, series->rows.items[row].name)))
            search->leaks->of_row[row].verdict = TT_LEAK_IGNORED;
    return true;
}

bool tt_find_leaks(const struct tt_heap_series *series, struct tt_retainers *retainers,
                   const struct tt_id_map *scripts, const tt_patterns *ignored,
                   struct tt_leaks *leaks)
{
    const struct tt_heap *heap = series->last->heap;
    struct search search = {series,
                            series->last,
                            heap,
                            retainers,
                            scripts,
                            leaks,
                            tt_allocate(series->rows.count, sizeof *search.rises),
                            tt_allocate(heap->node_count, sizeof *search.places)};
    *leaks = (struct tt_leaks){.of_row = tt_allocate(series->rows.count, sizeof *leaks->of_row)};
    bool ok = search.rises && search.places && leaks->of_row && TT_EXTEND(&search.suspects, 1);
    for (size_t row = 0; ok && row < series->rows.count; row++)
        search.rises[row] = rises(series, row);
    if (ok)
        find_holders(&search);
    ok = ok && find_suspects(&search) && judge_suspects(&search) && measure_leaks(&search) &&
         find_growing_objects(&search) && judge_classes(&search, ignored);
    free(search.rises);
    free(search.places);
    free(search.suspects.items);
    free(search.root_sizes.items);
    tt_map_release(&search.numbers);
    return ok && !retainers->out_of_memory;
}

void tt_leaks_release(struct tt_leaks *leaks)
{
    for (size_t i = 0; i < leaks->list.count; i++)
        free(leaks->list.items[i].classes.items);
    free(leaks->list.items);
    free(leaks->of_row);
}
