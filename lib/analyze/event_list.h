/* The events of a selection one by one, for commands that list or measure them singly. These see
 * every track, and the engine's inner slices too. */
#ifndef TT_ANALYZE_EVENT_LIST_H
#define TT_ANALYZE_EVENT_LIST_H

#include "select/selection.h"

/* Returns false when memory runs out. */
typedef bool tt_event_fn(void *context, uint32_t track, const struct tt_event *event);

/* Visits each selected event that touches the window, track by track. False without memory. */
bool tt_each_event(const struct tt_selection *selection, tt_event_fn *visit, void *context);

struct tt_entry {
    int64_t key; /* that the list is sorted by */
    uint32_t track;
    uint32_t index; /* among the track's events, or its thread's samples */
    uint32_t flow;  /* if the entry is one of that event's flows */
    bool is_sample;
};

typedef TT_VECTOR(struct tt_entry) tt_entries;

enum tt_entry_order { TT_ENTRIES_BY_TIME, TT_ENTRIES_BY_DURATION };

/* Lists the selected events and samples, earliest or longest first. With `flows_apart`, each flow
 * has an entry of its own. */
bool tt_list_entries(const struct tt_selection *selection, enum tt_entry_order order,
                     bool flows_apart, tt_entries *entries);

#endif
