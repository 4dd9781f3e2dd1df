#include "load/depth.h"

static uint32_t *find_depths(const struct tt_trace *trace)
{
    uint32_t *depths = tt_allocate(trace->stacks.count, sizeof *depths);
    for (size_t id = 1; depths && id < trace->stacks.count; id++)
        depths[id] = depths[trace->stacks.items[id].parent] + 1;
    return depths;
}

bool tt_check_depth(const struct tt_trace *trace, struct tt_needs needs, struct tt_error *err)
{
    uint32_t *depths = NULL;
    int64_t frames = 0, stacks = 0;
    for (size_t id = 1; id < trace->threads.count; id++) {
        const struct tt_thread *thread = &trace->threads.items[id];
        if (!needs.stacks && !thread->sampled_in_trace) /* merging with slices takes each frame */
            continue;
        if (!depths && !(depths = find_depths(trace)))
            return tt_fail_memory(err);
        for (size_t i = 0; i < thread->samples.count; i++)
            frames += depths[thread->samples.items[i].stack];
        for (size_t i = 0; i < thread->hints.count; i++)
            frames += depths[thread->hints.items[i].stack];
        stacks += (int64_t)(thread->samples.count + thread->hints.count);
    }
    free(depths);
    return !tt_stacks_are_too_deep(&trace->limits, frames, stacks) ||
           tt_trace_fail_limit(trace, TT_LIMIT_DEPTH, err);
}
