#include "runtime/workerd/contexts.h"

#include "base/sort.h"
#include "runtime/workerd/workerd.h"

#define USER_PREFIX "core:user:"

/* A context's track is called "WORKER ctx 7", or "WORKER (OBJECT) ctx 7" in a Durable Object. This
 * is the part before " ctx", or empty for any other track. */
static struct tt_str context_owner(struct tt_str name)
{
    const size_t whole = name.len, word = strlen(" ctx ");
    while (name.len && name.ptr[name.len - 1] >= '0' && name.ptr[name.len - 1] <= '9')
        name.len--;
    bool is_context = name.len < whole && name.len > word &&
                      tt_str_is(tt_str_after(name, name.len - word), " ctx ");
    return (struct tt_str){name.ptr, is_context ? name.len - word : 0};
}

struct tt_str tt_workerd_object_id(struct tt_str context)
{
    struct tt_str owner = context_owner(context);
    if (!owner.len || owner.ptr[owner.len - 1] != ')')
        return tt_str_of("");
    for (size_t start = owner.len - 1; start > 2; start--)
        if (owner.ptr[start - 1] == '(' && owner.ptr[start - 2] == ' ')
            return (struct tt_str){owner.ptr + start, owner.len - 1 - start};
    return tt_str_of("");
}

const char *tt_workerd_short_name(const struct tt_trace *trace, uint32_t worker)
{
    struct tt_str name = tt_trace_text(trace, worker);
    return name.ptr + (tt_str_starts_with(name, USER_PREFIX) ? strlen(USER_PREFIX) : 0);
}

uint32_t tt_workerd_turn_name(struct tt_trace *trace, uint32_t worker)
{
    return tt_trace_intern_format(trace, TT_WORKERD_TURN_PREFIX TT_NAME_PART ")",
                                  worker ? tt_workerd_short_name(trace, worker) : "unknown");
}

bool tt_workerd_has_miniflare(const struct tt_trace *trace)
{
    return trace->owners.count && tt_pool_find(&trace->strings, tt_str_of("core:entry"));
}

bool tt_workerd_is_miniflare(const struct tt_trace *trace, uint32_t worker)
{
    struct tt_str name = tt_trace_text(trace, worker);
    bool is_users = tt_str_starts_with(name, USER_PREFIX) &&
                    !tt_str_matches(name, USER_PREFIX "miniflare-*," USER_PREFIX "__*__");
    return worker && !is_users && tt_workerd_has_miniflare(trace);
}

void tt_workerd_name_workers(struct tt_trace *trace)
{
    struct tt_track *tracks = trace->tracks.items;
    for (size_t id = 1; id < trace->tracks.count; id++) {
        struct tt_str name = tt_trace_text(trace, tracks[id].name), worker = context_owner(name);
        size_t object = worker.len ? tt_workerd_object_id(name).len : 0;
        worker.len -= object ? object + strlen(" ()") : 0;
        if (worker.len)
            tracks[id].worker = tt_trace_intern(trace, worker);
    }
    for (size_t id = 1; id < trace->tracks.count; id++)
        if (!tracks[id].worker)
            tracks[id].worker = tracks[tracks[id].parent].worker;
}

static bool is_called(const struct tt_trace *trace, const struct tt_event *event, const char *name)
{
    return event->type == TT_SLICE &&
           tt_str_is(tt_trace_text(trace, trace->frames.items[event->frame].name), name);
}

struct tt_interval tt_workerd_running_time(const struct tt_trace *trace,
                                           const struct tt_track *context,
                                           const struct tt_event *turn)
{
    struct tt_interval running = tt_event_interval(turn);
    if (turn != &TT_LAST(&context->events) && turn[1].depth > turn->depth &&
        is_called(trace, turn + 1, "lock"))
        running.start = TT_MIN(tt_event_end(turn + 1), running.end);
    return running;
}

static void add_slices(struct tt_trace *trace, const struct tt_track *track, uint32_t name,
                       struct tt_stated_slices *to)
{
    for (size_t i = 0; i < track->events.count; i++) {
        const struct tt_event *event = &track->events.items[i];
        struct tt_stated_slice slice = {
            {event->ts, event->unfinished ? INT64_MAX : tt_event_end(event)}, track->worker};
        if (event->type == TT_SLICE && trace->frames.items[event->frame].name == name)
            tt_trace_allocated(trace, TT_PUSH(&to->list, slice));
    }
}

static void add_turns(struct tt_trace *trace, const struct tt_track *context, uint32_t name,
                      struct tt_stated_slices *to)
{
    for (size_t i = 0; i < context->events.count; i++) {
        struct tt_event *turn = &context->events.items[i];
        if (turn->type != TT_SLICE || trace->frames.items[turn->frame].name != name)
            continue;
        if (!turn->detail)
            turn->detail = TT_TRACE_ADD(trace, details, trace->details.items[0]);
        tt_trace_set_owner(trace, turn->detail, (struct tt_owner){.worker = context->worker});
        struct tt_stated_slice slice = {tt_workerd_running_time(trace, context, turn),
                                        context->worker, turn->detail};
        tt_trace_allocated(trace, TT_PUSH_AMPLY(&to->list, slice));
    }
}

static void sort_slices(struct tt_trace *trace, struct tt_stated_slices *slices)
{
    tt_trace_allocated(
        trace, tt_sort_by_key(slices->list.items, slices->list.count, sizeof *slices->list.items));
}

bool tt_workerd_find_runs(const struct tt_trace *trace, tt_track_ranges *runs)
{
    for (uint32_t id = 1; id < trace->tracks.count; id++) {
        size_t run = trace->tracks.items[id].run;
        if (!TT_EXTEND(runs, run + 1))
            return false;
        struct tt_track_range *range = &runs->items[run];
        *range = (struct tt_track_range){range->first ? range->first : id, id + 1};
    }
    return true;
}

bool tt_workerd_policy_needs_track(struct tt_str name)
{
    return tt_str_matches(name, TT_WORKERD_CONNECTION ",fetch,alarm,turn");
}

void tt_workerd_find_evidence(struct tt_trace *trace, const struct tt_track *thread,
                              struct tt_track_range run, struct tt_workerd_evidence *evidence)
{
    enum { LOOK_AHEAD = 8 };
    uint32_t connection = tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_CONNECTION));
    uint32_t fetch = tt_pool_find(&trace->strings, tt_str_of("fetch"));
    uint32_t alarm = tt_pool_find(&trace->strings, tt_str_of("alarm"));
    uint32_t turn = tt_pool_find(&trace->strings, tt_str_of("turn"));
    for (size_t id = run.first; id < run.end; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        if (id + LOOK_AHEAD < run.end) /* the events of tracks lie all over the heap */
            __builtin_prefetch(track[LOOK_AHEAD].events.items);
        if (track->type != TT_TRACK_ASYNC || !track->events.count || track->run != thread->run ||
            (track->process && track->process != thread->process))
            continue;
        uint32_t name = trace->frames.items[track->events.items->frame].name;
        if (name && name == connection)
            add_slices(trace, track, name, &evidence->connections);
        else if (name && name == turn) /* a gap may have taken the name of its context */
            add_turns(trace, track, name, &evidence->turns);
        else if (name && track->worker && (name == fetch || name == alarm))
            add_slices(trace, track, name, name == fetch ? &evidence->fetches : &evidence->alarms);
    }
    sort_slices(trace, &evidence->connections);
    sort_slices(trace, &evidence->fetches);
    sort_slices(trace, &evidence->alarms);
    sort_slices(trace, &evidence->turns);
    struct tt_stated_slice *turns = evidence->turns.list.items;
    for (size_t i = 1; i < evidence->turns.list.count; i++)
        turns[i - 1].interval.end = TT_MIN(turns[i - 1].interval.end, turns[i].interval.start);
}

void tt_workerd_evidence_release(struct tt_workerd_evidence *evidence)
{
    free(evidence->connections.list.items);
    free(evidence->fetches.list.items);
    free(evidence->alarms.list.items);
    free(evidence->turns.list.items);
}

const struct tt_stated_slice *tt_claim_slice_before(struct tt_stated_slices *slices, int64_t ts)
{
    const struct tt_stated_slice *last = NULL;
    while (slices->next < slices->list.count &&
           slices->list.items[slices->next].interval.start <= ts)
        last = &slices->list.items[slices->next++];
    return last;
}

const struct tt_stated_slice *tt_claim_slice_after(struct tt_stated_slices *slices, int64_t ts)
{
    tt_claim_slice_before(slices, tt_subtract(ts, 1));
    return slices->next < slices->list.count ? &slices->list.items[slices->next++] : NULL;
}
