#include "select/walk.h"

struct tt_walk_level {
    struct tt_stack_state outer;
    int64_t cpu, callees_cpu; /* under --metric cpu */
};

struct tt_stack_state *tt_stack_states(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    struct tt_stack_state *states = tt_allocate(trace->stacks.count, sizeof *states);
    for (size_t id = 1; states && id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        states[id] = tt_stack_push(selection, states[stack.parent], stack.frame, NULL);
    }
    return states;
}

bool tt_selection_shows(const struct tt_selection *selection, const struct tt_event *event)
{
    struct tt_stack_state state =
        tt_stack_push(selection, (struct tt_stack_state){0}, event->frame, event);
    return state.shown && tt_stack_counts(state);
}

TT_INLINE void begin_calls(struct tt_walk *walk, int64_t ts)
{
    for (; walk->begun < walk->calls.count; walk->begun++) {
        struct tt_call *call = &walk->calls.items[walk->begun];
        call->interval = (struct tt_interval){ts, ts};
        call->parent = call->depth ? call[-1].id : 0;
        walk->out_of_memory |= walk->visitor->begin && !walk->visitor->begin(walk->context, call);
    }
}

TT_INLINE void end_calls(struct tt_walk *walk, size_t keep, int64_t ts)
{
    while (walk->begun > keep) {
        struct tt_call *call = &walk->calls.items[--walk->begun];
        call->interval.end = ts;
        walk->out_of_memory =
            walk->out_of_memory || (walk->visitor->end && !walk->visitor->end(walk->context, call));
        call->self = call->exclusive = call->count = 0;
        call->is_resumed = true;
    }
}

TT_INLINE void add_time(struct tt_walk *walk, int64_t time)
{
    struct tt_stack_state state = walk->state;
    if (!state.visible || !tt_stack_counts(state))
        return;
    walk->total = tt_add(walk->total, time);
    if (walk->calls.count) {
        struct tt_call *call = &TT_LAST(&walk->calls);
        call->exclusive = tt_add(call->exclusive, time);
        call->self = tt_add(call->self, state.is_self ? time : 0);
    }
}

static void cut_calls(struct tt_walk *walk, struct tt_interval rest)
{
    while (rest.start < rest.end) {
        struct tt_interval part = tt_window_first_part(&walk->selection->window, rest);
        if (!tt_stack_counts(walk->state))
            part.start = part.end = rest.end;
        if (part.start > rest.start)
            end_calls(walk, 0, rest.start);
        if (part.start < part.end)
            begin_calls(walk, part.start);
        add_time(walk, tt_subtract(part.end, part.start));
        rest.start = part.end;
    }
}

TT_INLINE void advance(struct tt_walk *walk, int64_t ts)
{
    struct tt_interval passed = {walk->now, ts};
    if (ts <= walk->now)
        return;
    walk->now = ts;
    if (!walk->state.visible || walk->measures_cpu)
        return;
    if (walk->cuts)
        cut_calls(walk, passed);
    else
        add_time(walk, tt_window_overlap(&walk->selection->window, passed));
}

/* A slice that the window cuts keeps that part of its CPU time. */
static int64_t cpu_time_of(struct tt_walk *walk, const struct tt_event *slice)
{
    const struct tt_window *window = &walk->selection->window;
    struct tt_interval interval = tt_event_interval(slice);
    int64_t cpu = walk->selection->trace->details.items[slice->detail].cpu_dur;
    walk->with_cpu_time += cpu != TT_NONE;
    walk->without_cpu_time += cpu == TT_NONE && slice->dur > 0;
    if (cpu == TT_NONE || !tt_window_touches(window, interval))
        return 0;
    return tt_portion(cpu, tt_window_overlap(window, interval), slice->dur);
}

static void add_cpu_time(struct tt_walk *walk, struct tt_walk_level *level)
{
    int64_t total = TT_MAX(level->cpu, level->callees_cpu); /* the clock is coarse */
    add_time(walk, total - level->callees_cpu);
    if (level > walk->levels.items)
        level[-1].callees_cpu = tt_add(level[-1].callees_cpu, total);
}

TT_INLINE bool is_selected(const struct tt_walk *walk, struct tt_stack_state state,
                           struct tt_interval interval)
{
    return state.shown && tt_stack_counts(state) &&
           tt_window_touches(&walk->selection->window, interval);
}

static void visit_event(struct tt_walk *walk, const struct tt_event *event)
{
    const struct tt_call *caller = walk->calls.count ? &TT_LAST(&walk->calls) : NULL;
    walk->out_of_memory |= !walk->visitor->event(walk->context, event, caller);
}

static void enter(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    struct tt_walk *walk = context;
    advance(walk, ts);
    struct tt_stack_state state = tt_stack_push(walk->selection, walk->state, frame, slice);
    struct tt_walk_level level = {walk->state,
                                  walk->measures_cpu && slice ? cpu_time_of(walk, slice) : 0};
    walk->out_of_memory = walk->out_of_memory || !TT_PUSH(&walk->levels, level) ||
                          !TT_RESERVE(&walk->calls, walk->calls.count + 1);
    walk->state = state;
    if (walk->out_of_memory || !state.shown)
        return;
    bool counts = slice && is_selected(walk, state, tt_event_interval(slice));
    if (counts && walk->visitor->event)
        visit_event(walk, slice);
    walk->calls.items[walk->calls.count] =
        (struct tt_call){slice, frame, (uint32_t)walk->calls.count,
                         .interval = {walk->now, walk->now}, .count = counts};
    walk->calls.count++;
    if (!walk->cuts)
        begin_calls(walk, walk->now);
}

static void leave(void *context, int64_t ts)
{
    struct tt_walk *walk = context;
    if (walk->out_of_memory)
        return;
    advance(walk, ts);
    struct tt_walk_level *level = &walk->levels.items[--walk->levels.count];
    if (walk->measures_cpu)
        add_cpu_time(walk, level);
    if (walk->state.shown) {
        struct tt_interval interval = TT_LAST(&walk->calls).interval;
        if (walk->cuts && interval.start == walk->now && is_selected(walk, walk->state, interval))
            begin_calls(walk, walk->now); /* it took no time, so it has not begun yet */
        end_calls(walk, walk->calls.count - 1, walk->now);
        walk->calls.count--;
    }
    walk->state = level->outer;
}

static void visit_point(void *context, const struct tt_event *event)
{
    struct tt_walk *walk = context;
    struct tt_stack_state state = tt_stack_push(walk->selection, walk->state, event->frame, event);
    if (walk->out_of_memory || !is_selected(walk, state, tt_event_interval(event)))
        return;
    advance(walk, event->ts);
    begin_calls(walk, walk->now);
    visit_event(walk, event);
}

/* A hidden function's samples become its caller's, unless that is a slice. */
static void count_sample(void *context, const struct tt_sample *sample)
{
    struct tt_walk *walk = context;
    struct tt_stack_state state = walk->state;
    if (walk->out_of_memory || !state.is_self || !tt_stack_counts(state))
        return;
    struct tt_call *call = &TT_LAST(&walk->calls);
    if (!call->slice && tt_window_holds(&walk->selection->window, sample->ts))
        call->count += sample->count;
}

bool tt_walk_track(struct tt_walk *walk, uint32_t track)
{
    const struct tt_trace *trace = walk->selection->trace;
    struct tt_timeline_visitor visitor = {enter, leave, walk->visitor->event ? visit_point : NULL,
                                          count_sample};
    struct tt_timeline_options options = walk->options;
    options.fold &= trace->tracks.items[track].type == TT_TRACK_THREAD;
    walk->measures_cpu = !walk->cuts && walk->selection->filters->metric == TT_METRIC_CPU;
    walk->track = track;
    walk->now = TT_NONE;
    return tt_timeline_walk(trace, track, options, &visitor, walk) && !walk->out_of_memory;
}

void tt_walk_release(struct tt_walk *walk)
{
    free(walk->levels.items);
    free(walk->calls.items);
}

struct event_walk {
    struct tt_walk walk;
    tt_event_fn *visit;
    void *context;
};

static bool forward_event(void *context, const struct tt_event *event, const struct tt_call *caller)
{
    const struct event_walk *events = context;
    (void)caller;
    return events->visit(events->context, events->walk.track, event);
}

bool tt_each_event(const struct tt_selection *selection, tt_event_fn *visit, void *context)
{
    static const struct tt_call_visitor visitor = {.event = forward_event};
    const struct tt_trace *trace = selection->trace;
    struct tt_timeline_options options = {.events = true, .samples = selection->timeline.samples};
    struct event_walk events = {{selection, &visitor, &events, options}, visit, context};
    /* Only these filters ask what an event is nested in, and the walk costs more than a loop. */
    bool needs_stacks = selection->filters->focus || selection->filters->ignore;
    bool ok = true;
    for (uint32_t id = 1; ok && selection->timeline.events && id < trace->tracks.count; id++) {
        const tt_events *all = &trace->tracks.items[id].events;
        size_t count = selection->tracks[id] ? all->count : 0;
        if (needs_stacks && count)
            ok = tt_walk_track(&events.walk, id);
        for (size_t i = 0; ok && !needs_stacks && i < count; i++)
            if (tt_selection_shows(selection, &all->items[i]) &&
                tt_window_touches(&selection->window, tt_event_interval(&all->items[i])))
                ok = visit(context, id, &all->items[i]);
    }
    tt_walk_release(&events.walk);
    return ok;
}
