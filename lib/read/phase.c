#include "read/phase.h"

#include <math.h>

#include "model/args.h"

static const struct tt_phase phases[] = {
    ['B'] = {TT_PLACE_ON_THREAD, TT_BEGIN},
    ['E'] = {TT_PLACE_ON_THREAD, TT_END},
    ['X'] = {TT_PLACE_ON_THREAD, TT_SLICE},
    ['R'] = {TT_PLACE_ON_THREAD, TT_INSTANT},
    ['s'] = {TT_PLACE_ON_THREAD, TT_FLOW},
    ['t'] = {TT_PLACE_ON_THREAD, TT_FLOW},
    ['f'] = {TT_PLACE_ON_THREAD, TT_FLOW},
    ['i'] = {TT_PLACE_BY_SCOPE, TT_INSTANT},
    ['I'] = {TT_PLACE_BY_SCOPE, TT_INSTANT},
    ['b'] = {TT_PLACE_BY_CATEGORY_AND_ID, TT_BEGIN},
    ['e'] = {TT_PLACE_BY_CATEGORY_AND_ID, TT_END},
    ['n'] = {TT_PLACE_BY_CATEGORY_AND_ID, TT_INSTANT},
    ['S'] = {TT_PLACE_BY_NAME_AND_ID, TT_BEGIN},
    ['F'] = {TT_PLACE_BY_NAME_AND_ID, TT_END},
    ['T'] = {TT_PLACE_BY_NAME_AND_ID, TT_INSTANT},
    ['p'] = {TT_PLACE_BY_NAME_AND_ID, TT_INSTANT},
};

struct tt_phase tt_phase_of(int letter)
{
    return phases[letter >= 0 && (size_t)letter < TT_COUNT(phases) ? letter : 0];
}

/* Node calls its ids global, but each worker counts from 1, and every console.time() has id 0. */
bool tt_ids_are_per_thread(const struct tt_builder *builder, uint32_t category)
{
    struct tt_str text = tt_trace_text(builder->trace, category);
    return builder->salvage &&
           (tt_str_starts_with(text, "node,") || tt_str_starts_with(text, "node."));
}

static struct tt_track_key key_in_thread(const struct tt_trace *trace, struct tt_track_key key,
                                         uint32_t thread)
{
    key.process = trace->threads.items[thread].process;
    key.tid = (uint32_t)trace->threads.items[thread].tid;
    return key;
}

uint32_t tt_async_track(struct tt_builder *builder, struct tt_track_key key, uint32_t name,
                        uint32_t category, uint32_t thread)
{
    uint32_t process = builder->trace->threads.items[thread].process;
    if (tt_ids_are_per_thread(builder, category))
        key = key_in_thread(builder->trace, key, thread);
    return tt_builder_track(builder, key,
                            (struct tt_track){.name = name, .process = process, .thread = thread});
}

/* "NAME KEY", or "NAME id: ID KEY", as Perfetto names them. */
static uint32_t series_name(struct tt_trace *trace, const struct tt_counter_event *counter,
                            uint32_t key)
{
    return tt_trace_intern_format(trace, TT_NAME_PART "%s" TT_NAME_PART " " TT_NAME_PART,
                                  tt_trace_text(trace, counter->name).ptr,
                                  counter->id ? " id: " : "", tt_trace_text(trace, counter->id).ptr,
                                  tt_trace_text(trace, key).ptr);
}

uint32_t tt_counter_value(struct tt_builder *builder, const struct tt_counter_event *counter,
                          const struct tt_arg *arg, struct tt_event *value)
{
    *value = (struct tt_event){.type = TT_COUNTER};
    if (!tt_arg_number(builder->trace, arg, &value->value) || !isfinite(value->value)) {
        tt_builder_warn_broken(builder, counter->offset, "a counter's value is not a number");
        return 0;
    }
    uint32_t name = series_name(builder->trace, counter, arg->key);
    struct tt_track_key key = {TT_KEY_COUNTER, counter->process, name};
    struct tt_track track = {.type = TT_TRACK_COUNTER, .name = name, .process = counter->process};
    if (tt_ids_are_per_thread(builder, counter->category)) {
        key = key_in_thread(builder->trace, key, counter->thread);
        track.thread = counter->thread;
    }
    value->frame = tt_builder_event_frame(builder, name, counter->category);
    return tt_builder_track(builder, key, track);
}
