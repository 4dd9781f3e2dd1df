/* A turn of a busy server is far shorter than the time between samples. Each sample stands for that
 * whole time, so the turn in which it was taken is stretched to cover it. */
#include "runtime/classify.h"
#include "runtime/node.h"

struct parts {
    tt_events turns, pauses;
    /* The samples at which a turn may start or end. One in the collector or without a stack says
     * nothing of what ran, so it stays with the sample before it. */
    tt_integers edges;
};

/* False if the thread has other events too, or when memory runs out. */
static bool separate(struct tt_trace *trace, const tt_events *events, struct parts *parts)
{
    uint32_t category = tt_pool_find(&trace->strings, tt_str_of(TT_NODE_TURNS));
    for (size_t i = 0; i < events->count; i++) {
        const struct tt_event *event = &events->items[i];
        bool is_turn = category && trace->frames.items[event->frame].category == category;
        tt_events *list = is_turn ? &parts->turns : &parts->pauses;
        if (event->type != TT_SLICE || !(is_turn || tt_is_gc_pause(trace, event->frame)) ||
            (list->count && event->ts < tt_event_end(&TT_LAST(list))) ||
            !tt_trace_allocated(trace, TT_PUSH(list, *event)))
            return false;
    }
    return true;
}

static bool find_edges(const struct tt_trace *trace, const struct tt_thread *thread,
                       struct parts *parts)
{
    const tt_samples *samples = &thread->samples, *stackless = &thread->stackless_samples;
    const tt_events *pauses = &parts->pauses;
    int64_t end = tt_sample_interval(&TT_LAST(samples)).end;
    for (size_t i = 0, next = 0, other = 0; i < samples->count; i++) {
        const struct tt_sample *sample = &samples->items[i];
        while (other < stackless->count && stackless->items[other].ts < sample->ts)
            other++;
        if (other < stackless->count && stackless->items[other].ts == sample->ts)
            continue;
        while (next < pauses->count && tt_event_end(&pauses->items[next]) <= sample->ts)
            next++;
        bool is_in_pause = next < pauses->count && pauses->items[next].ts <= sample->ts;
        if (!is_in_pause && !tt_is_gc_pause(trace, trace->stacks.items[sample->stack].frame) &&
            !TT_PUSH(&parts->edges, sample->ts))
            return false;
    }
    return TT_PUSH(&parts->edges,
                   pauses->count ? TT_MAX(end, tt_event_end(&TT_LAST(pauses))) : end);
}

/* Those that hold no edge are dropped. */
static void stretch_turns(struct parts *parts)
{
    const int64_t *edge = parts->edges.items, *last = &TT_LAST(&parts->edges);
    size_t kept = 0;
    for (size_t i = 0; i < parts->turns.count; i++) {
        struct tt_event turn = parts->turns.items[i];
        while (edge < last && *edge < turn.ts)
            edge++;
        int64_t start = *edge;
        while (edge < last && *edge < tt_event_end(&turn))
            edge++;
        turn.ts = start;
        turn.dur = tt_subtract(*edge, start);
        if (turn.dur)
            parts->turns.items[kept++] = turn;
    }
    parts->turns.count = kept;
}

/* No edge lies in a pause, so each pause is wholly inside a turn or outside all. */
static void nest(const struct parts *parts, tt_events *events)
{
    int64_t turn_end = TT_NONE;
    events->count = parts->turns.count + parts->pauses.count;
    for (size_t i = 0, turn = 0, pause = 0; i < events->count; i++) {
        struct tt_event *event = &events->items[i];
        bool is_turn = turn < parts->turns.count &&
                       (pause == parts->pauses.count ||
                        parts->turns.items[turn].ts <= parts->pauses.items[pause].ts);
        *event = is_turn ? parts->turns.items[turn++] : parts->pauses.items[pause++];
        event->depth = !is_turn && event->ts < turn_end;
        turn_end = is_turn ? tt_event_end(event) : turn_end;
    }
}

static void fit_thread(struct tt_trace *trace, struct tt_thread *thread)
{
    tt_events *events = &trace->tracks.items[thread->track].events;
    struct parts parts = {0};
    thread->sampled_in_trace = events->count;
    thread->has_bounded_samples = events->count && separate(trace, events, &parts);
    if (thread->has_bounded_samples && parts.turns.count &&
        tt_trace_allocated(trace, find_edges(trace, thread, &parts))) {
        stretch_turns(&parts);
        nest(&parts, events);
    }
    free(parts.turns.items);
    free(parts.pauses.items);
    free(parts.edges.items);
}

void tt_node_fit_turns(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count; id++) {
        struct tt_thread *thread = &trace->threads.items[id];
        if (thread->has_given_name && thread->sampled_in_trace && thread->samples.count)
            fit_thread(trace, thread);
    }
}
