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

/* Runs the next statement, which must not `break`, for each `number` of a set, in order. */
#define TT_FOR_BITS(number, bits, count)                                                \
    for (size_t word_ = 0; word_ <= (count) / 64; word_++)                              \
        for (uint64_t left_ = (bits)[word_], number;                                    \
             left_ && ((number) = word_ * 64 + (uint64_t)__builtin_ctzll(left_), true); \
             left_ &= left_ - 1)

#endif
