/* The events and samples of a selection in one sorted list, for a dump. */
#ifndef TT_ANALYZE_EVENT_LIST_H
#define TT_ANALYZE_EVENT_LIST_H

#include "select/walk.h"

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
