#include "heap/scripts.h"

/* The target of the internal edge of `node` that has one of `names`. Passes on TT_HEAP_NONE. */
static uint32_t follow(const struct tt_heap *heap, uint32_t node, const char *names)
{
    if (node == TT_HEAP_NONE)
        return node;
    enum { MOST_FIELDS = 64 }; /* so that a node with many edges is not searched again and again */
    uint32_t first = heap->nodes.first_edge[node];
    uint32_t end = TT_MIN(heap->nodes.first_edge[node + 1], first + MOST_FIELDS);
    for (uint32_t edge = first; edge < end; edge++)
        if (heap->edges.type[edge] == TT_EDGE_INTERNAL &&
            tt_str_matches(tt_heap_string(heap, heap->edges.name[edge]), names))
            return heap->edges.to[edge];
    return TT_HEAP_NONE;
}

/* Node's locations have only the script's id, so the way leads through a function of the script. */
static uint32_t script_of(const struct tt_heap *heap, const struct tt_heap_location *location)
{
    if (location->script_node != TT_HEAP_NONE ||
        heap->nodes.type[location->node] != TT_NODE_CLOSURE)
        return location->script_node;
    return follow(heap, follow(heap, location->node, "shared"), "script,script_or_debug_info");
}

bool tt_heap_find_scripts(const struct tt_heap *heap, struct tt_id_map *scripts)
{
    for (size_t i = 0; i < heap->locations.count; i++) {
        const struct tt_heap_location *location = &heap->locations.items[i];
        if (tt_id_map_get(scripts, location->script_id))
            continue;
        uint32_t name = follow(heap, script_of(heap, location), "name");
        if (name != TT_HEAP_NONE && heap->nodes.type[name] == TT_NODE_STRING &&
            !tt_id_map_put(scripts, location->script_id, name + 1))
            return false;
    }
    return true;
}

struct tt_str tt_heap_script_name(const struct tt_heap *heap, const struct tt_id_map *scripts,
                                  uint32_t script_id)
{
    uint32_t known = tt_id_map_get(scripts, script_id);
    return known ? tt_heap_node_name(heap, known - 1) : tt_str_of("");
}
