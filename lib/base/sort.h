/* Stable sorting, which qsort() does not promise and ties in a trace need. Traces are nearly in
 * order already, so sorted stretches cost one comparison an item and no memory. The sorts
 * return false when memory runs out, leaving the items as they were. */
#ifndef TT_BASE_SORT_H
#define TT_BASE_SORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef int tt_compare_fn(const void *a, const void *b, const void *context);

/* With no `compare`, this is tt_sort_by_key(). */
bool tt_sort(void *items, size_t count, size_t size, tt_compare_fn *compare, const void *context);

/* Puts just the first `limit` in their places, or with 0 all. The others follow in any order. */
bool tt_sort_first(void *items, size_t count, size_t limit, size_t size, tt_compare_fn *compare,
                   const void *context);

/* For items that are, or start with, an int64_t: smallest first. */
bool tt_sort_by_key(void *items, size_t count, size_t size);

/* For int64_t values that are in no order to begin with, where this is several times as fast. */
bool tt_sort_integers(int64_t *values, size_t count);

/* How many of such items, in order, have a key of at most `key`. */
size_t tt_count_up_to(const void *items, size_t count, size_t size, int64_t key);

/* Lists the indexes of the `values` above `least`, largest first, and returns their number. It
 * needs no memory, and is for a handful of values. */
size_t tt_rank_above(const int64_t *values, size_t count, int64_t least, size_t *ranked);

#endif
