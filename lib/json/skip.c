#include "json/skip.h"

#include <stdint.h>

const char *tt_json_skip_bytes(struct tt_json_skipper *skipper, const char *at, const char *end)
{
    for (; at < end && skipper->depth; at++) {
        char c = *at;
        if (skipper->after_string && c != ':' && c != ',' && (c | 0x20) != '}' &&
            (unsigned char)c > ' ') {
            skipper->broken = true;
            break;
        }
        skipper->after_string = false;
        if (skipper->after_backslash) {
            skipper->after_backslash = false;
        } else if (c == '"') {
            skipper->after_string = skipper->in_string;
            skipper->in_string = !skipper->in_string;
        } else if (skipper->in_string) {
            skipper->after_backslash = c == '\\';
        } else if ((c | 0x20) == '{') { /* or '[' */
            skipper->depth++;
        } else if ((c | 0x20) == '}') {
            skipper->depth--;
        }
    }
    return at;
}

#if defined __x86_64__ && defined __GNUC__
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,pclmul,bmi")))

enum { BLOCK = 64 };

struct block {
    __m256i low, high;
};

/* A bit for each byte that is `c`. */
WIDE static inline uint64_t find(struct block block, char c)
{
    __m256i wanted = _mm256_set1_epi8(c);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(block.low, wanted)) |
           (uint64_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(block.high, wanted)) << 32;
}

/* Sets each bit that has an odd number of set bits at or below it. */
WIDE static inline uint64_t running_parity(uint64_t bits)
{
    return (uint64_t)_mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0));
}

/* Parses a block with no branch for each string. Returns how many bytes it took, which is 0 if the
 * block holds an escape or anything else that needs a closer look. */
WIDE static inline size_t skip_block(struct tt_json_skipper *skipper, const char *at)
{
    struct block block = {_mm256_loadu_si256((const void *)at),
                          _mm256_loadu_si256((const void *)(at + BLOCK / 2))};
    struct block folded = {_mm256_or_si256(block.low, _mm256_set1_epi8(0x20)),
                           _mm256_or_si256(block.high, _mm256_set1_epi8(0x20))};
    uint64_t quotes = find(block, '"');
    uint64_t inside = running_parity(quotes) ^ (skipper->in_string ? UINT64_MAX : 0);
    uint64_t opening = find(folded, '{') & ~inside, closing = find(folded, '}') & ~inside;
    uint64_t string_ends = quotes & ~inside;
    uint64_t odd = find(block, '\\') | ((string_ends << 1 | skipper->after_string) &
                                        ~(find(block, ':') | find(block, ',') | closing));
    uint64_t before_odd = (odd & (0 - odd)) - 1;

    /* Only a closing bracket can end the value, and the depth there is a matter of counting. */
    size_t closed = 0;
    for (uint64_t rest = closing & before_odd; rest; rest &= rest - 1) {
        if (++closed ==
            skipper->depth + (size_t)__builtin_popcountll(opening & (rest ^ (rest - 1)))) {
            *skipper = (struct tt_json_skipper){0};
            return (size_t)__builtin_ctzll(rest) + 1;
        }
    }
    if (odd)
        return 0;
    skipper->depth += (size_t)__builtin_popcountll(opening) - closed;
    skipper->in_string = inside >> (BLOCK - 1);
    skipper->after_string = string_ends >> (BLOCK - 1);
    return BLOCK;
}

WIDE static const char *skip_blocks(struct tt_json_skipper *skipper, const char *at,
                                    const char *end)
{
    while (end - at >= BLOCK && skipper->depth && !skipper->broken) {
        size_t taken = skipper->after_backslash ? 0 : skip_block(skipper, at);
        at = taken ? at + taken : tt_json_skip_bytes(skipper, at, at + BLOCK);
    }
    return at;
}

const char *tt_json_skip_on(struct tt_json_skipper *skipper, const char *at, const char *end)
{
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("pclmul") &&
        __builtin_cpu_supports("bmi"))
        at = skip_blocks(skipper, at, end);
    return skipper->depth ? tt_json_skip_bytes(skipper, at, end) : at;
}

#else

const char *tt_json_skip_on(struct tt_json_skipper *skipper, const char *at, const char *end)
{
    return tt_json_skip_bytes(skipper, at, end);
}

#endif
