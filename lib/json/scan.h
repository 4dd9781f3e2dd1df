/* The parser's inner loops, which look at many bytes at a time where the processor can. */
#ifndef TT_JSON_SCAN_H
#define TT_JSON_SCAN_H

#include <stdint.h>
#include <string.h>

#include "base/str.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The functions with no `end` read this many bytes, and point at most just past them. */
enum { TT_JSON_SHORT_TOKEN = 16 };

/* The first quote or backslash in a short token, or its end. */
static inline const char *tt_json_scan_short_string(const char *at)
{
#ifdef __SSE2__
    __m128i bytes = _mm_loadu_si128((const void *)at);
    int found = _mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                               _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
    return at + __builtin_ctz((unsigned)found | 1U << TT_JSON_SHORT_TOKEN);
#else
    const char *end = at + TT_JSON_SHORT_TOKEN;
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
#endif
}

/* The first quote or backslash from `at` on, or `end`. */
static inline const char *tt_json_scan_string(const char *at, const char *end)
{
    for (; end - at >= TT_JSON_SHORT_TOKEN; at += TT_JSON_SHORT_TOKEN) {
        const char *found = tt_json_scan_short_string(at);
        if (found < at + TT_JSON_SHORT_TOKEN)
            return found;
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* Reads up to fifteen digits, and returns where they end. The first seven take no branch, since the
 * lengths of ids and deltas cannot be predicted. */
static inline const char *tt_json_scan_digits(const char *at, int64_t *value)
{
    const char *end = at + TT_JSON_SHORT_TOKEN - 1;
    uint64_t result = 0;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(&result, at, sizeof result);
    result ^= 0x3030303030303030;
    uint64_t others = ((result + 0x7676767676767676) | result) & 0x8080808080808080;
    int count = __builtin_ctzll(others | UINT64_C(1) << 63) / 8;
    result = result << 8 << 8 * (7 - count); /* the digits go last, behind zeros */
    result = (result * 10 + (result >> 8)) & 0x00FF00FF00FF00FF;
    result = (result * 100 + (result >> 16)) & 0x0000FFFF0000FFFF;
    result = (result * 10000 + (result >> 32)) & 0xFFFFFFFF;
    at += count;
#endif
    for (; at < end && *at >= '0' && *at <= '9'; at++)
        result = result * 10 + (uint64_t)(*at - '0');
    *value = (int64_t)result;
    return at;
}

/* Writes what `escaped` stands for, which is never longer, to `to`. False if an escape is invalid.
 */
bool tt_json_unescape(struct tt_str escaped, char *to, size_t *length);

/* For a string whose quotes and backslashes were never escaped: the quote in `rest` that most
 * likely ends it, going by what follows. NULL if none does. */
const char *tt_json_guess_string_end(struct tt_str rest, bool in_array);

#endif
