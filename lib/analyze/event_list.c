#include "analyze/event_list.h"

#include "base/sort.h"

struct lister {
    const struct tt_selection *selection;
    enum tt_entry_order order;
    bool flows_apart;
    tt_entries *entries;
};

static int64_t key_of(const struct lister *lister, struct tt_interval interval)
{
    const struct tt_window *window = &lister->selection->window;
    return lister->order == TT_ENTRIES_BY_TIME ? tt_window_clip(window, interval).start
                                               : -tt_window_overlap(window, interval);
}

static bool list_event(void *context, uint32_t track, const struct tt_event *event)
{
    struct lister *lister = context;
    const struct tt_trace *trace = lister->selection->trace;
    struct tt_entry entry = {key_of(lister, tt_event_interval(event)), track,
                             (uint32_t)(event - trace->tracks.items[track].events.items), 0, false};
    bool ok = (lister->flows_apart && event->type == TT_FLOW) || TT_PUSH(lister->entries, entry);
    entry.flow = lister->flows_apart ? trace->details.items[event->detail].flows : 0;
    for (; ok && entry.flow; entry.flow = trace->flows.items[entry.flow].next) {
        struct tt_interval point = {trace->flows.items[entry.flow].ts,
                                    trace->flows.items[entry.flow].ts};
        entry.key = key_of(lister, point);
        ok = !tt_window_touches(&lister->selection->window, point) ||
             TT_PUSH(lister->entries, entry);
    }
    return ok;
}

static bool list_samples(const struct lister *lister)
{
    const struct tt_selection *selection = lister->selection;
    if (!selection->timeline.samples)
        return true;
    struct tt_stack_state *states = tt_stack_states(selection);
    bool ok = states != NULL;
    for (uint32_t track = 1; ok && track < selection->trace->tracks.count; track++) {
        const tt_samples *samples =
            selection->tracks[track] ? tt_track_samples(selection->trace, track) : NULL;
        for (uint32_t i = 0; ok && samples && i < samples->count; i++) {
            const struct tt_sample *sample = &samples->items[i];
            struct tt_interval interval = tt_sample_interval(sample);
            if (states[sample->stack].is_self && tt_stack_counts(states[sample->stack]) &&
                tt_window_touches(&selection->window, interval))
                ok = TT_PUSH(lister->entries,
                             (struct tt_entry){key_of(lister, interval), track, i, 0, true});
        }
    }
    free(states);
    return ok;
}

bool tt_list_entries(const struct tt_selection *selection, enum tt_entry_order order,
                     bool flows_apart, tt_entries *entries)
{
    struct lister lister = {selection, order, flows_apart, entries};
    bool ok = tt_each_event(selection, list_event, &lister) && list_samples(&lister) &&
              tt_sort_by_key(entries->items, entries->count, sizeof *entries->items);
    if (ok && !entries->count)
        tt_selection_explain_nothing(selection);
    return tt_selection_succeeded(selection, ok);
}
