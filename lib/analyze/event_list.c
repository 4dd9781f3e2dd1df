#include "analyze/event_list.h"

#include "base/sort.h"

struct picker {
    const struct tt_selection *selection;
    tt_event_fn *visit;
    void *context;
    uint32_t track;
    TT_VECTOR(uint8_t) stack_marks; /* of each open frame and those above it */
    bool ok;
};

static int marks_under_stack(const struct picker *picker, uint32_t frame)
{
    int above = picker->stack_marks.count ? TT_LAST(&picker->stack_marks) : 0;
    return picker->selection->marks[frame] | (above & TT_STACK_MARKS);
}

static bool marks_select(int marks)
{
    return tt_marks_keep_stack(marks) && (marks & (TT_CHOSEN | TT_HIDDEN)) == TT_CHOSEN;
}

static void pick(void *context, const struct tt_event *event)
{
    struct picker *picker = context;
    const struct tt_selection *selection = picker->selection;
    if (picker->ok && marks_select(marks_under_stack(picker, event->frame)) &&
        tt_window_touches(&selection->window,
                          (struct tt_interval){event->ts, tt_event_end(event)}) &&
        tt_selection_admits(selection, event))
        picker->ok = picker->visit(picker->context, picker->track, event);
}

static void enter(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    struct picker *picker = context;
    (void)ts;
    if (slice)
        pick(picker, slice);
    uint8_t marks = (uint8_t)marks_under_stack(picker, frame);
    picker->ok = picker->ok && TT_PUSH(&picker->stack_marks, marks);
}

static void leave(void *context, int64_t ts)
{
    struct picker *picker = context;
    (void)ts;
    picker->stack_marks.count -= picker->ok;
}

bool tt_each_event(const struct tt_selection *selection, tt_event_fn *visit, void *context)
{
    static const struct tt_visitor visitor = {enter, leave, pick, NULL};
    const struct tt_trace *trace = selection->trace;
    const struct tt_filters *filters = selection->filters;
    struct picker picker = {selection, visit, context, .ok = true};
    /* Only --focus and --ignore ask what an event is nested in, sampled functions included. */
    bool needs_stacks = filters->focus || filters->ignore;
    struct tt_timeline_options options = {.events = true, .samples = selection->timeline.samples};
    for (uint32_t id = 1; picker.ok && selection->timeline.events && id < trace->tracks.count;
         id++) {
        const tt_events *events = &trace->tracks.items[id].events;
        picker.track = id;
        if (!selection->tracks[id] || !events->count)
            continue;
        if (needs_stacks)
            picker.ok = tt_timeline_walk(trace, id, options, &visitor, &picker) && picker.ok;
        else
            for (size_t i = 0; i < events->count; i++)
                pick(&picker, &events->items[i]);
    }
    free(picker.stack_marks.items);
    return picker.ok;
}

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
    struct tt_entry entry = {key_of(lister, (struct tt_interval){event->ts, tt_event_end(event)}),
                             track, (uint32_t)(event - trace->tracks.items[track].events.items), 0,
                             false};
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

/* A stack is chosen by its innermost frame that is not hidden. The caller frees the marks. */
static uint8_t *mark_stacks(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    uint8_t *marks = tt_allocate(trace->stacks.count, sizeof *marks);
    for (size_t id = 1; marks && id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        int own = selection->marks[stack.frame], above = marks[stack.parent];
        marks[id] = (uint8_t)(((own | above) & TT_STACK_MARKS) |
                              ((own & TT_HIDDEN ? above : own) & TT_CHOSEN));
    }
    return marks;
}

static bool list_samples(const struct lister *lister)
{
    const struct tt_selection *selection = lister->selection;
    if (!selection->timeline.samples || !tt_selection_admits(selection, NULL))
        return true;
    uint8_t *marks = mark_stacks(selection);
    bool ok = marks != NULL;
    for (uint32_t track = 1; ok && track < selection->trace->tracks.count; track++) {
        const tt_samples *samples =
            selection->tracks[track] ? tt_track_samples(selection->trace, track) : NULL;
        for (uint32_t i = 0; ok && samples && i < samples->count; i++) {
            const struct tt_sample *sample = &samples->items[i];
            struct tt_interval interval = {sample->ts, tt_add(sample->ts, sample->dur)};
            if (marks_select(marks[sample->stack]) &&
                tt_window_touches(&selection->window, interval))
                ok = TT_PUSH(lister->entries,
                             (struct tt_entry){key_of(lister, interval), track, i, 0, true});
        }
    }
    free(marks);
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
