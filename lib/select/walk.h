/* The one place where filters are applied. Every analysis and export gets its events from here, so
 * that a filter means the same in all of them. */
#ifndef TT_SELECT_WALK_H
#define TT_SELECT_WALK_H

#include "select/selection.h"

/* The state of the empty stack on a track, or with 0 on none. */
static inline struct tt_stack_state tt_empty_stack(const struct tt_selection *selection,
                                                   uint32_t track)
{
    bool is_workers = selection->trace->tracks.items[track].worker && !selection->filters->route;
    return (struct tt_stack_state){.out_of_scope = selection->scope.drops_unowned && !is_workers};
}

/* The part of tt_stack_push() that depends on the event. */
struct tt_stack_state tt_stack_check_event(const struct tt_selection *selection,
                                           struct tt_stack_state outer, struct tt_stack_state state,
                                           const struct tt_event *event);

/* The state of a stack once `frame` is on top of it. `event` is NULL for a sampled function. */
TT_INLINE struct tt_stack_state tt_stack_push(const struct tt_selection *selection,
                                              struct tt_stack_state outer, uint32_t frame,
                                              const struct tt_event *event)
{
    struct tt_stack_state state = selection->frames[frame];
    int replaced =
        TT_STATE_BITS(.shown = true) | (state.visible ? TT_STATE_BITS(.is_self = true) : 0);
    state.bits |= (uint8_t)(outer.bits & ~replaced);
    return selection->looks_at_events ? tt_stack_check_event(selection, outer, state, event)
                                      : state;
}

/* Whether the time spent in a stack counts at all. */
static inline bool tt_stack_counts(struct tt_stack_state state)
{
    return state.focused && !state.ignored && !state.out_of_scope;
}

/* The state of each of the trace's stacks, by id. The caller frees it. NULL without memory. */
struct tt_stack_state *tt_stack_states(const struct tt_selection *selection);

/* Whether an event that is nested in nothing passes the filters on frames and arguments. */
bool tt_selection_shows(const struct tt_selection *selection, uint32_t track,
                        const struct tt_event *event);

/* Whether a request, taken as one slice, passes the filters and touches the window. */
bool tt_selection_has_request(const struct tt_selection *selection,
                              const struct tt_request *request);

/* Under --by route, the route that an event works for. With no owner, that is `outer`. */
static inline uint32_t tt_route_of_event(const struct tt_selection *selection,
                                         const struct tt_event *event, uint32_t outer)
{
    uint32_t request = selection->scope.routes ? tt_owner_of(selection->trace, event).request : 0;
    return request ? selection->scope.routes[request] : outer;
}

/* A slice or a sampled function that the filters show. Its times lie within the window. */
struct tt_call {
    const struct tt_event *slice; /* NULL for a sampled function */
    uint32_t frame;
    uint32_t route;              /* a string, under --by route */
    uint32_t depth;              /* among the calls that are shown */
    uint32_t id, parent;         /* what `begin` set for it, and for its caller */
    struct tt_interval interval; /* of this piece, if the walk cuts calls */
    bool is_resumed;             /* an earlier piece of it has ended already */

    /* Known when it ends. */
    int64_t self;
    int64_t hidden;   /* the part of that which is the time of hidden callees */
    int64_t unchosen; /* the time of the callees that were not chosen, which is in its total */
    int64_t count;    /* 1 for a slice that touches the window, or the samples with this leaf */
};

/* Any of these may be NULL. Each that returns a bool returns false when memory runs out. */
struct tt_call_visitor {
    bool (*begin)(void *context, struct tt_call *call); /* may set its `id` */
    bool (*end)(void *context, const struct tt_call *call);
    /* Each selected event that touches the window, whole. `caller` is the innermost call around
     * it, or NULL. */
    bool (*event)(void *context, const struct tt_event *event, const struct tt_call *caller);
    /* Each sample that is the self time of a call, if it is taken within the window. */
    bool (*sample)(void *context, const struct tt_sample *sample);
};

/* Set the first five members and zero the rest. One walk can serve many tracks. */
struct tt_walk {
    const struct tt_selection *selection;
    const struct tt_call_visitor *visitor;
    void *context;
    struct tt_timeline_options options;
    /* For a picture or a file that holds time: calls end wherever the window or a filter drops
     * time, and begin again after it. Without this, a call comes once and only its sums are cut. */
    bool cuts;

    uint32_t track;
    int64_t total; /* all the time that counted, whether or not it was chosen */
    int64_t with_cpu_time, without_cpu_time; /* slices, under --metric cpu */

    TT_VECTOR(struct tt_walk_level) levels; /* every open frame */
    TT_VECTOR(struct tt_call) calls;        /* those that are shown */
    size_t begun;                           /* how many of those the visitor knows to be open */
    struct tt_stack_state state;
    uint32_t route;
    int64_t now;
    bool measures_cpu, out_of_memory;
};

/* Visits one track in order of time. False when memory runs out. */
bool tt_walk_track(struct tt_walk *walk, uint32_t track);
void tt_walk_release(struct tt_walk *walk);

/* Returns false when memory runs out. */
typedef bool tt_event_fn(void *context, uint32_t track, const struct tt_event *event);

/* Visits each selected event that touches the window, track by track, and the engine's inner slices
 * too. False when memory runs out. */
bool tt_each_event(const struct tt_selection *selection, tt_event_fn *visit, void *context);

#endif
