/* What a node of a heap is to the author of the program. */
#ifndef TT_ANALYZE_HEAP_KINDS_H
#define TT_ANALYZE_HEAP_KINDS_H

#include "heap/scripts.h"

/* In order of how much a node's class says. */
enum tt_object_kind {
    TT_OBJECT_ENGINE,   /* such as compiled code and shapes, which grow as a program warms up */
    TT_OBJECT_INTERNAL, /* the inside of another object, such as a scope or a Map's table */
    TT_OBJECT_GENERIC,  /* such as a string, a function or an Array */
    TT_OBJECT_SPECIFIC, /* an instance of a class, a plain object with a shape, or an element */
};

/* The kind of each node, which the caller frees. NULL when memory runs out. */
uint8_t *tt_object_kinds(const struct tt_heap *heap);

/* Node marks some of its own objects as detached too, which means nothing. */
bool tt_is_detached_dom(const struct tt_heap *heap, uint32_t node);

#define TT_ANONYMOUS_FUNCTION "(anonymous function)"

/* What to call a node: a function or a root by its name, and the rest by their class. */
struct tt_str tt_object_name(const struct tt_heap *heap, uint32_t node);

struct tt_source_place {
    struct tt_str url;     /* empty if it is not known */
    uint32_t line, column; /* from 1 */
};

/* Where a function, or an object's constructor, is defined. */
struct tt_source_place tt_object_place(const struct tt_heap *heap, const struct tt_id_map *scripts,
                                       uint32_t node);

#endif
