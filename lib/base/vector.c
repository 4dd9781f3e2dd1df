#include "base/vector.h"

#include <string.h>

size_t tt_vector_ample_room(size_t total, size_t size)
{
    enum { LONG_LIST = 120 << 10, ROOM = 4 * TT_LARGE_BLOCK };
    return total > LONG_LIST / size ? TT_MAX(total, ROOM / size) : total;
}

void *tt_vector_grow(void *items, size_t *capacity, size_t total, size_t size)
{
    size_t doubled = TT_MAX(*capacity * 2, 2);
    size_t wanted = TT_MAX(total, doubled);
    void *grown = tt_reallocate(items, wanted, size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

void *tt_vector_shrink(void *items, size_t *capacity, size_t count, size_t size)
{
    void *shrunk = count < *capacity ? tt_reallocate(items, count, size) : NULL;
    if (!shrunk)
        return items;
    *capacity = count;
    return shrunk;
}

bool tt_vector_copy(void *items, size_t *count, const void *source, size_t n, size_t size)
{
    if (n)
        memcpy((char *)items + *count * size, source, n * size);
    *count += n;
    return true;
}

bool tt_vector_zero(void *items, size_t *count, size_t total, size_t size)
{
    memset((char *)items + *count * size, 0, (total - *count) * size);
    *count = total;
    return true;
}
