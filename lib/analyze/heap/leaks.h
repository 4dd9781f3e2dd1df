/* The verdict on three or more snapshots of one process. trace-tool-heap(1) states the rules. */
#ifndef TT_ANALYZE_HEAP_LEAKS_H
#define TT_ANALYZE_HEAP_LEAKS_H

#include "analyze/heap/retainers.h"
#include "analyze/heap/snapshot_series.h"
#include "base/pattern.h"

enum { TT_SNAPSHOTS_FOR_VERDICT = 3 };

/* In order of weight. */
enum tt_leak_verdict { TT_NO_LEAK, TT_LEAK_IGNORED, TT_LEAK_SLOWING, TT_LEAK };

/* Counts and sizes are of what was made after the first snapshot and is still in the last. */

struct tt_leaked_class {
    uint32_t row; /* of the series */
    int64_t count, size;
    int64_t held_count; /* of those that are reached through one of the leak's roots */
};

struct tt_leak {
    enum tt_leak_verdict verdict;
    uint32_t node, path; /* one of its roots, and the path that most of them have */
    uint32_t function;   /* one of its own that is of no package, or 0 */
    int64_t count;       /* of its roots; 0 if it is one object that grows */
    int64_t size;
    TT_VECTOR(struct tt_leaked_class) classes; /* largest first */
};

struct tt_class_verdict {
    enum tt_leak_verdict verdict;
    const struct tt_leak *leak; /* the one with the most of it, or NULL */
    int64_t count;              /* in that leak */
    bool is_held;               /* by the roots of that leak, which are of another class */
};

struct tt_leaks {
    TT_VECTOR(struct tt_leak) list; /* by verdict, and then largest first */
    struct tt_class_verdict *of_row;
};

typedef TT_VECTOR(struct tt_pattern *) tt_patterns;

/* A leak is ignored if a pattern matches the name of its root. False when memory runs out. Release
 * `leaks` even then. */
bool tt_find_leaks(const struct tt_heap_series *series, struct tt_retainers *retainers,
                   const struct tt_id_map *scripts, const tt_patterns *ignored,
                   struct tt_leaks *leaks);
void tt_leaks_release(struct tt_leaks *leaks);

static inline enum tt_leak_verdict tt_leaks_verdict(const struct tt_leaks *leaks)
{
    return leaks->list.count ? leaks->list.items[0].verdict : TT_NO_LEAK;
}

#endif
