/* Memory that is released all at once. A zeroed arena is empty. */
#ifndef TT_BASE_ARENA_H
#define TT_BASE_ARENA_H

#include <stddef.h>

struct tt_arena {
    struct tt_arena_block *block; /* the newest, which links to the older ones */
    size_t used;                  /* bytes taken from `block` */
};

/* Uninitialised room, aligned for any integer, double or pointer. NULL when memory runs out. */
void *tt_arena_allocate(struct tt_arena *arena, size_t size);

/* Forgets every allocation but keeps the newest block, so a scratch arena stops allocating. */
void tt_arena_reset(struct tt_arena *arena);

void tt_arena_release(struct tt_arena *arena);

#endif
