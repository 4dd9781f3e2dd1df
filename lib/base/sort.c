#include "base/sort.h"

#include <string.h>

#include "base/memory.h"

struct sorter {
    size_t size;
    tt_compare_fn *compare; /* NULL to compare keys in line */
    const void *context;
    char *spare;
};

static inline bool is_after(const struct sorter *sorter, const char *a, const char *b)
{
    if (sorter->compare)
        return sorter->compare(a, b, sorter->context) > 0;
    int64_t key_a, key_b;
    memcpy(&key_a, a, sizeof key_a);
    memcpy(&key_b, b, sizeof key_b);
    return key_a > key_b;
}

/* How many of the sorted `items` belong before `item`. */
static size_t count_before(const struct sorter *sorter, const char *items, size_t count,
                           const char *item)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (is_after(sorter, items + middle * sorter->size, item))
            count = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Returns the end of the copy. */
static inline char *move(char *to, const char *from, size_t bytes)
{
    return (char *)memmove(to, from, bytes) + bytes;
}

/* Merges two sorted neighbours, moving only the part in which they overlap. */
static void merge(const struct sorter *sorter, char *items, size_t left_count, size_t right_count)
{
    size_t size = sorter->size;
    char *right = items + left_count * size;
    const char *right_end = right + right_count * size;
    if (!is_after(sorter, right - size, right))
        return;
    char *to = items + count_before(sorter, items, left_count, right) * size;
    char *left = memcpy(sorter->spare, to, (size_t)(right - to));
    const char *left_end = left + (right - to);
    while (left < left_end && right < right_end) {
        /* Disorder in a trace is a few items out of place, so whole stretches move at once. */
        const char *from = right;
        while (right < right_end && is_after(sorter, left, right))
            right += size;
        to = move(to, from, (size_t)(right - from));
        for (from = left; left < left_end && right < right_end && !is_after(sorter, left, right);)
            left += size;
        to = move(to, from, (size_t)(left - from));
    }
    memcpy(to, left, (size_t)(left_end - left));
}

static size_t run_length(struct sorter sorter, const char *items, size_t count)
{
    size_t length = 1;
    for (; length < count && !is_after(&sorter, items, items + sorter.size); items += sorter.size)
        length++;
    return length;
}

/* Merges the runs that are there already. Each on the stack is over twice as long as the next,
 * which bounds both the stack and the work. */
static bool sort(struct sorter *sorter, char *items, size_t count)
{
    size_t size = sorter->size, runs[64], depth = 1;
    runs[0] = run_length(*sorter, items, count);
    if (runs[0] >= count)
        return true;
    sorter->spare = tt_reallocate(NULL, count, size); /* only the pages that merge() uses count */
    if (!sorter->spare)
        return false;
    for (size_t done = runs[0]; done < count;) {
        size_t length = run_length(*sorter, items + done * size, count - done);
        done += length;
        for (; depth && (done == count || runs[depth - 1] <= 2 * length); length += runs[--depth])
            merge(sorter, items + (done - length - runs[depth - 1]) * size, runs[depth - 1],
                  length);
        runs[depth++] = length;
    }
    free(sorter->spare);
    return true;
}

bool tt_sort(void *items, size_t count, size_t size, tt_compare_fn *compare, const void *context)
{
    return sort(&(struct sorter){size, compare, context, NULL}, items, count);
}

static void swap(char *a, char *b, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        char byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

/* Gathers the items that belong before the last of those so far, and sorts them in a batch at a
 * time. Most then cost one comparison, where a sort of all the rows of a table would follow each
 * tie to two names that are far apart in memory. */
bool tt_sort_first(void *items, size_t count, size_t limit, size_t size, tt_compare_fn *compare,
                   const void *context)
{
    char *bytes = items;
    size_t kept = limit && limit < count ? limit : count;
    bool ok = tt_sort(items, kept, size, compare, context);
    for (size_t i = kept; ok && i < count; i++) {
        if (compare(bytes + i * size, bytes + (limit - 1) * size, context) < 0)
            swap(bytes + i * size, bytes + kept++ * size, size);
        if (kept == 2 * limit || i + 1 == count) {
            ok = tt_sort(items, kept, size, compare, context);
            kept = limit;
        }
    }
    return ok;
}

bool tt_sort_by_key(void *items, size_t count, size_t size)
{
    return tt_sort(items, count, size, NULL, NULL);
}

enum { RADIX_BITS = 8, RADIX = 1 << RADIX_BITS };

static inline size_t digit_of(int64_t value, int shift)
{
    return ((uint64_t)value ^ UINT64_C(1) << 63) >> shift & (RADIX - 1);
}

static void sort_by_digit(const int64_t *from, int64_t *to, size_t count, int shift)
{
    size_t offsets[RADIX] = {0};
    for (size_t i = 0; i < count; i++)
        offsets[digit_of(from[i], shift)]++;
    for (size_t digit = 0, before = 0; digit < RADIX; digit++) {
        before += offsets[digit];
        offsets[digit] = before - offsets[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[offsets[digit_of(from[i], shift)]++] = from[i];
}

bool tt_sort_integers(int64_t *values, size_t count)
{
    if (count < RADIX / 4)
        return tt_sort_by_key(values, count, sizeof *values);
    int64_t *spare = tt_reallocate(NULL, count, sizeof *spare), *from = values, *to = spare;
    if (!spare)
        return false;
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= (uint64_t)(values[i] ^ values[0]);
    for (int shift = 0; shift < 64; shift += RADIX_BITS) {
        if (varying >> shift & (RADIX - 1)) {
            sort_by_digit(from, to, count, shift);
            from = to;
            to = to == spare ? values : spare;
        }
    }
    memmove(values, from, count * sizeof *values);
    free(spare);
    return true;
}

size_t tt_count_up_to(const void *items, size_t count, size_t size, int64_t key)
{
    return count_before(&(struct sorter){.size = size}, items, count, (const char *)&key);
}

size_t tt_rank_above(const int64_t *values, size_t count, int64_t least, size_t *ranked)
{
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] <= least)
            continue;
        size_t at = listed++;
        for (; at && values[ranked[at - 1]] < values[i]; at--)
            ranked[at] = ranked[at - 1];
        ranked[at] = i;
    }
    return listed;
}
