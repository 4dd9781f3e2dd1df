#include "analyze/event_list.h"

#include "base/sort.h"
#include "runtime/classify.h"

struct lister {
    const struct tt_selection *selection;
    enum tt_entry_order order;
    bool flows_apart;
    tt_entries *entries;
    const char **run_names; /* by frame, or NULL if no run is to be folded */
    uint32_t track;         /* whose samples are being listed */
};

static int64_t key_of(const struct lister *lister, struct tt_interval interval)
{
    const struct tt_window *window = &lister->selection->window;
    return lister->order == TT_ENTRIES_BY_TIME ? tt_window_clip(window, interval).start
                                               : -tt_window_overlap(window, interval);
}

/* What a run is called that the slice may be part of, or NULL. One with anything more to show than
 * its time needs its own line. */
static const char *run_name(const struct lister *lister, const tt_events *events, uint32_t index)
{
    const struct tt_event *event = &events->items[index];
    if (!lister->run_names[event->frame])
        return NULL;
    const struct tt_detail *detail = &lister->selection->trace->details.items[event->detail];
    bool has_children = index + 1 < events->count && event[1].depth > event->depth;
    bool is_plain = event->type == TT_SLICE && !event->unfinished && !detail->args &&
                    !detail->flows && !has_children;
    return is_plain ? lister->run_names[event->frame] : NULL;
}

/* Adds an event to the last entry, if that is of the slices directly before it and like it. */
static bool extend_run(const struct lister *lister, uint32_t track, uint32_t index)
{
    const tt_events *events = &lister->selection->trace->tracks.items[track].events;
    const char *name = run_name(lister, events, index);
    if (!name || !lister->entries->count)
        return false;
    struct tt_entry *last = &TT_LAST(lister->entries);
    uint32_t length = last->is_run ? last->run_length : 1;
    if (last->track != track || last->index + length != index ||
        events->items[last->index].depth != events->items[index].depth ||
        run_name(lister, events, last->index) != name)
        return false;
    last->is_run = true;
    last->run_length = length + 1;
    return true;
}

static bool list_event(void *context, uint32_t track, const struct tt_event *event)
{
    struct lister *lister = context;
    const struct tt_trace *trace = lister->selection->trace;
    uint32_t index = (uint32_t)(event - trace->tracks.items[track].events.items);
    if (lister->run_names && extend_run(lister, track, index))
        return true;
    struct tt_entry entry = {key_of(lister, tt_event_interval(event)), track, index};
    bool ok =
        (lister->flows_apart && event->type == TT_FLOW) || TT_PUSH_AMPLY(lister->entries, entry);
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

static bool list_sample(void *context, const struct tt_sample *sample)
{
    const struct lister *lister = context;
    struct tt_interval interval = tt_sample_interval(sample);
    const tt_samples *all = tt_track_samples(lister->selection->trace, lister->track);
    return !tt_window_touches(&lister->selection->window, interval) ||
           TT_PUSH(lister->entries,
                   (struct tt_entry){key_of(lister, interval), lister->track,
                                     (uint32_t)(sample - all->items), .is_sample = true});
}

/* A sample belongs to whoever owns the slices around it, which only the walk knows. */
static bool list_samples(struct lister *lister)
{
    static const struct tt_call_visitor visitor = {.sample = list_sample};
    const struct tt_selection *selection = lister->selection;
    if (!selection->timeline.samples)
        return true;
    struct tt_walk walk = {selection, &visitor, lister, {.events = true, .samples = true}};
    struct tt_stack_state *states = tt_stack_states(selection);
    bool ok = states != NULL;
    for (uint32_t track = 1; ok && track < selection->trace->tracks.count; track++) {
        const tt_samples *samples =
            selection->tracks[track] ? tt_track_samples(selection->trace, track) : NULL;
        lister->track = track;
        if (samples && selection->scope.marks.count) {
            ok = tt_walk_track(&walk, track);
            continue;
        }
        for (size_t i = 0; ok && samples && i < samples->count; i++) {
            struct tt_stack_state state = states[samples->items[i].stack];
            ok = !state.is_self || !tt_stack_counts(state) ||
                 list_sample(lister, &samples->items[i]);
        }
    }
    tt_walk_release(&walk);
    free(states);
    return ok;
}

static bool find_run_names(struct lister *lister)
{
    const struct tt_trace *trace = lister->selection->trace;
    for (uint32_t id = 1; id < trace->frames.count; id++) {
        const char *glob = tt_repeated_event_glob(trace, id);
        if (!glob)
            continue;
        if (!lister->run_names)
            lister->run_names = tt_allocate(trace->frames.count, sizeof *lister->run_names);
        if (!lister->run_names)
            return false;
        lister->run_names[id] = glob;
    }
    return true;
}

bool tt_list_entries(const struct tt_selection *selection, struct tt_entry_options options,
                     tt_entries *entries)
{
    struct lister lister = {selection, options.order, options.flows_apart, entries};
    bool ok = (!options.fold_runs || find_run_names(&lister)) &&
              tt_each_event(selection, list_event, &lister) && list_samples(&lister) &&
              tt_sort_by_key(entries->items, entries->count, sizeof *entries->items);
    free((void *)lister.run_names);
    if (ok && !entries->count)
        tt_selection_explain_nothing(selection);
    return tt_selection_succeeded(selection, ok);
}
