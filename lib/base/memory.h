/* The heap. Every allocation of ours goes through these two functions, so a test can link its own
 * and fail each allocation in turn. Both return NULL when memory runs out or the size overflows;
 * free() releases what they return. */
#ifndef TT_BASE_MEMORY_H
#define TT_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

/* For a hot path's helpers, whose arguments stay in registers only if all of them are inlined. */
#define TT_INLINE static inline __attribute__((always_inline))

#define TT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TT_MAX(a, b) ((a) > (b) ? (a) : (b))

/* A block of this size gets huge pages, where the system has them. */
enum { TT_LARGE_BLOCK = 4 << 20 };

/* Room for `count` zeroed items. A count of 0 still gives a pointer. */
void *tt_allocate(size_t count, size_t size);

/* As realloc(): on failure `items` is untouched. */
void *tt_reallocate(void *items, size_t count, size_t size);

/* Sets malloc() up for large traces. It may be called again, but not while other threads run. */
void tt_tune_heap(void);

#endif
