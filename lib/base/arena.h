/* Memory that is released all at once. A zeroed arena is empty. */
#ifndef TT_BASE_ARENA_H
#define TT_BASE_ARENA_H

#include <stdarg.h>

#include "base/error.h"
#include "base/str.h"

struct tt_arena {
    struct tt_arena_block *block; /* the newest, which links to the older ones */
    size_t used;                  /* bytes taken from `block` */
};

/* Uninitialised room, aligned for any integer, double or pointer. NULL when memory runs out. */
void *tt_arena_allocate(struct tt_arena *arena, size_t size);

/* Text with a NUL after it. Its pointer is NULL when memory runs out. */
TT_VPRINTF(2)
struct tt_str tt_arena_format(struct tt_arena *arena, const char *format, va_list args);

/* Forgets every allocation but keeps the newest block, so a scratch arena stops allocating. */
void tt_arena_reset(struct tt_arena *arena);

void tt_arena_release(struct tt_arena *arena);

#endif
