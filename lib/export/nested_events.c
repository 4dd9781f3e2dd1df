#include "export/nested_events.h"

#include "base/sort.h"
#include "model/args.h"

/* A slice or function that the walk is in. */
struct level {
    uint32_t innermost; /* the place of it, or of the nearest one above that is kept */
    uint8_t marks;
    bool is_kept, is_unfinished;
};

struct collector {
    struct tt_export_timeline *timeline;
    TT_VECTOR(struct level) levels;
    bool ok;
};

static struct level current_level(const struct collector *collector)
{
    return collector->levels.count ? TT_LAST(&collector->levels) : (struct level){0};
}

/* Adds an event, or with NULL a sampled function, if the filters may keep it. */
static struct level add(struct collector *collector, uint32_t frame, int64_t ts,
                        const struct tt_event *event)
{
    struct tt_export_timeline *timeline = collector->timeline;
    const struct tt_selection *selection = timeline->selection;
    struct level above = current_level(collector);
    int marks = selection->marks[frame] | (above.marks & TT_STACK_MARKS);
    struct level level = {above.innermost, (uint8_t)marks};
    struct tt_interval interval = {ts, event ? tt_event_end(event) : INT64_MAX};
    if (!collector->ok || !tt_marks_keep_stack(marks) ||
        (marks & (TT_CHOSEN | TT_HIDDEN)) != TT_CHOSEN ||
        !tt_window_touches(&selection->window, interval) || !tt_selection_admits(selection, event))
        return level;
    struct tt_export_event added = {interval, .frame = frame, .parent = above.innermost};
    if (event) {
        added.type = event->type;
        added.detail = event->detail;
        added.value = event->type == TT_COUNTER ? event->value : 0;
    }
    collector->ok = timeline->events.count < UINT32_MAX && TT_PUSH(&timeline->events, added);
    return (struct level){(uint32_t)timeline->events.count, level.marks, true,
                          event && event->unfinished};
}

static void take_point(void *context, const struct tt_event *event)
{
    add(context, event->frame, event->ts, event);
}

/* An end closes the innermost slice, so one can be left out only if no other end follows it. */
static bool can_stay_open(const struct tt_export_timeline *timeline,
                          const struct tt_export_event *slice)
{
    return slice->interval.end >= timeline->trace->tracks.items[timeline->track].end_ts &&
           tt_window_clip(&timeline->selection->window, slice->interval).end ==
               slice->interval.end &&
           (!slice->parent || timeline->events.items[slice->parent - 1].stays_open);
}

static void enter(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    struct collector *collector = context;
    struct tt_export_timeline *timeline = collector->timeline;
    struct level level = add(collector, frame, ts, slice);
    collector->ok = collector->ok && TT_PUSH(&collector->levels, level);
    if (collector->ok && level.is_unfinished) {
        struct tt_export_event *added = &TT_LAST(&timeline->events);
        added->stays_open = can_stay_open(timeline, added);
        timeline->losses.of[TT_LOSS_OPEN_ENDS] += !added->stays_open;
    }
}

/* Only now is a function's end known, and so whether it touches the window. */
static void leave(void *context, int64_t ts)
{
    struct collector *collector = context;
    if (!collector->ok)
        return;
    struct tt_export_timeline *timeline = collector->timeline;
    const struct tt_window *window = &timeline->selection->window;
    struct level level = collector->levels.items[--collector->levels.count];
    if (!level.is_kept)
        return;
    struct tt_export_event *slice = &timeline->events.items[level.innermost - 1];
    struct tt_interval whole = {slice->interval.start, TT_MAX(ts, slice->interval.start)};
    if (!tt_window_touches(window, whole) && level.innermost == timeline->events.count) {
        timeline->events.count--;
        return;
    }
    slice->interval = tt_window_touches(window, whole) ? tt_window_clip(window, whole)
                                                       : (struct tt_interval){whole.end, whole.end};
    slice->is_clipped = slice->interval.start != whole.start || slice->interval.end != whole.end;
    timeline->losses.of[TT_LOSS_WINDOW_GAPS] +=
        tt_window_overlap(window, whole) < tt_subtract(slice->interval.end, slice->interval.start);
}

static void count_sample(void *context, const struct tt_sample *sample)
{
    struct collector *collector = context;
    struct tt_export_timeline *timeline = collector->timeline;
    if (current_level(collector).is_kept &&
        tt_window_touches(&timeline->selection->window,
                          (struct tt_interval){sample->ts, sample->ts}))
        timeline->losses.of[TT_LOSS_SAMPLES] += sample->count;
}

static bool collect_track(struct tt_export_timeline *timeline)
{
    static const struct tt_visitor visitor = {enter, leave, take_point, count_sample};
    struct collector collector = {timeline, .ok = true};
    struct tt_timeline_options options = timeline->selection->timeline;
    options.fold = false;
    options.samples &= !timeline->samples_apart;
    timeline->events.count = 0;
    bool ok = tt_timeline_walk(timeline->trace, timeline->track, options, &visitor, &collector);
    free(collector.levels.items);
    return ok && collector.ok;
}

static void visit_events(const struct tt_export_timeline *timeline,
                         const struct tt_export_visitor *visitor, void *context)
{
    const struct tt_export_event *events = timeline->events.items;
    uint32_t open = 0;
    for (size_t i = 0; i <= timeline->events.count; i++) {
        bool is_done = i == timeline->events.count;
        for (; open != (is_done ? 0 : events[i].parent); open = events[open - 1].parent)
            if (!events[open - 1].stays_open)
                visitor->end(context, &events[open - 1]);
        if (is_done)
            break;
        visitor->event(context, &events[i]);
        if (events[i].type == TT_SLICE)
            open = (uint32_t)i + 1;
    }
}

static bool samples_can_stay_apart(const struct tt_export_timeline *timeline)
{
    const struct tt_filters *filters = timeline->selection->filters;
    struct tt_timeline_options options = timeline->selection->timeline;
    bool chooses_frames = filters->category || filters->name || filters->args.count ||
                          filters->min_dur || filters->focus || filters->ignore || filters->hide ||
                          filters->show;
    return !chooses_frames && options.samples &&
           tt_track_samples(timeline->trace, timeline->track) &&
           !tt_timeline_is_plain_samples(timeline->trace, timeline->track, options);
}

bool tt_export_timeline_visit(struct tt_export_timeline *timeline,
                              const struct tt_export_visitor *visitor, void *context)
{
    bool found = false;
    for (timeline->track = 1; timeline->track < timeline->trace->tracks.count; timeline->track++) {
        if (!timeline->selection->tracks[timeline->track])
            continue;
        timeline->samples_apart = visitor->writes_samples && samples_can_stay_apart(timeline);
        if (!collect_track(timeline))
            return false;
        if (!timeline->events.count && !timeline->samples_apart)
            continue;
        found = true;
        visitor->track(context);
        visit_events(timeline, visitor, context);
    }
    if (!found)
        tt_selection_explain_nothing(timeline->selection);
    return true;
}

static void add_arg(struct tt_trace *trace, struct tt_arg_list *list, const char *key,
                    struct tt_arg arg)
{
    arg.key = tt_trace_intern(trace, tt_str_of(key));
    tt_args_append(trace, list, arg);
}

uint32_t tt_export_args(struct tt_export_timeline *timeline, const struct tt_export_event *event)
{
    struct tt_trace *trace = timeline->trace;
    struct tt_frame frame = trace->frames.items[event->frame];
    if (frame.type == TT_FRAME_EVENT)
        return trace->details.items[event->detail].args;
    uint32_t *first = &timeline->location_args.items[event->frame];
    if (*first || !frame.url)
        return *first;
    struct tt_arg_list list = {0};
    add_arg(trace, &list, "url", (struct tt_arg){.type = TT_ARG_STRING, .string = frame.url});
    if (frame.line)
        add_arg(trace, &list, "line",
                (struct tt_arg){.type = TT_ARG_INTEGER, .integer = frame.line});
    if (frame.column)
        add_arg(trace, &list, "column",
                (struct tt_arg){.type = TT_ARG_INTEGER, .integer = frame.column});
    return *first = list.first;
}

struct tt_str tt_export_name(const struct tt_trace *trace, uint32_t frame)
{
    const struct tt_frame *record = &trace->frames.items[frame];
    return record->type == TT_FRAME_EVENT ? tt_trace_text(trace, record->name)
                                          : tt_frame_name(trace, frame);
}

static bool is_in_window(const struct tt_export_timeline *timeline, const struct tt_flow *flow)
{
    return tt_window_touches(&timeline->selection->window,
                             (struct tt_interval){flow->ts, flow->ts});
}

uint32_t tt_export_flow(const struct tt_export_timeline *timeline, uint32_t flow)
{
    const struct tt_flow *flows = timeline->trace->flows.items;
    while (flow && !is_in_window(timeline, &flows[flow]))
        flow = flows[flow].next;
    return flow;
}

char tt_export_flow_phase(const struct tt_export_timeline *timeline, uint32_t flow)
{
    const struct tt_flow *point = &timeline->trace->flows.items[flow];
    if (point->terminates)
        return 'f';
    return tt_map_get(&timeline->flow_starts, (struct tt_key){flow}) ? 's' : 't';
}

static int earliest_first(const void *a, const void *b, const void *context)
{
    const struct tt_flow *flows = context;
    return TT_COMPARE(flows[*(const uint32_t *)a].ts, flows[*(const uint32_t *)b].ts);
}

/* Producers use an id again once its flow has ended. */
static bool find_flow_starts(struct tt_export_timeline *timeline)
{
    const struct tt_flow *flows = timeline->trace->flows.items;
    tt_ids points = {0};
    struct tt_map latest = {0};
    bool ok = true;
    for (uint32_t id = 1; ok && id < timeline->trace->flows.count; id++)
        ok = !is_in_window(timeline, &flows[id]) || TT_PUSH(&points, id);
    ok = ok && tt_sort(points.items, points.count, sizeof *points.items, earliest_first, flows);
    for (size_t i = 0; ok && i < points.count; i++) {
        uint32_t point = points.items[i];
        uint32_t before = tt_map_get(&latest, (struct tt_key){flows[point].id});
        ok = tt_map_put(&latest, (struct tt_key){flows[point].id}, point) &&
             ((before && !flows[before].terminates) ||
              tt_map_put(&timeline->flow_starts, (struct tt_key){point}, 1));
    }
    free(points.items);
    tt_map_release(&latest);
    return ok;
}

bool tt_export_timeline_init(struct tt_export_timeline *timeline,
                             const struct tt_selection *selection)
{
    *timeline = (struct tt_export_timeline){selection, selection->trace};
    bool ok = tt_export_ids_init(&timeline->ids, timeline->trace) && find_flow_starts(timeline) &&
              TT_EXTEND(&timeline->location_args, timeline->trace->frames.count);
    timeline->losses.of[TT_LOSS_IDS] = timeline->ids.changed;
    return ok;
}

void tt_export_timeline_release(struct tt_export_timeline *timeline)
{
    tt_export_ids_release(&timeline->ids);
    tt_map_release(&timeline->flow_starts);
    free(timeline->location_args.items);
    free(timeline->events.items);
}
