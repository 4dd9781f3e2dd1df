/* Arrays that grow. A zeroed vector is empty, and free(vector.items) releases one. The macros take
 * a pointer to the vector and evaluate it more than once. Those that can allocate yield false when
 * memory runs out, leaving the vector as it was. */
#ifndef TT_BASE_VECTOR_H
#define TT_BASE_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

#define TT_VECTOR(type)         \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    } /* NOLINT(*-parentheses) */

/* Makes room for `total` items. */
#define TT_RESERVE(v, total)                                                                \
    ((total) <= (v)->capacity ||                                                            \
     ((v)->items = tt_vector_grow((v)->items, &(v)->capacity, (total), sizeof *(v)->items), \
      (total) <= (v)->capacity))

/* The same for a list that is likely to go on growing. Once it is long, it moves straight to huge
 * pages, which saves time, and costs up to 2 MB of memory and 20 MB of address space. */
#define TT_RESERVE_AMPLY(v, total) \
    ((total) <= (v)->capacity ||   \
     TT_RESERVE(v, tt_vector_ample_room((total), sizeof *(v)->items)) || TT_RESERVE(v, total))

#define TT_PUSH(v, ...) \
    (TT_RESERVE(v, (v)->count + 1) && ((v)->items[(v)->count] = (__VA_ARGS__), ++(v)->count))

#define TT_PUSH_AMPLY(v, ...) \
    (TT_RESERVE_AMPLY(v, (v)->count + 1) && ((v)->items[(v)->count] = (__VA_ARGS__), ++(v)->count))

#define TT_APPEND(v, source, n)         \
    (TT_RESERVE(v, (v)->count + (n)) && \
     tt_vector_copy((v)->items, &(v)->count, (source), (n), sizeof *(v)->items))

/* Appends zeroed items until there are at least `total`. */
#define TT_EXTEND(v, total)   \
    ((total) <= (v)->count || \
     (TT_RESERVE(v, total) && \
      tt_vector_zero((v)->items, &(v)->count, (total), sizeof *(v)->items)))

/* Gives spare capacity back to the heap. */
#define TT_SHRINK(v) \
    ((v)->items = tt_vector_shrink((v)->items, &(v)->capacity, (v)->count, sizeof *(v)->items))

#define TT_LAST(v) ((v)->items[(v)->count - 1])

typedef TT_VECTOR(char) tt_chars;
typedef TT_VECTOR(const char *) tt_texts;
typedef TT_VECTOR(uint32_t) tt_ids;
typedef TT_VECTOR(int64_t) tt_integers;

/* For the macros above. */
size_t tt_vector_ample_room(size_t total, size_t size);
void *tt_vector_grow(void *items, size_t *capacity, size_t total, size_t size);
void *tt_vector_shrink(void *items, size_t *capacity, size_t count, size_t size);
bool tt_vector_copy(void *items, size_t *count, const void *source, size_t n, size_t size);
bool tt_vector_zero(void *items, size_t *count, size_t total, size_t size);

#endif
