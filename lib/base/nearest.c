#include "base/nearest.h"

#include <stdio.h>

#include "base/memory.h"

enum { LONGEST_TYPED = 64, LONGEST_WORD = 256 };

static bool alike(char a, char b)
{
    bool letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return letter ? (a | 0x20) == (b | 0x20) : a == b;
}

/* The fewest insertions, deletions, changes and swaps that turn `typed` into any part of `word`. */
static size_t count_edits(struct tt_str typed, struct tt_str word)
{
    size_t rows[3][LONGEST_TYPED + 1] = {{0}};
    for (size_t t = 0; t <= typed.len; t++)
        rows[0][t] = t;
    size_t fewest = typed.len;
    for (size_t w = 1; w <= word.len; w++) {
        size_t *row = rows[w % 3];
        const size_t *previous = rows[(w + 2) % 3], *earlier = rows[(w + 1) % 3];
        for (size_t t = 1; t <= typed.len; t++) {
            size_t edits = previous[t - 1] + !alike(typed.ptr[t - 1], word.ptr[w - 1]);
            edits = TT_MIN(edits, TT_MIN(previous[t], row[t - 1]) + 1);
            if (t > 1 && w > 1 && alike(typed.ptr[t - 1], word.ptr[w - 2]) &&
                alike(typed.ptr[t - 2], word.ptr[w - 1]))
                edits = TT_MIN(edits, earlier[t - 2] + 1);
            row[t] = edits;
        }
        fewest = TT_MIN(fewest, row[typed.len]);
    }
    return fewest;
}

void tt_nearest_consider(struct tt_nearest *nearest, struct tt_str word)
{
    struct tt_str typed = {nearest->typed.ptr, TT_MIN(nearest->typed.len, LONGEST_TYPED)};
    if (!typed.len || !word.len || word.len > LONGEST_WORD)
        return;
    size_t edits = count_edits(typed, word);
    if (edits > typed.len / 3)
        return;
    for (size_t i = 0; i < nearest->count; i++)
        if (tt_str_equal(nearest->words[i], word))
            return;

    size_t cost = edits * LONGEST_WORD + TT_MAX(word.len, typed.len) - TT_MIN(word.len, typed.len);
    size_t at = nearest->count;
    nearest->count += nearest->count < TT_NEAREST_MOST;
    for (; at > 0 && nearest->costs[at - 1] > cost; at--) {
        if (at < TT_NEAREST_MOST) {
            nearest->words[at] = nearest->words[at - 1];
            nearest->costs[at] = nearest->costs[at - 1];
        }
    }
    if (at < TT_NEAREST_MOST) {
        nearest->words[at] = word;
        nearest->costs[at] = cost;
    }
}

struct tt_nearest_hint tt_nearest_hint(const struct tt_nearest *nearest)
{
    struct tt_nearest_hint hint = {""};
    for (size_t i = 0; i < nearest->count; i++) {
        bool is_last = i + 1 == nearest->count;
        const char *before = i == 0 ? "did you mean " : is_last ? " or " : ", ";
        size_t used = strlen(hint.text);
        snprintf(hint.text + used, sizeof hint.text - used, "%s'%.*s'%s", before,
                 TT_STR_ARGS(nearest->words[i]), is_last ? "?" : "");
    }
    return hint;
}
