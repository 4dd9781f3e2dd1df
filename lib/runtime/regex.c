#include "runtime/topics.h"

#include <stdint.h>

static bool is_repetition(struct tt_str pattern, size_t at)
{
    if (at >= pattern.len)
        return false;
    if (pattern.ptr[at] != '{')
        return pattern.ptr[at] == '*' || pattern.ptr[at] == '+';
    while (++at < pattern.len && pattern.ptr[at] >= '0' && pattern.ptr[at] <= '9')
        continue;
    return at < pattern.len && pattern.ptr[at] == ',';
}

bool tt_regex_may_backtrack(struct tt_str pattern)
{
    uint64_t choices =
        0; /* a bit for each open group, innermost lowest: can it match in two ways? */
    int repeated_dots = 0;
    bool in_class = false;
    for (size_t at = 0; at < pattern.len; at++) {
        char c = pattern.ptr[at];
        if (c == '\\') {
            at++;
        } else if (in_class || c == '[') {
            in_class = c != ']';
        } else if (c == '(') {
            choices <<= 1;
        } else if (c == ')') {
            if (choices & 1 && is_repetition(pattern, at + 1))
                return true;
            choices = choices >> 1 | (choices & 1);
        } else {
            choices |= c == '|' || is_repetition(pattern, at);
            repeated_dots += c == '.' && is_repetition(pattern, at + 1);
        }
    }
    return repeated_dots > 1;
}
