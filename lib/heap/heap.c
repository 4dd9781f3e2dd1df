#include "heap/heap.h"

#include "heap/shapes.h"
#include "heap/stages.h"
#include "io/decode.h"

enum { SNIFF_BYTES = 4096 };

static bool has_user_roots(const struct tt_heap *heap)
{
    for (uint32_t edge = 0; edge < heap->nodes.first_edge[TT_HEAP_ROOT + 1]; edge++)
        if (tt_heap_is_user_root(heap, heap->edges.to[edge]))
            return true;
    return false;
}

static bool analyze(struct tt_heap *heap, const struct tt_heap_options *options)
{
    struct tt_weak_entries entries = {0};
    uint64_t *retaining = NULL;
    heap->has_user_roots = has_user_roots(heap);
    bool ok = tt_heap_spread_detachedness(heap) &&
              (!heap->has_user_roots || tt_heap_move_sizes_to_owners(heap)) &&
              tt_weak_entries_find(heap, &entries) &&
              (retaining = tt_heap_find_retaining_edges(heap, &entries)) &&
              tt_heap_find_dominators(heap, retaining) &&
              (!options->needs_distances || tt_heap_find_distances(heap, &entries)) &&
              tt_heap_classify(heap, options->shapes_from);
    free(retaining);
    tt_weak_entries_release(&entries);
    return ok;
}

struct tt_heap *tt_heap_read(struct tt_input *in, const struct tt_heap_options *options)
{
    struct tt_heap *heap = tt_allocate(1, sizeof *heap);
    if (heap && tt_heap_parse(heap, in) && analyze(heap, options))
        return heap;
    tt_fail_memory(in->err); /* unless the parser has said why */
    tt_heap_free(heap);
    return NULL;
}

static bool recognize(struct tt_input *in)
{
    tt_input_need(in, SNIFF_BYTES);
    if (in->at == in->end)
        return tt_fail_input(
            in->err, in->name, 0,
            "the file is empty; was the process stopped before it wrote anything?");
    return tt_heap_sniff(tt_input_unread(in)) ||
           tt_fail_unsupported(in->err, in->name,
                               "not a heap snapshot: expected a .heapsnapshot file from V8, plain "
                               "or packed with gzip or zstd");
}

struct tt_heap *tt_heap_load(const char *path, const struct tt_heap_options *options,
                             struct tt_error *err)
{
    struct tt_input in;
    bool ok = tt_input_open(&in, path, &options->progress, err);
    in.guard.limits = options->limits;
    ok =
        ok && tt_decode_detected(&in) && recognize(&in) && tt_read_ahead(&in, options->ahead, NULL);
    struct tt_heap *heap = ok ? tt_heap_read(&in, options) : NULL;
    tt_input_close(&in);
    return heap;
}

void tt_heap_free(struct tt_heap *heap)
{
    if (!heap)
        return;
    void *arrays[] = {
        heap->nodes.type,
        heap->nodes.detachedness,
        heap->nodes.name,
        heap->nodes.id,
        heap->nodes.first_edge,
        heap->nodes.self_size,
        heap->nodes.retained_size,
        heap->nodes.dominator,
        heap->nodes.class_id,
        heap->nodes.distance,
        heap->edges.type,
        heap->edges.name,
        heap->edges.to,
        heap->dominator_order,
        heap->classes.items,
        heap->locations.items,
        heap->text.items,
        heap->string_starts,
    };
    for (size_t i = 0; i < TT_COUNT(arrays); i++)
        free(arrays[i]);
    tt_pool_release(&heap->class_names);
    tt_pool_release(&heap->type_names);
    tt_heap_shapes_free(heap->shapes);
    free(heap);
}

const struct tt_heap_location *tt_heap_location_of(const struct tt_heap *heap, uint32_t node)
{
    const struct tt_heap_location *locations = heap->locations.items;
    size_t low = 0, high = heap->locations.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (locations[middle].node <= node)
            low = middle + 1;
        else
            high = middle;
    }
    return low && locations[low - 1].node == node ? &locations[low - 1] : NULL;
}
