/* Hashes for tt_index. No output ever depends on their values. */
#ifndef TT_BASE_HASH_H
#define TT_BASE_HASH_H

#include <stdint.h>

#include "base/str.h"

/* Folds `word` into `hash`. Start from 0. */
static inline uint64_t tt_hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static inline uint64_t tt_hash_str(struct tt_str text)
{
    uint64_t hash = text.len, word = 0;
    if (text.len < sizeof word) {
        for (size_t i = 0; i < text.len; i++)
            word = word << 8 | (unsigned char)text.ptr[i];
        return tt_hash_word(hash << 56, word);
    }
    size_t last = text.len - sizeof word;
    for (size_t at = 0; at < last; at += sizeof word) {
        memcpy(&word, text.ptr + at, sizeof word);
        hash = tt_hash_word(hash, word);
    }
    memcpy(&word, text.ptr + last, sizeof word); /* overlaps the word before it */
    return tt_hash_word(hash, word);
}

#endif
