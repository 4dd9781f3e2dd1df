#include "model/profile_builder.h"

#include "base/path.h"
#include "base/sort.h"

void tt_profile_builder_set_unit(struct tt_profile_builder *profile_builder, struct tt_str unit)
{
    profile_builder->builder->file.unit = tt_trace_intern(profile_builder->builder->trace, unit);
}

bool tt_profile_builder_offer(struct tt_profile_builder *profile_builder, struct tt_str metric)
{
    struct tt_builder *builder = profile_builder->builder;
    tt_trace_set(builder->trace, tt_str_of(TT_SETTING_METRIC), metric);
    if (!builder->needs.metric || !tt_str_is(metric, builder->needs.metric))
        return false;
    builder->file.metric = tt_trace_intern(builder->trace, metric);
    return true;
}

uint32_t tt_profile_builder_stack(struct tt_profile_builder *profile_builder, uint32_t parent,
                                  uint32_t frame)
{
    struct tt_trace *trace = profile_builder->builder->trace;
    uint32_t *recent =
        &profile_builder->recent[(parent * 31 + frame) % TT_COUNT(profile_builder->recent)];
    if (*recent && trace->stacks.items[*recent].parent == parent &&
        trace->stacks.items[*recent].frame == frame)
        return *recent;
    struct tt_key key = {parent, frame, 0};
    uint32_t stack = tt_map_get(&profile_builder->stacks, key);
    if (!stack) {
        stack = TT_TRACE_ADD(trace, stacks, (struct tt_stack){parent, frame});
        tt_trace_allocated(trace, tt_map_put(&profile_builder->stacks, key, stack));
    }
    return *recent = stack;
}

uint32_t tt_profile_builder_stack_from_leaf(struct tt_profile_builder *profile_builder,
                                            const tt_ids *frames)
{
    struct tt_trace *trace = profile_builder->builder->trace;
    uint32_t stack = 0;
    for (size_t i = frames->count; i > 0; i--)
        stack = tt_profile_builder_stack(profile_builder, stack, frames->items[i - 1]);
    if (stack)
        return stack;
    struct tt_frame unknown = {tt_trace_intern(trace, tt_str_of("(unknown)")),
                               .type = TT_FRAME_FUNCTION};
    return tt_profile_builder_stack(profile_builder, 0, tt_trace_frame(trace, unknown));
}

uint32_t tt_profile_builder_thread(struct tt_profile_builder *profile_builder, uint32_t label)
{
    struct tt_builder *builder = profile_builder->builder;
    if (!label)
        label = tt_trace_intern(builder->trace, tt_str_of(tt_base_name(builder->path)));
    uint32_t process = tt_builder_process(builder, (struct tt_os_id){builder->file.pid});
    return tt_builder_new_thread(builder, process, (struct tt_os_id){builder->file.tid, label});
}

static void append(struct tt_trace *trace, uint32_t thread, struct tt_sample sample)
{
    tt_samples *samples = &trace->threads.items[thread].samples;
    if (sample.ts == TT_NONE) {
        trace->weights.are_untimed = true;
        sample.ts = samples->count ? tt_add(TT_LAST(samples).ts, TT_LAST(samples).dur) : 0;
    }
    trace->events_read++;
    tt_trace_allocated(trace, thread && TT_PUSH(samples, sample));
}

void tt_profile_builder_add(struct tt_profile_builder *profile_builder, uint32_t thread,
                            struct tt_sample sample)
{
    struct tt_trace *trace = profile_builder->builder->trace;
    if (trace->weights.in_millionths)
        sample.dur = tt_multiply(sample.dur, TT_MILLION);
    append(trace, thread, sample);
}

void tt_profile_builder_add_millionths(struct tt_profile_builder *profile_builder, uint32_t thread,
                                       struct tt_sample sample)
{
    struct tt_trace *trace = profile_builder->builder->trace;
    for (size_t id = 1; !trace->weights.in_millionths && id < trace->threads.count; id++) {
        tt_samples *earlier = &trace->threads.items[id].samples;
        for (size_t i = 0; i < earlier->count; i++)
            earlier->items[i].dur = tt_multiply(earlier->items[i].dur, TT_MILLION);
    }
    trace->weights.in_millionths = true;
    append(trace, thread, sample);
}

void tt_profile_builder_end(struct tt_profile_builder *profile_builder)
{
    struct tt_builder *builder = profile_builder->builder;
    struct tt_trace *trace = builder->trace;
    int64_t sum = 0;
    for (size_t id = builder->file.first_thread; id < trace->threads.count; id++) {
        tt_samples *samples = &trace->threads.items[id].samples;
        tt_trace_allocated(trace,
                           tt_sort_by_key(samples->items, samples->count, sizeof *samples->items));
        for (size_t i = 0; i < samples->count; i++)
            sum = tt_add(sum, samples->items[i].dur);
    }
    if (sum == INT64_MAX)
        tt_warn(&trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                "%s: the weights add up to more than 63 bits hold", builder->path);
    tt_map_release(&profile_builder->stacks);
}
