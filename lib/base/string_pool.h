/* Interned strings: equal text has one 32-bit id, and 0 is the empty string. What the pool holds is
 * valid UTF-8, followed by a NUL, and stays where it is until the pool is released. A zeroed pool
 * is empty. */
#ifndef TT_BASE_STRING_POOL_H
#define TT_BASE_STRING_POOL_H

#include "base/arena.h"
#include "base/index.h"
#include "base/str.h"
#include "base/vector.h"

struct tt_pool {
    TT_VECTOR(struct tt_str) strings; /* by id - 1 */
    struct tt_index index;
    struct tt_arena text;
    size_t repaired; /* how many strings were not UTF-8 */
};

/* Copies `text`, with U+FFFD for each byte that is not UTF-8. False when memory runs out. */
bool tt_pool_intern(struct tt_pool *pool, struct tt_str text, uint32_t *id);

/* The id of `text`, or 0 if the pool does not hold it. */
uint32_t tt_pool_find(const struct tt_pool *pool, struct tt_str text);

static inline struct tt_str tt_pool_get(const struct tt_pool *pool, uint32_t id)
{
    return id ? pool->strings.items[id - 1] : (struct tt_str){"", 0};
}

void tt_pool_release(struct tt_pool *pool);

#endif
