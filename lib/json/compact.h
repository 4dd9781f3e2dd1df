/* For preparsers: steps over JSON that has no space in it, with a cursor that stays in a register.
 * The zeros after a block match nothing, so none of these looks for the end. */
#ifndef TT_JSON_COMPACT_H
#define TT_JSON_COMPACT_H

#include "json/parser.h"

TT_INLINE bool tt_compact_match(const char **at, const char *literal)
{
    bool found = memcmp(*at, literal, strlen(literal)) == 0;
    if (found)
        *at += strlen(literal);
    return found;
}

/* Parses up to fifteen digits. The caller's next literal fails on anything more. */
TT_INLINE bool tt_compact_digits(const char **at, int64_t *value)
{
    const char *start = *at;
    *at = tt_json_scan_digits(start, value);
    return *at > start;
}

/* Parses a string that has no escape. */
TT_INLINE bool tt_compact_string(const char **at, const char *end, struct tt_str *text)
{
    if (**at != '"')
        return false;
    const char *start = *at + 1, *quote = tt_json_scan_string(start, end);
    *text = (struct tt_str){start, (size_t)(quote - start)};
    *at = quote + (*quote == '"');
    return *quote == '"';
}

#endif
