#include "export/nested_events.h"

#include "model/args.h"
#include "select/walk.h"

static bool add_event(struct tt_export_timeline *timeline, struct tt_export_event event)
{
    return timeline->events.count < UINT32_MAX && TT_PUSH(&timeline->events, event);
}

static bool add_point(void *context, const struct tt_event *event, const struct tt_call *caller)
{
    struct tt_export_event point = {.interval = tt_event_interval(event),
                                    .value = event->type == TT_COUNTER ? event->value : 0,
                                    .frame = event->frame,
                                    .detail = event->detail,
                                    .parent = caller ? caller->id : 0,
                                    .type = event->type};
    return event->type == TT_SLICE || add_event(context, point);
}

static bool begin_slice(void *context, struct tt_call *call)
{
    struct tt_export_timeline *timeline = context;
    struct tt_export_event slice = {.frame = call->frame,
                                    .detail = call->slice ? call->slice->detail : 0,
                                    .parent = call->parent,
                                    .type = TT_SLICE};
    struct tt_detail detail = timeline->trace->details.items[slice.detail];
    if (call->is_resumed && detail.flows) { /* the first piece has them */
        detail.flows = 0;
        slice.detail = TT_TRACE_ADD(timeline->trace, details, detail);
    }
    call->id = (uint32_t)timeline->events.count + 1;
    return add_event(timeline, slice);
}

static bool end_slice(void *context, const struct tt_call *call)
{
    struct tt_export_timeline *timeline = context;
    struct tt_export_event *slice = &timeline->events.items[call->id - 1];
    struct tt_interval whole = call->slice ? tt_event_interval(call->slice) : call->interval;
    bool unfinished = call->slice && call->slice->unfinished;
    slice->interval = call->interval;
    slice->is_clipped = slice->interval.start != whole.start || slice->interval.end != whole.end;
    /* An open slice lasts until the file's last event, which a filter may have taken away. */
    slice->stays_open = unfinished && slice->interval.end == whole.end &&
                        whole.end == timeline->last_ts &&
                        whole.end >= timeline->trace->tracks.items[timeline->track].end_ts;
    timeline->losses.of[TT_LOSS_OPEN_ENDS] += unfinished && !call->is_resumed;
    timeline->losses.of[TT_LOSS_SAMPLES] += call->slice ? 0 : call->count;
    return true;
}

/* An end closes the innermost slice, so one can be left out only if no other end follows it. */
static void close_inside_closed_slices(struct tt_export_timeline *timeline)
{
    struct tt_export_event *events = timeline->events.items;
    for (size_t i = 0; i < timeline->events.count; i++) {
        events[i].stays_open &= !events[i].parent || events[events[i].parent - 1].stays_open;
        timeline->losses.of[TT_LOSS_OPEN_ENDS] -= events[i].stays_open;
    }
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
                          filters->min_dur || filters->finished_only || filters->focus ||
                          filters->ignore || filters->hide || filters->show || filters->mine;
    const struct tt_trace *trace = timeline->trace;
    bool are_bounded =
        trace->threads.items[trace->tracks.items[timeline->track].thread].has_bounded_samples;
    return !chooses_frames && !are_bounded && options.samples &&
           tt_track_samples(timeline->trace, timeline->track) &&
           !tt_timeline_is_plain_samples(timeline->trace, timeline->track, options);
}

bool tt_export_collect_track(struct tt_export_timeline *timeline,
                             const struct tt_export_visitor *visitor)
{
    static const struct tt_call_visitor collector = {begin_slice, end_slice, add_point};
    struct tt_walk walk = {timeline->selection, &collector, timeline, timeline->selection->timeline,
                           .cuts = true};
    timeline->samples_apart = visitor->writes_samples && samples_can_stay_apart(timeline);
    walk.options.fold = false;
    walk.options.samples &= !timeline->samples_apart;
    timeline->events.count = 0;
    bool ok = tt_walk_track(&walk, timeline->track);
    close_inside_closed_slices(timeline);
    tt_walk_release(&walk);
    return ok;
}

bool tt_export_timeline_visit(struct tt_export_timeline *timeline,
                              const struct tt_export_visitor *visitor, void *context)
{
    if (!tt_export_plan_flows(timeline, visitor))
        return false;
    bool found = false;
    for (timeline->track = 1; timeline->track < timeline->trace->tracks.count; timeline->track++) {
        if (!timeline->selection->tracks[timeline->track])
            continue;
        if (!tt_export_collect_track(timeline, visitor))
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

static bool extend_last_ts(void *context, uint32_t track, const struct tt_event *event)
{
    struct tt_export_timeline *timeline = context;
    struct tt_interval written =
        tt_window_clip(&timeline->selection->window, tt_event_interval(event));
    (void)track;
    timeline->last_ts = TT_MAX(timeline->last_ts, event->unfinished ? written.start : written.end);
    return true;
}

static bool find_last_ts(struct tt_export_timeline *timeline)
{
    const struct tt_selection *selection = timeline->selection;
    const struct tt_trace *trace = timeline->trace;
    for (uint32_t id = 1; !tt_filters_narrow(selection->filters) && id < trace->tracks.count;
         id++) {
        if (!tt_timeline_is_plain_samples(trace, id, selection->timeline))
            continue;
        const struct tt_sample *last = &TT_LAST(tt_track_samples(trace, id));
        if (!selection->frames[trace->stacks.items[last->stack].frame].ignored)
            timeline->last_ts = TT_MAX(timeline->last_ts, tt_sample_interval(last).end);
    }
    return selection->filters->ignore || tt_each_event(selection, extend_last_ts, timeline);
}

/* Other viewers know nothing of a span's ids, so they show its time in its parent's too. */
static int64_t count_spans_apart(const struct tt_selection *selection)
{
    const struct tt_linked_span *spans = selection->trace->spans.items;
    int64_t count = 0;
    for (size_t i = 0; i < selection->trace->spans.count; i++) {
        const struct tt_linked_span *span = &spans[i];
        count += span->parent && span->event.type == TT_SLICE && selection->tracks[span->track] &&
                 span->track != spans[span->parent - 1].track &&
                 tt_window_touches(&selection->window, tt_event_interval(&span->event));
    }
    return count;
}

bool tt_export_timeline_init(struct tt_export_timeline *timeline,
                             const struct tt_selection *selection)
{
    *timeline = (struct tt_export_timeline){selection, selection->trace, .last_ts = TT_NONE};
    bool ok = tt_export_ids_init(&timeline->ids, timeline->trace) && find_last_ts(timeline) &&
              TT_EXTEND(&timeline->location_args, timeline->trace->frames.count);
    timeline->losses.of[TT_LOSS_SPAN_NESTING] = count_spans_apart(selection);
    timeline->losses.of[TT_LOSS_IDS] = timeline->ids.changed;
    return ok;
}

void tt_export_timeline_release(struct tt_export_timeline *timeline)
{
    tt_export_ids_release(&timeline->ids);
    free(timeline->points.items);
    free(timeline->location_args.items);
    free(timeline->events.items);
}
