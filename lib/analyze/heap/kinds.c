#include "analyze/heap/kinds.h"

#define INTERNAL_NAMES                                                                   \
    "system /*,InternalNode,blink::*,cppgc::*,v8::*,std::*,Node /*,workerd /*,Detached " \
    "InternalNode,"                                                                      \
    "Detached blink::*,Detached Node /*"
#define GENERIC_CLASSES                                                                         \
    "Object,Array,Map,Set,WeakMap,WeakSet,WeakRef,Promise,Date,Buffer,*ArrayBuffer,Uint8Array," \
    "global,global *,*[JSGlobal*,* (prototype)*"

/* A browser adds these for each click and request, to buffers that take hundreds to fill. */
#define BROWSER_RECORDS                                                            \
    "*Performance*Timing,PerformanceSoftNavigation,*ContentfulPaint,LayoutShift*," \
    "NavigationHistoryEntry"

static enum tt_object_kind kind_of(const struct tt_heap *heap, uint32_t node)
{
    struct tt_str name = tt_heap_class_name(heap, heap->nodes.class_id[node]);
    switch (heap->nodes.type[node]) {
    case TT_NODE_CODE:
    case TT_NODE_OBJECT_SHAPE:
        return TT_OBJECT_ENGINE;
    case TT_NODE_HIDDEN:
    case TT_NODE_ARRAY:
        return TT_OBJECT_INTERNAL;
    case TT_NODE_OBJECT:
    case TT_NODE_NATIVE:
        if (heap->nodes.type[node] == TT_NODE_NATIVE && tt_str_matches(name, BROWSER_RECORDS))
            return TT_OBJECT_ENGINE;
        if (tt_str_matches(name, INTERNAL_NAMES))
            return TT_OBJECT_INTERNAL;
        if (heap->nodes.type[node] == TT_NODE_NATIVE ? tt_str_matches(name, "<*,Detached *")
                                                     : !tt_str_matches(name, GENERIC_CLASSES))
            return TT_OBJECT_SPECIFIC;
        return TT_OBJECT_GENERIC;
    default:
        return TT_OBJECT_GENERIC;
    }
}

/* Names are matched once for each class. */
uint8_t *tt_object_kinds(const struct tt_heap *heap)
{
    uint8_t *kinds = tt_allocate(heap->node_count, 1);
    uint32_t *first_member = tt_allocate(heap->classes.count, sizeof *first_member);
    for (uint32_t node = 0; kinds && first_member && node < heap->node_count; node++) {
        uint32_t *first = &first_member[heap->nodes.class_id[node]];
        kinds[node] = *first ? kinds[*first] : (uint8_t)kind_of(heap, node);
        *first = *first ? *first : node;
    }
    if (!first_member) {
        free(kinds);
        return NULL;
    }
    free(first_member);
    return kinds;
}

bool tt_is_detached_dom(const struct tt_heap *heap, uint32_t node)
{
    return heap->nodes.type[node] == TT_NODE_NATIVE &&
           heap->nodes.detachedness[node] == TT_DOM_DETACHED &&
           !tt_str_starts_with(tt_heap_node_name(heap, node), "Node /");
}

struct tt_str tt_object_name(const struct tt_heap *heap, uint32_t node)
{
    enum tt_node_type type = heap->nodes.type[node];
    if (type != TT_NODE_CLOSURE && type != TT_NODE_SYNTHETIC)
        return tt_heap_class_name(heap, heap->nodes.class_id[node]);
    struct tt_str name = tt_heap_node_name(heap, node);
    return name.len ? name : tt_str_of(type == TT_NODE_CLOSURE ? TT_ANONYMOUS_FUNCTION : "(root)");
}

struct tt_source_place tt_object_place(const struct tt_heap *heap, const struct tt_id_map *scripts,
                                       uint32_t node)
{
    const struct tt_heap_location *location = tt_heap_location_of(heap, node);
    if (!location)
        return (struct tt_source_place){0};
    return (struct tt_source_place){tt_heap_script_name(heap, scripts, location->script_id),
                                    location->line + 1, location->column + 1};
}
