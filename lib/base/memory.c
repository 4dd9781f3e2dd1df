#include "base/memory.h"

void *tt_allocate(size_t count, size_t size)
{
    return calloc(count ? count : 1, size);
}

void *tt_reallocate(void *items, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return realloc(items, bytes ? bytes : 1);
}
