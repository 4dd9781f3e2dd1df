#include "runtime/node.h"

#include <inttypes.h>
#include <stdio.h>

#include "model/samples.h"

/* A profile's tid is its worker's number, or 0, and the log has that number in the thread's name.
 */
static bool is_same_thread(const struct tt_trace *trace, const struct tt_thread *profiled,
                           const struct tt_thread *logged)
{
    const tt_events *events = &trace->tracks.items[logged->track].events;
    if (logged->process != profiled->process || logged->samples.count || !events->count ||
        events->items->ts > TT_LAST(&profiled->samples).ts ||
        TT_LAST(events).ts < profiled->samples.items->ts)
        return false;
    char worker[32];
    snprintf(worker, sizeof worker, "[worker %" PRId64 "]", profiled->tid);
    return tt_str_starts_with(tt_trace_text(trace, logged->name),
                              profiled->tid ? worker : "JavaScriptMainThread");
}

void tt_node_adopt_profiles(struct tt_trace *trace)
{
    for (size_t from = 1; from < trace->threads.count; from++) {
        struct tt_thread *profiled = &trace->threads.items[from];
        for (size_t to = 1;
             profiled->samples.count && !profiled->sampled_in_trace && to < trace->threads.count;
             to++) {
            struct tt_thread *logged = &trace->threads.items[to];
            if (is_same_thread(trace, profiled, logged)) {
                tt_samples_give(trace, &profiled->samples, &logged->samples);
                logged->sampled_in_trace = true;
            }
        }
    }
}
