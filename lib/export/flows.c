/* Decides how each point of a flow is written, so that Perfetto's trace_processor takes it. That
 * reports an error for a point with no slice to bind to, and never forgets a flow of Trace Event
 * JSON's kind, so that starting another with its id is an error too. */
#include "base/sort.h"
#include "export/nested_events.h"

struct point {
    int64_t ts;
    uint32_t flow;
    uint32_t frame; /* of a point that stands alone, which joins only those of its name */
};

/* The flow that has an id at some time. */
struct chain {
    uint64_t id; /* as it is written */
    enum { UNSTARTED, OPEN, ENDED } state;
};

struct planner {
    struct tt_export_timeline *timeline;
    enum tt_flow_style style;
    TT_VECTOR(struct point) points;
    TT_VECTOR(struct chain) chains;
    struct tt_map chain_of; /* by recorded id and frame, from 1 */
    struct tt_map recorded_ids;
    uint64_t last_new_id;
};

static bool add_points(struct planner *planner, const struct tt_export_event *event,
                       bool is_enclosed, bool can_be_written)
{
    struct tt_export_timeline *timeline = planner->timeline;
    const struct tt_flow *flows = timeline->trace->flows.items;
    uint32_t frame = event->type == TT_FLOW ? event->frame : 0;
    for (uint32_t id = timeline->trace->details.items[event->detail].flows; id;
         id = flows[id].next) {
        if (!tt_window_holds(&timeline->selection->window, flows[id].ts))
            continue;
        timeline->points.items[id].is_enclosed = is_enclosed;
        bool binds_to_next = !is_enclosed && flows[id].terminates;
        if (!can_be_written && !binds_to_next)
            timeline->losses.of[TT_LOSS_FLOWS]++;
        else if (!TT_PUSH(&planner->points, (struct point){flows[id].ts, id, frame}) ||
                 !tt_map_put(&planner->recorded_ids, (struct tt_key){flows[id].id}, 1))
            return false;
    }
    return true;
}

/* A point binds to the slice around it, or to an instant at its time. In JSON the last slice that
 * ended will do too, and DevTools binds such a point to the async event that starts with it. */
static bool add_track(struct planner *planner)
{
    const struct tt_export_timeline *timeline = planner->timeline;
    bool is_json = planner->style == TT_FLOWS_STAND_ALONE;
    bool is_thread = timeline->trace->tracks.items[timeline->track].type == TT_TRACK_THREAD;
    const struct tt_export_event *last = NULL; /* slice or instant */
    for (size_t i = 0; i < timeline->events.count; i++) {
        const struct tt_export_event *event = &timeline->events.items[i];
        last = event->type == TT_FLOW ? last : event;
        bool is_enclosed =
            event == last || event->parent ||
            (last && last->type == TT_INSTANT && last->interval.start == event->interval.start);
        if (!add_points(planner, event, is_enclosed, is_json ? is_thread && last : is_enclosed))
            return false;
    }
    return true;
}

static bool has_flows(const struct tt_trace *trace, uint32_t track)
{
    const tt_events *events = &trace->tracks.items[track].events;
    for (size_t i = 0; i < events->count; i++)
        if (trace->details.items[events->items[i].detail].flows)
            return true;
    return false;
}

static bool add_tracks(struct planner *planner, const struct tt_export_visitor *visitor)
{
    struct tt_export_timeline *timeline = planner->timeline;
    for (timeline->track = 1; timeline->track < timeline->trace->tracks.count; timeline->track++) {
        if (!timeline->selection->tracks[timeline->track] ||
            !has_flows(timeline->trace, timeline->track))
            continue;
        struct tt_losses losses = timeline->losses; /* these are counted when it is written */
        bool ok = tt_export_collect_track(timeline, visitor);
        timeline->losses = losses;
        if (!ok || !add_track(planner))
            return false;
    }
    return true;
}

static uint64_t new_id(struct planner *planner)
{
    while (tt_map_get(&planner->recorded_ids, (struct tt_key){++planner->last_new_id}))
        continue;
    return planner->last_new_id;
}

/* NULL when memory runs out. */
static struct chain *chain_of(struct planner *planner, uint64_t id, uint32_t frame)
{
    struct tt_key key = {id, frame};
    uint32_t index = tt_map_get(&planner->chain_of, key);
    if (index)
        return &planner->chains.items[index - 1];
    bool ok = TT_PUSH(&planner->chains, (struct chain){id}) &&
              tt_map_put(&planner->chain_of, key, (uint32_t)planner->chains.count);
    return ok ? &TT_LAST(&planner->chains) : NULL;
}

/* Producers use an id again once its flow has ended. */
static bool link_point(struct planner *planner, struct point point)
{
    struct tt_export_timeline *timeline = planner->timeline;
    const struct tt_flow *recorded = &timeline->trace->flows.items[point.flow];
    struct tt_export_point *written = &timeline->points.items[point.flow];
    struct chain *chain = chain_of(planner, recorded->id, point.frame);
    if (!chain)
        return false;
    if (!recorded->terminates) {
        if (chain->state == ENDED && (point.frame || planner->style == TT_FLOWS_STAND_ALONE))
            chain->id = new_id(planner);
        written->phase = chain->state == OPEN ? 't' : 's';
        chain->state = OPEN;
    } else if (chain->state != UNSTARTED) {
        written->phase = 'f';
        chain->state = ENDED;
    } else if (written->is_enclosed) {
        written->phase = 'f';
    } else { /* it would be joined to some unrelated slice */
        timeline->losses.of[TT_LOSS_FLOWS]++;
    }
    written->id = chain->id;
    return true;
}

static int earliest_first(const void *a, const void *b, const void *context)
{
    const struct point *left = a, *right = b;
    (void)context;
    return left->ts != right->ts ? TT_COMPARE(left->ts, right->ts)
                                 : TT_COMPARE(left->flow, right->flow);
}

bool tt_export_plan_flows(struct tt_export_timeline *timeline,
                          const struct tt_export_visitor *visitor)
{
    struct planner planner = {timeline, visitor->flow_style};
    bool ok = TT_EXTEND(&timeline->points, timeline->trace->flows.count) &&
              (timeline->points.count == 1 || add_tracks(&planner, visitor)) &&
              tt_sort(planner.points.items, planner.points.count, sizeof *planner.points.items,
                      earliest_first, NULL);
    for (size_t i = 0; ok && i < planner.points.count; i++)
        ok = link_point(&planner, planner.points.items[i]);
    free(planner.points.items);
    free(planner.chains.items);
    tt_map_release(&planner.chain_of);
    tt_map_release(&planner.recorded_ids);
    return ok;
}

uint32_t tt_export_flow(const struct tt_export_timeline *timeline, uint32_t flow)
{
    while (flow && !timeline->points.items[flow].phase)
        flow = timeline->trace->flows.items[flow].next;
    return flow;
}
