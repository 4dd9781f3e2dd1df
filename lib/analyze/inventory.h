/* What a selection holds, counted by thread and by category. */
#ifndef TT_ANALYZE_INVENTORY_H
#define TT_ANALYZE_INVENTORY_H

#include "select/selection.h"

struct tt_thread_count {
    uint32_t thread;
    int64_t events, samples; /* on its own track */
    int64_t busy_ns;      /* under its outermost slices or, if it has none, in samples not idle */
    int64_t unsampled_ns; /* or TT_NONE */
};

struct tt_category_count {
    uint32_t name;
    int64_t events;
};

struct tt_inventory {
    int64_t events[TT_FLOW + 1]; /* by type */
    int64_t samples, async_tracks;
    TT_VECTOR(struct tt_thread_count) threads;      /* those with anything, busiest first */
    TT_VECTOR(struct tt_category_count) categories; /* commonest first; an event may have several */
};

/* Release `inventory` even if this fails. */
bool tt_inventory_count(const struct tt_selection *selection, struct tt_inventory *inventory);
void tt_inventory_release(struct tt_inventory *inventory);

/* The time in the window that the gaps in a thread's workerd profile take. TT_NONE without gaps. */
int64_t tt_unsampled_time(const struct tt_selection *selection, uint32_t id);

#endif
