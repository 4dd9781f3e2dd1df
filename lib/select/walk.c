#include "select/walk.h"

struct tt_walk_level {
    struct tt_stack_state outer;
    uint32_t outer_route;
    int64_t cpu, callees_cpu; /* under --metric cpu */
};

struct tt_stack_state tt_stack_check_event(const struct tt_selection *selection,
                                           struct tt_stack_state outer, struct tt_stack_state state,
                                           const struct tt_event *event)
{
    const struct tt_scope *scope = &selection->scope;
    if (event && event->detail < scope->marks.count && scope->marks.items[event->detail])
        state.out_of_scope = scope->marks.items[event->detail] == TT_OUT_OF_SCOPE;
    if (event && event->unfinished && selection->filters->finished_only) { /* as --hide does */
        state.shown = false;
        state.visible = outer.visible;
        state.is_self = outer.is_self;
    }
    if (state.shown && !tt_selection_admits(selection, event))
        state.shown = state.is_self = false;
    return state;
}

struct tt_stack_state *tt_stack_states(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    struct tt_stack_state *states = tt_allocate(trace->stacks.count, sizeof *states);
    if (states)
        states[0] = tt_empty_stack(selection, 0);
    for (size_t id = 1; states && id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        states[id] = tt_stack_push(selection, states[stack.parent], stack.frame, NULL);
    }
    return states;
}

bool tt_selection_shows(const struct tt_selection *selection, uint32_t track,
                        const struct tt_event *event)
{
    struct tt_stack_state state =
        tt_stack_push(selection, tt_empty_stack(selection, track), event->frame, event);
    return state.shown && tt_stack_counts(state);
}

bool tt_selection_has_request(const struct tt_selection *selection,
                              const struct tt_request *request)
{
    struct tt_event whole = *request->event;
    whole.type = TT_SLICE;
    whole.dur = tt_request_length(request);
    return selection->timeline.events && selection->tracks[request->track] &&
           tt_window_touches(&selection->window, tt_request_interval(request)) &&
           tt_selection_shows(selection, request->track, &whole);
}

TT_INLINE void begin_next_call(struct tt_walk *walk)
{
    struct tt_call *call = &walk->calls.items[walk->begun++];
    call->parent = call->depth ? call[-1].id : 0;
    if (walk->visitor->begin && !walk->visitor->begin(walk->context, call))
        walk->out_of_memory = true;
}

static void begin_calls(struct tt_walk *walk, int64_t ts)
{
    while (walk->begun < walk->calls.count) {
        walk->calls.items[walk->begun].interval = (struct tt_interval){ts, ts};
        begin_next_call(walk);
    }
}

TT_INLINE struct tt_call *end_last_call(struct tt_walk *walk, int64_t ts)
{
    struct tt_call *call = &walk->calls.items[--walk->begun];
    call->interval.end = ts;
    if (!walk->out_of_memory && walk->visitor->end && !walk->visitor->end(walk->context, call))
        walk->out_of_memory = true;
    return call;
}

static void interrupt_calls(struct tt_walk *walk, int64_t ts)
{
    while (walk->begun && !walk->out_of_memory) {
        struct tt_call *call = end_last_call(walk, ts);
        call->self = call->hidden = call->unchosen = call->count = 0;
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
        int64_t *sum = state.is_self ? &call->self : &call->unchosen;
        *sum = tt_add(*sum, time);
        if (!state.shown && state.is_self)
            call->hidden = tt_add(call->hidden, time);
    }
}

static void cut_calls(struct tt_walk *walk, struct tt_interval rest)
{
    while (rest.start < rest.end) {
        struct tt_interval part = tt_window_first_part(&walk->selection->window, rest);
        if (!tt_stack_counts(walk->state))
            part.start = part.end = rest.end;
        if (part.start > rest.start)
            interrupt_calls(walk, rest.start);
        if (part.start < part.end)
            begin_calls(walk, part.start);
        add_time(walk, tt_subtract(part.end, part.start));
        rest.start = part.end;
    }
}

/* `is_plain` is a constant here and below, so that the common case compiles to a loop of its own: a
 * walk with no window, no cuts, no CPU time and no routes, whose visitor wants only calls. */
TT_INLINE void advance(struct tt_walk *walk, int64_t ts, bool is_plain)
{
    struct tt_interval passed = {walk->now, ts};
    if (ts <= walk->now)
        return;
    walk->now = ts;
    if (!walk->state.visible)
        return;
    if (is_plain)
        add_time(walk, tt_subtract(passed.end, passed.start));
    else if (walk->cuts)
        cut_calls(walk, passed);
    else if (!walk->measures_cpu)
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

TT_INLINE void enter(struct tt_walk *walk, uint32_t frame, int64_t ts, const struct tt_event *slice,
                     bool is_plain)
{
    advance(walk, ts, is_plain);
    if (walk->out_of_memory || !TT_RESERVE(&walk->levels, walk->levels.count + 1) ||
        !TT_RESERVE(&walk->calls, walk->calls.count + 1)) {
        walk->out_of_memory = true;
        return;
    }
    /* Member by member, since copying a struct that was just filled stalls the processor. */
    struct tt_walk_level *level = &walk->levels.items[walk->levels.count++];
    level->outer = walk->state;
    level->outer_route = walk->route;
    if (!is_plain) {
        level->cpu = walk->measures_cpu && slice ? cpu_time_of(walk, slice) : 0;
        level->callees_cpu = 0;
        walk->route = slice ? tt_route_of_event(walk->selection, slice, walk->route) : walk->route;
    }
    struct tt_stack_state state = walk->state =
        tt_stack_push(walk->selection, walk->state, frame, slice);
    if (!state.shown)
        return;
    bool counts = slice && (is_plain ? tt_stack_counts(state)
                                     : is_selected(walk, state, tt_event_interval(slice)));
    if (!is_plain && counts && walk->visitor->event)
        visit_event(walk, slice);
    uint32_t depth = (uint32_t)walk->calls.count++;
    struct tt_call *call = &walk->calls.items[depth];
    call->slice = slice;
    call->frame = frame;
    call->route = walk->route;
    call->depth = depth;
    call->id = call->parent = 0;
    call->interval = (struct tt_interval){walk->now, walk->now};
    call->is_resumed = false;
    call->self = call->hidden = call->unchosen = 0;
    call->count = counts;
    if (is_plain || !walk->cuts)
        begin_next_call(walk);
}

TT_INLINE void leave(struct tt_walk *walk, int64_t ts, bool is_plain)
{
    if (walk->out_of_memory)
        return;
    advance(walk, ts, is_plain);
    struct tt_walk_level *level = &walk->levels.items[--walk->levels.count];
    if (!is_plain && walk->measures_cpu)
        add_cpu_time(walk, level);
    if (walk->state.shown) {
        struct tt_interval interval = TT_LAST(&walk->calls).interval;
        if (!is_plain && interval.start == walk->now && is_selected(walk, walk->state, interval))
            begin_calls(walk, walk->now); /* it took no time, so it may not have begun yet */
        if (is_plain || walk->begun == walk->calls.count)
            end_last_call(walk, walk->now);
        walk->calls.count--;
    }
    walk->state = level->outer;
    walk->route = level->outer_route;
}

static void enter_any(void *walk, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    enter(walk, frame, ts, slice, false);
}

static void enter_plain(void *walk, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    enter(walk, frame, ts, slice, true);
}

static void leave_any(void *walk, int64_t ts)
{
    leave(walk, ts, false);
}

static void leave_plain(void *walk, int64_t ts)
{
    leave(walk, ts, true);
}

static void visit_point(void *context, const struct tt_event *event)
{
    struct tt_walk *walk = context;
    struct tt_stack_state state = tt_stack_push(walk->selection, walk->state, event->frame, event);
    if (walk->out_of_memory || !is_selected(walk, state, tt_event_interval(event)))
        return;
    advance(walk, event->ts, false);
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
    if (call->slice || !tt_window_holds(&walk->selection->window, sample->ts))
        return;
    call->count += sample->count;
    walk->out_of_memory = walk->visitor->sample && !walk->visitor->sample(walk->context, sample);
}

bool tt_walk_track(struct tt_walk *walk, uint32_t track)
{
    const struct tt_trace *trace = walk->selection->trace;
    struct tt_timeline_options options = walk->options;
    options.fold &= trace->tracks.items[track].type == TT_TRACK_THREAD;
    walk->measures_cpu = !walk->cuts && walk->selection->filters->metric == TT_METRIC_CPU;
    walk->track = track;
    walk->state = tt_empty_stack(walk->selection, track);
    walk->now = TT_NONE;
    struct tt_timeline_visitor visitor = {enter_plain, leave_plain, NULL, count_sample};
    if (walk->cuts || walk->measures_cpu || walk->visitor->event ||
        walk->selection->window.is_set || walk->selection->scope.routes)
        visitor = (struct tt_timeline_visitor){
            enter_any, leave_any, walk->visitor->event ? visit_point : NULL, count_sample};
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
    bool needs_stacks =
        selection->filters->focus || selection->filters->ignore || selection->scope.marks.count;
    bool ok = true;
    for (uint32_t id = 1; ok && selection->timeline.events && id < trace->tracks.count; id++) {
        const tt_events *all = &trace->tracks.items[id].events;
        size_t count = selection->tracks[id] ? all->count : 0;
        if (needs_stacks && count)
            ok = tt_walk_track(&events.walk, id);
        for (size_t i = 0; ok && !needs_stacks && i < count; i++)
            if (tt_selection_shows(selection, id, &all->items[i]) &&
                tt_window_touches(&selection->window, tt_event_interval(&all->items[i])))
                ok = visit(context, id, &all->items[i]);
    }
    tt_walk_release(&events.walk);
    return ok;
}
