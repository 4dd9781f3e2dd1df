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

static bool has_same_name(const struct tt_trace *trace, const struct tt_event *a,
                          const struct tt_event *b)
{
    return trace->frames.items[a->frame].name == trace->frames.items[b->frame].name;
}

/* The events of one unfinished task. */
struct task {
    size_t first, end;
    uint32_t open; /* how many unfinished slices, from the task's own inwards, are around its end */
    int64_t last_seen;
};

/* The task lasts until the next of its name that has only unfinished slices around it, or until a
 * gap closes it. */
static struct task find_task(const struct tt_trace *trace, const tt_events *events, size_t first)
{
    const struct tt_event *outer = &events->items[first];
    struct task task = {first, first + 1, 1, outer->ts};
    for (; task.end < events->count; task.end++) {
        const struct tt_event *event = &events->items[task.end];
        uint32_t around = event->depth - TT_MIN(event->depth, outer->depth);
        task.open = TT_MIN(task.open, around);
        if (!around ||
            (around == task.open && event->type == TT_SLICE && has_same_name(trace, event, outer)))
            break;
        task.open += event->unfinished && around == task.open;
        task.last_seen =
            TT_MAX(task.last_seen, event->unfinished ? event->ts : tt_event_end(event));
    }
    return task;
}

static void end_tasks(const struct tt_trace *trace, tt_events *events, bool is_worker)
{
    /* The outermost slices around an event: message loops, and then those that have ended. */
    uint32_t loops = 0, ended = 0;
    for (size_t i = 0; i < events->count; i++) {
        struct tt_event *event = &events->items[i];
        loops = TT_MIN(loops, event->depth);
        ended = TT_MIN(ended, event->depth - loops);
        bool is_outermost = event->unfinished && event->depth == loops + ended;
        if (!is_outermost || !is_task(trace, event)) {
            loops += is_outermost && !ended && tt_is_message_loop(trace, event->frame);
            event->depth -= ended;
            continue;
        }
        struct task task = find_task(trace, events, i);
        bool has_ended = task.end < events->count || (is_worker && task.open == 1);
        for (; event < events->items + task.end; event++) {
            event->depth -= ended;
            if (has_ended && event->unfinished)
                event->dur = TT_MIN(event->dur, tt_subtract(task.last_seen, event->ts));
        }
        ended += task.open;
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
