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

#ifdef __SSE2__
#include <emmintrin.h>

enum { BLOCK = 32 };

struct block {
    __m128i low, high;
};

/* A bit for each byte that is `c`. */
static inline uint32_t find(struct block block, char c)
{
    __m128i wanted = _mm_set1_epi8(c);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(block.low, wanted)) |
           (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(block.high, wanted)) << 16;
}

/* Sets each bit that has an odd number of set bits at or below it. */
static inline uint32_t running_parity(uint32_t bits)
{
    for (int shift = 1; shift < BLOCK; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* Takes a block with no branch for each string. Returns how many bytes it took, which is 0 if the
 * block holds an escape or anything else that needs a closer look. */
static inline size_t skip_block(struct tt_json_skipper *skipper, const char *at)
{
    struct block block = {_mm_loadu_si128((const void *)at),
                          _mm_loadu_si128((const void *)(at + 16))};
    struct block folded = {_mm_or_si128(block.low, _mm_set1_epi8(0x20)),
                           _mm_or_si128(block.high, _mm_set1_epi8(0x20))};
    uint32_t quotes = find(block, '"');
    uint32_t inside = running_parity(quotes) ^ (skipper->in_string ? UINT32_MAX : 0);
    uint32_t opening = find(folded, '{') & ~inside, closing = find(folded, '}') & ~inside;
    uint32_t string_ends = quotes & ~inside;
    uint32_t odd = find(block, '\\') | ((string_ends << 1 | skipper->after_string) &
                                        ~(find(block, ':') | find(block, ',') | closing));
    uint32_t before_odd = (odd & (0 - odd)) - 1;

    size_t depth = skipper->depth;
    for (uint32_t brackets = (opening | closing) & before_odd; brackets; brackets &= brackets - 1) {
        int place = __builtin_ctz(brackets);
        depth += opening >> place & 1 ? 1 : SIZE_MAX;
        if (!depth) {
            *skipper = (struct tt_json_skipper){0};
            return (size_t)place + 1;
        }
    }
    if (odd)
        return 0;
    skipper->depth = depth;
    skipper->in_string = inside >> (BLOCK - 1);
    skipper->after_string = string_ends >> (BLOCK - 1);
    return BLOCK;
}

const char *tt_json_skip_on(struct tt_json_skipper *skipper, const char *at, const char *end)
{
    while (end - at >= BLOCK && skipper->depth && !skipper->broken) {
        size_t taken = skipper->after_backslash ? 0 : skip_block(skipper, at);
        at = taken ? at + taken : tt_json_skip_bytes(skipper, at, at + BLOCK);
    }
    return tt_json_skip_bytes(skipper, at, end);
}

#else

const char *tt_json_skip_on(struct tt_json_skipper *skipper, const char *at, const char *end)
{
    return tt_json_skip_bytes(skipper, at, end);
}

#endif
