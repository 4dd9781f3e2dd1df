#include "runtime/duplicate_threads.h"

#include <inttypes.h>
#include <stdio.h>

#include "model/builder.h"
#include "runtime/node.h"

/* A profile's tid is its worker's number, or 0, and the log has that number in the thread's name.
 */
static bool is_same_thread(const struct tt_trace *trace, const struct tt_thread *profiled,
                           const struct tt_thread *logged)
{
    const tt_events *events = &trace->tracks.items[logged->track].events;
    if (logged->process != profiled->process || logged->samples.count)
        return false;
    if (events->count ? events->items->ts > TT_LAST(&profiled->samples).ts ||
                            TT_LAST(events).ts < profiled->samples.items->ts
                      : !profiled->has_given_name)
        return false;
    char worker[32];
    snprintf(worker, sizeof worker, "[worker %" PRId64 "]", profiled->tid);
    struct tt_str name = tt_trace_text(trace, logged->name);
    return profiled->tid ? tt_str_starts_with(name, worker)
                         : tt_str_matches(name, TT_NODE_MAIN_THREAD);
}

static void join_profile(struct tt_trace *trace, struct tt_thread *profiled, const tt_ids *logs)
{
    for (size_t i = 0; profiled->samples.count && i < logs->count; i++) {
        struct tt_thread *logged = &trace->threads.items[logs->items[i]];
        if (is_same_thread(trace, profiled, logged)) {
            tt_samples_give(trace, &profiled->samples, &logged->samples);
            tt_samples_give(trace, &profiled->stackless_samples, &logged->stackless_samples);
            logged->sampled_in_trace = true;
            logged->is_main = profiled->is_main;
            logged->has_given_name = profiled->has_given_name;
            if (profiled->has_given_name) {
                logged->name = profiled->name;
                logged->tid = profiled->tid;
            }
        }
    }
}

void tt_node_join_profiles(struct tt_trace *trace)
{
    tt_ids logs = {0};
    for (uint32_t id = 1; id < trace->threads.count; id++) {
        const struct tt_thread *thread = &trace->threads.items[id];
        if (!thread->samples.count &&
            tt_str_matches(tt_trace_text(trace, thread->name), TT_NODE_MAIN_THREAD ",[worker *"))
            tt_trace_allocated(trace, TT_PUSH(&logs, id));
    }
    for (size_t id = 1; id < trace->threads.count; id++)
        if (!trace->threads.items[id].sampled_in_trace)
            join_profile(trace, &trace->threads.items[id], &logs);
    free(logs.items);
}

void tt_clang_set_totals_aside(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count; id++) {
        struct tt_track *track = &trace->tracks.items[trace->threads.items[id].track];
        const struct tt_event *only = track->events.count == 1 ? track->events.items : NULL;
        if (only && only->ts == 0 &&
            tt_str_starts_with(tt_frame_name(trace, only->frame), "Total ") &&
            tt_str_matches(tt_trace_text(trace, trace->processes.items[track->process].name),
                           "*clang*")) {
            track->type = TT_TRACK_ASYNC;
            track->name = trace->frames.items[only->frame].name;
        }
    }
}
