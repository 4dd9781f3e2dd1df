/* Long tasks, and what set each off. */
#include "analyze/report/sections.h"
#include "runtime/classify.h"
#include "runtime/event_args.h"
#include "runtime/roles.h"

/* The longest slice inside the task; one that DevTools would show, if it has a fair part of it. */
static const struct tt_event *main_slice(const struct tt_trace *trace, const struct tt_event *task,
                                         const struct tt_event *end)
{
    const struct tt_event *shown = NULL, *any = NULL;
    for (const struct tt_event *event = task + 1; event < end && event->depth > task->depth;
         event++) {
        if (event->type != TT_SLICE || tt_frame_has(trace, event->frame, TT_TRAIT_TASK))
            continue;
        if (!any || event->dur > any->dur)
            any = event;
        if (!tt_frame_has(trace, event->frame, TT_TRAIT_INNER) &&
            (!shown || event->dur > shown->dur))
            shown = event;
    }
    return shown && shown->dur >= any->dur / 4 ? shown : any;
}

static uint32_t trigger_of(const struct tt_trace *trace, const uint8_t *roles,
                           const struct tt_event *slice)
{
    if (!slice)
        return 0;
    uint32_t type =
        roles[slice->frame] == TT_ROLE_DISPATCH ? tt_event_string(trace, slice, "data.type") : 0;
    return type ? type : trace->frames.items[slice->frame].name;
}

bool tt_report_long_tasks(const struct tt_selection *selection, const uint8_t *roles,
                          uint32_t track, struct tt_report *report)
{
    const struct tt_trace *trace = selection->trace;
    const struct tt_track *record = &trace->tracks.items[track];
    int64_t last_end = TT_NONE;
    if (!selection->timeline.events || !trace->threads.items[record->thread].is_main)
        return true;
    for (size_t i = 0; i < record->events.count; i++) {
        const struct tt_event *event = &record->events.items[i];
        struct tt_task task = {{event->ts, tt_event_end(event)}, record->thread};
        /* A task in a nested loop is part of the one around it. */
        if (!tt_is_long_task(trace, record, event, report->long_task_ns) || event->ts < last_end ||
            !tt_window_touches(&selection->window, task.interval))
            continue;
        last_end = task.interval.end;
        task.unfinished = event->unfinished;
        task.trigger = trigger_of(
            trace, roles, main_slice(trace, event, record->events.items + record->events.count));
        if (!TT_PUSH(&report->long_tasks, task))
            return false;
    }
    return true;
}
