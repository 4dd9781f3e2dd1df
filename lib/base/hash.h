/* Hashes. Those for tt_index differ from run to run, so that no file can be made whose keys all
 * collide. No output ever depends on their values. */
#ifndef TT_BASE_HASH_H
#define TT_BASE_HASH_H

#include <stdint.h>

#include "base/str.h"

/* Spreads a word's bits, the same way in every run: for caches, where a collision costs little. */
static inline uint64_t tt_scramble(uint64_t word)
{
    word *= 0x9E3779B97F4A7C15U;
    return word ^ word >> 32;
}

/* The system loads the program at a random address, so this constant's is a secret. */
extern const char tt_hash_anchor;

static inline uint64_t tt_hash_secret(void)
{
    return (uintptr_t)&tt_hash_anchor * 0xD6E8FEB86659FD93U;
}

/* Both halves of the product, so that each bit of the result depends on all of both words. */
static inline uint64_t tt_hash_fold(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    return a * b ^ (a >> 32) * (b >> 32) ^ (a >> 32) * (uint32_t)b >> 32;
#endif
}

/* Folds `word` into `hash`. Start from 0. */
static inline uint64_t tt_hash_word(uint64_t hash, uint64_t word)
{
    return tt_hash_fold(hash ^ word ^ tt_hash_secret(), 0x9E3779B97F4A7C15U);
}

uint64_t tt_hash_str(struct tt_str text);

/* FNV-1a, which is the same in every run and on every machine, and so may be shown. */
static inline uint64_t tt_digest(struct tt_str text)
{
    uint64_t digest = 0xCBF29CE484222325U;
    for (size_t i = 0; i < text.len; i++)
        digest = (digest ^ (unsigned char)text.ptr[i]) * 0x100000001B3U;
    return digest;
}

#endif
