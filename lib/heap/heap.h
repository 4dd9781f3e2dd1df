/* The object graph of a V8 heap snapshot, with the sizes, distances and classes that DevTools'
 * Memory panel gives it.
 *
 * Nodes and edges are numbered from 0 in the file's order, and each of their fields is an array by
 * that number, because most passes read only one or two. Sizes are bytes, and no sum of them
 * overflows. */
#ifndef TT_HEAP_HEAP_H
#define TT_HEAP_HEAP_H

#include "base/string_pool.h"
#include "io/read_ahead.h"

enum { TT_HEAP_ROOT = 0 };

/* No node, or no edge. */
#define TT_HEAP_NONE UINT32_MAX

/* V8's types. A file may name more, which are numbered from TT_NODE_OTHER on. */
enum tt_node_type {
    TT_NODE_HIDDEN,
    TT_NODE_ARRAY,
    TT_NODE_STRING,
    TT_NODE_OBJECT,
    TT_NODE_CODE,
    TT_NODE_CLOSURE,
    TT_NODE_REGEXP,
    TT_NODE_NUMBER,
    TT_NODE_NATIVE,
    TT_NODE_SYNTHETIC,
    TT_NODE_CONCATENATED_STRING,
    TT_NODE_SLICED_STRING,
    TT_NODE_SYMBOL,
    TT_NODE_BIGINT,
    TT_NODE_OBJECT_SHAPE,
    TT_NODE_OTHER,
};

enum tt_edge_type {
    TT_EDGE_CONTEXT,
    TT_EDGE_ELEMENT,
    TT_EDGE_PROPERTY,
    TT_EDGE_INTERNAL,
    TT_EDGE_HIDDEN,
    TT_EDGE_SHORTCUT,
    TT_EDGE_WEAK,
    TT_EDGE_OTHER,
};

enum tt_detachedness { TT_DOM_UNKNOWN, TT_DOM_ATTACHED, TT_DOM_DETACHED };

/* Distances count edges from the user's roots, which are at 1, or from the root in a file that has
 * none. What only the engine's own roots reach is at TT_DISTANCE_SYSTEM or more. */
enum { TT_DISTANCE_UNREACHED = -5, TT_DISTANCE_SYSTEM = 100000000 };

/* Where a closure, or an object's constructor, is defined. */
struct tt_heap_location {
    uint32_t node;
    uint32_t script_id;
    uint32_t script_node;  /* TT_HEAP_NONE if the file does not say, as Node's do not */
    uint32_t line, column; /* from 0 */
};

/* A row of DevTools' Summary. Objects whose constructors are defined in different places are in
 * different classes, so several can have one name. */
struct tt_heap_class {
    uint32_t name;                           /* in the heap's `class_names` */
    const struct tt_heap_location *location; /* of one member, or NULL */
    /* These leave out the members of size 0, so the count can be 0. */
    int64_t count, self_size;
    int64_t retained_size; /* of the members that no other member dominates */
    int32_t distance;      /* the least; only with `needs_distances` */
};

struct tt_heap {
    uint32_t node_count, edge_count, string_count; /* there is at least one node */

    struct {
        uint8_t *type;         /* enum tt_node_type */
        uint8_t *detachedness; /* enum tt_detachedness, spread among the native nodes */
        uint32_t *name;        /* for tt_heap_string(). A string's name is its content */
        uint32_t *id;          /* lasts from one snapshot of a process to the next */
        uint32_t *first_edge;  /* a node's edges end where the next one's begin, the last's too */
        int64_t *self_size;    /* with that of the internal arrays that it alone owns */
        int64_t *retained_size;
        uint32_t *dominator; /* the immediate one; the root's is itself */
        uint32_t *class_id;  /* in `classes` */
        int32_t *distance;   /* NULL without `needs_distances` */
    } nodes;

    struct {
        uint8_t *type;  /* enum tt_edge_type */
        uint32_t *name; /* a string or a plain number: see tt_heap_edge_is_named() */
        uint32_t *to;
    } edges;

    /* All nodes in a preorder of the dominator tree: each is followed by those it dominates. */
    uint32_t *dominator_order;

    TT_VECTOR(struct tt_heap_class) classes;
    struct tt_pool class_names;
    TT_VECTOR(struct tt_heap_location) locations; /* by node */

    int64_t total_size;  /* what the root retains, and the native bytes that belong to no node */
    bool has_user_roots; /* Chromium's and workerd's files have none */

    /* Private to lib/heap. */
    tt_chars text;
    size_t *string_starts;
    struct tt_pool type_names;
    struct tt_heap_shapes *shapes;
};

struct tt_heap_options {
    bool needs_distances;
    struct tt_progress progress;
    struct tt_ahead_options ahead;
    struct tt_limits limits;
    /* If set, plain objects are named by that heap's shapes, so that their classes can be compared
     * with its own. DevTools takes the newer snapshot's. It must have been read without this. */
    const struct tt_heap *shapes_from;
};

/* Whether a file that starts with `head`, once decoded, is a heap snapshot. */
bool tt_heap_sniff(struct tt_str head);

/* Reads a plain or compressed snapshot, from standard input for "-". The caller frees it. NULL
 * after filling `err`, with TT_ERROR_UNSUPPORTED if the file is something else. */
struct tt_heap *tt_heap_load(const char *path, const struct tt_heap_options *options,
                             struct tt_error *err);

/* The same for an input that is open and decoded, and has its own limits and progress. */
struct tt_heap *tt_heap_read(struct tt_input *in, const struct tt_heap_options *options);

void tt_heap_free(struct tt_heap *heap);

/* Valid UTF-8, followed by a NUL. */
static inline struct tt_str tt_heap_string(const struct tt_heap *heap, uint32_t string)
{
    const size_t *start = &heap->string_starts[string];
    return (struct tt_str){heap->text.items + start[0], start[1] - start[0] - 1};
}

/* As the file has it: only the class of a detached node starts with "Detached ". */
static inline struct tt_str tt_heap_node_name(const struct tt_heap *heap, uint32_t node)
{
    return tt_heap_string(heap, heap->nodes.name[node]);
}

static inline struct tt_str tt_heap_class_name(const struct tt_heap *heap, uint32_t class_id)
{
    return tt_pool_get(&heap->class_names, heap->classes.items[class_id].name);
}

static inline bool tt_heap_edge_is_named(const struct tt_heap *heap, uint32_t edge)
{
    return heap->edges.type[edge] != TT_EDGE_ELEMENT && heap->edges.type[edge] != TT_EDGE_HIDDEN;
}

/* How many steps before its use something is prefetched, and what it takes to find that. */
enum { TT_HEAP_AHEAD = 12, TT_HEAP_FAR_AHEAD = 2 * TT_HEAP_AHEAD };

/* The node at `place` in the dominator order, for a pass that reads each one's class and sizes. */
static inline uint32_t tt_heap_node_in_order(const struct tt_heap *heap, uint32_t place)
{
    uint32_t soon = heap->dominator_order[TT_MIN(place + TT_HEAP_FAR_AHEAD, heap->node_count - 1)];
    __builtin_prefetch(&heap->nodes.self_size[soon]);
    __builtin_prefetch(&heap->nodes.retained_size[soon]);
    __builtin_prefetch(&heap->nodes.class_id[soon]);
    return heap->dominator_order[place];
}

/* NULL if the node has none. */
const struct tt_heap_location *tt_heap_location_of(const struct tt_heap *heap, uint32_t node);

#endif
