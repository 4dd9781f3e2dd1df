/* A set of small numbers as an array of bits, for marks that must stay in the processor's cache. */
#ifndef TT_BASE_BITS_H
#define TT_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* An empty set for the numbers below `count`, which free() releases. NULL without memory. */
static inline uint64_t *tt_bits_new(size_t count)
{
    return tt_allocate(count / 64 + 1, sizeof(uint64_t));
}

static inline bool tt_bits_has(const uint64_t *bits, size_t number)
{
    return bits[number / 64] >> number % 64 & 1;
}

static inline void tt_bits_add(uint64_t *bits, size_t number)
{
    bits[number / 64] |= UINT64_C(1) << number % 64;
}

#endif
