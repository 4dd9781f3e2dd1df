/* Chrome leaves two kinds of task without an end, though they did end. In the browser's process, a
 * navigation opens slices that it never closes. And a worker's last task ends with its thread. */
#include "runtime/classify.h"
#include "runtime/topics.h"

/* With Chrome's default categories, a slice around a run of tasks is left open with them. */
static bool is_task(const struct tt_trace *trace, const struct tt_event *event)
{
    return trace->frames.items[event->frame].traits & TT_TRAIT_TASK ||
           tt_str_is(tt_frame_name(trace, event->frame), "ThreadController active");
}

static bool is_like(const struct tt_trace *trace, const struct tt_event *event,
                    const struct tt_event *task)
{
    const struct tt_frame *frames = trace->frames.items;
    return event->type == TT_SLICE && frames[event->frame].name == frames[task->frame].name;
}

/* The events of one unfinished task. */
struct task {
    size_t first, end;
    uint32_t unfinished; /* how many of them are */
    int64_t last_seen;
};

/* The task lasts until the next like it that has only unfinished slices around it. */
static struct task find_task(const struct tt_trace *trace, const tt_events *events, size_t first)
{
    const struct tt_event *outer = &events->items[first];
    struct task task = {first, first + 1, 1, outer->ts};
    for (; task.end < events->count; task.end++) {
        const struct tt_event *event = &events->items[task.end];
        if (is_like(trace, event, outer) && event->depth <= outer->depth + task.unfinished)
            break;
        task.unfinished += event->unfinished;
        task.last_seen =
            TT_MAX(task.last_seen, event->unfinished ? event->ts : tt_event_end(event));
    }
    return task;
}

static void end_tasks(const struct tt_trace *trace, tt_events *events, bool is_worker)
{
    uint32_t ended = 0; /* slices, which all later events were taken to be in */
    uint32_t loops = 0; /* which they are in */
    for (size_t i = 0; i < events->count; i++) {
        struct tt_event *event = &events->items[i];
        bool is_outermost = event->unfinished && event->depth == ended + loops;
        if (!is_outermost || !is_task(trace, event)) {
            loops += is_outermost && tt_is_message_loop(trace, event->frame);
            event->depth -= TT_MIN(ended, event->depth);
            continue;
        }
        struct task task = find_task(trace, events, i);
        bool has_ended = task.end < events->count || (is_worker && task.unfinished == 1);
        for (; event < events->items + task.end; event++) {
            event->depth -= TT_MIN(ended, event->depth);
            if (has_ended && event->unfinished)
                event->dur = TT_MIN(event->dur, tt_subtract(task.last_seen, event->ts));
        }
        ended += task.unfinished;
        i = task.end - 1;
    }
}

void tt_chrome_end_tasks(struct tt_trace *trace)
{
    if (!trace->warnings.of[TT_NOTE_UNFINISHED].count)
        return;
    for (uint32_t id = 1; id < trace->threads.count; id++) {
        const struct tt_thread *thread = &trace->threads.items[id];
        bool is_worker = tt_is_worker(trace, id);
        if (is_worker || tt_str_is(tt_trace_text(trace, thread->name), "CrBrowserMain"))
            end_tasks(trace, &trace->tracks.items[thread->track].events, is_worker);
    }
}
