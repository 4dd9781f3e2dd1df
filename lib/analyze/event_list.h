/* The events and samples of a selection in one sorted list, for a dump. */
#ifndef TT_ANALYZE_EVENT_LIST_H
#define TT_ANALYZE_EVENT_LIST_H

#include "select/walk.h"

struct tt_entry {
    int64_t key; /* that the list is sorted by */
    uint32_t track;
    uint32_t index; /* among the track's events, or its thread's samples */
    union {
        uint32_t flow;       /* if the entry is one of that event's flows */
        uint32_t run_length; /* if `is_run` */
    };
    bool is_sample;
    bool is_run; /* it stands for that event and those that follow it on the track */
};

typedef TT_VECTOR(struct tt_entry) tt_entries;

enum tt_entry_order { TT_ENTRIES_BY_TIME, TT_ENTRIES_BY_DURATION };

struct tt_entry_options {
    enum tt_entry_order order;
    bool flows_apart; /* each flow has an entry of its own */
    bool fold_runs;   /* a run of slices that a runtime repeats endlessly has one entry */
};

/* Lists the selected events and samples, earliest or longest first. */
bool tt_list_entries(const struct tt_selection *selection, struct tt_entry_options options,
                     tt_entries *entries);

#endif
