/* Retainer paths as a programmer would write them: without the engine's internal nodes, indexes or
 * keys, and with repeats folded. Paths that are alike in that form have one id. */
#ifndef TT_ANALYZE_HEAP_RETAINERS_H
#define TT_ANALYZE_HEAP_RETAINERS_H

#include "analyze/heap/program_paths.h"

enum tt_reference {
    TT_REFERENCE_UNNAMED,
    TT_REFERENCE_INTERNAL, /* a field of the engine's, such as "bound_this" */
    TT_REFERENCE_ELEMENT,  /* of an array, a Map or a Set */
    TT_REFERENCE_KEY,      /* a property whose name is data, and so may be a secret */
    TT_REFERENCE_WEAK_MAP, /* from a key to its value */
    TT_REFERENCE_PROPERTY,
    TT_REFERENCE_VARIABLE, /* that a function has captured */
};

/* A path is its last step. Path 0 is empty: that of the root, or of what nothing holds. */
struct tt_retainer_step {
    uint32_t before; /* the path to what holds `node` */
    uint32_t node;   /* the first that was found at the end of this path */
    uint32_t name;   /* a string of the heap, for a field, a property or a variable */
    uint8_t reference;
    uint8_t period; /* if not 0, the path's last so many steps stand for several rounds of them */
};

/* Set `program` and zero the rest. */
struct tt_retainers {
    const struct tt_program_heap *program;
    TT_VECTOR(struct tt_retainer_step) steps; /* by path */
    struct tt_map paths;                      /* by their steps */
    tt_ids path_of, pending;                  /* the first is by node, and 0 until it is known */
    bool out_of_memory;
};

/* Takes constant time, on average over all nodes. */
uint32_t tt_retainer_path(struct tt_retainers *retainers, uint32_t node);

void tt_retainers_release(struct tt_retainers *retainers);

/* Objects of one class with one path. */
struct tt_object_group {
    uint32_t path;
    uint32_t node; /* the first of them */
    int64_t count, size;
};

/* Zero is empty. */
struct tt_object_groups {
    TT_VECTOR(struct tt_object_group) list;
    struct tt_map index;
};

void tt_group_object(struct tt_retainers *retainers, struct tt_object_groups *groups, uint32_t node,
                     int64_t size);

/* Largest first. No object can be added afterwards. */
void tt_sort_object_groups(struct tt_retainers *retainers, struct tt_object_groups *groups);

void tt_object_groups_release(struct tt_object_groups *groups);

#endif
