/* The parser's inner loop. Most bytes of a trace are inside strings, so it looks at sixteen at a
 * time where the processor can. */
#ifndef TT_JSON_SCAN_H
#define TT_JSON_SCAN_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The first quote or backslash from `at` on, or `end`. */
static inline const char *tt_json_scan_string(const char *at, const char *end)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)at);
        int found = _mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                                   _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

#endif
