/* From a parsed profile to a thread's samples, by the rules of DevTools' Performance panel. */
#include "model/samples.h"
#include "read/v8/profile.h"

/* The frames that stand for a state of the engine. A name that the trace lacks has id 0. */
struct states {
    const struct tt_trace *trace;
    uint32_t program, idle, collector;
};

static struct states find_states(const struct tt_trace *trace)
{
    const struct tt_pool *strings = &trace->strings;
    return (struct states){trace, tt_pool_find(strings, tt_str_of("(program)")),
                           tt_pool_find(strings, tt_str_of("(idle)")),
                           tt_pool_find(strings, tt_str_of("(garbage collector)"))};
}

static bool is_in(const struct states *states, uint32_t stack, uint32_t state)
{
    struct tt_stack record = states->trace->stacks.items[stack];
    return !record.parent && state && states->trace->frames.items[record.frame].name == state;
}

static bool is_in_code(const struct states *states, uint32_t stack)
{
    return !is_in(states, stack, states->program) && !is_in(states, stack, states->idle) &&
           !is_in(states, stack, states->collector);
}

static uint32_t bottom_of(const struct tt_trace *trace, uint32_t stack)
{
    while (trace->stacks.items[stack].parent)
        stack = trace->stacks.items[stack].parent;
    return stack;
}

/* V8 reports (program) when it fails to unwind a stack. Between two samples of one call, that is
 * more likely than a real pause. */
static void bridge_lone_program_samples(const struct states *states, tt_samples *samples)
{
    for (size_t i = 1; i + 1 < samples->count; i++) {
        struct tt_sample *sample = &samples->items[i];
        uint32_t before = sample[-1].stack, after = sample[1].stack;
        if (is_in(states, sample->stack, states->program) && is_in_code(states, before) &&
            is_in_code(states, after) &&
            bottom_of(states->trace, before) == bottom_of(states->trace, after))
            sample->stack = before;
    }
}

/* V8 records no stack while it collects garbage, so the code sampled last is taken as the cause. */
static void stack_collections(struct tt_trace *trace, const struct states *states,
                              tt_samples *samples)
{
    struct tt_map made = {0};
    uint32_t cause = 0;
    for (size_t i = 0; i < samples->count; i++) {
        uint32_t *stack = &samples->items[i].stack;
        if (!is_in(states, *stack, states->collector)) {
            cause = *stack;
        } else if (cause && !is_in(states, cause, states->idle)) {
            struct tt_stack on_top = {cause, trace->stacks.items[*stack].frame};
            *stack = tt_map_get(&made, (struct tt_key){.a = cause});
            if (!*stack) {
                *stack = TT_TRACE_ADD(trace, stacks, on_top);
                tt_trace_allocated(trace, tt_map_put(&made, (struct tt_key){.a = cause}, *stack));
            }
        }
    }
    tt_map_release(&made);
}

void tt_v8_profile_even_out(struct tt_v8_profile *profile, struct tt_builder *builder)
{
    size_t count = TT_MIN(profile->id_count, profile->time_count);
    bool has_extra_timestamp = profile->times_are_absolute && profile->time_count == count + 1;
    if (profile->id_count != profile->time_count && !has_extra_timestamp)
        tt_warn(&builder->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                "%s: %zu samples but %zu times", builder->path, profile->id_count,
                profile->time_count);

    size_t first = profile->id_count - TT_MIN(profile->id_count, profile->lines.count);
    for (size_t i = first; i < count; i++) {
        struct tt_v8_hits hits = {profile->samples.items[i].stack, profile->lines.items[i - first],
                                  1};
        if (hits.line)
            tt_trace_allocated(builder->trace, TT_PUSH(&profile->hits, hits));
    }
    profile->lines.count = 0;
    profile->samples.count = profile->id_count = profile->time_count = count;
}

/* For a profile that says in what order its samples came, but not when. */
static void space_evenly(struct tt_v8_profile *profile, int64_t start, int64_t span)
{
    int64_t count = (int64_t)profile->id_count;
    for (int64_t i = 0; i < count; i++)
        profile->samples.items[i].ts = start + tt_portion(span, i, count);
    profile->time_count = profile->id_count;
    profile->times_are_absolute = true;
}

static void time_samples(struct tt_v8_profile *profile, struct tt_builder *builder, int64_t start,
                         int64_t end)
{
    tt_v8_profile_even_out(profile, builder);
    tt_samples *samples = &profile->samples;
    int64_t ts = start;
    for (size_t i = 0; i < samples->count; i++) {
        struct tt_sample *sample = &samples->items[i];
        if (sample->ts == TT_NONE)
            tt_warn(&builder->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                    "%s: a sample's time is not a number", builder->path);
        else
            ts = profile->times_are_absolute ? sample->ts : tt_add(ts, sample->ts);
        sample->ts = ts;
        sample->stack = tt_call_graph_sampled(&profile->graph, builder, sample->stack);
    }
    tt_samples_measure(builder->trace, samples, end);
    struct states states = find_states(builder->trace);
    bridge_lone_program_samples(&states, samples);
    stack_collections(builder->trace, &states, samples);
}

static void spread_hit_counts(struct tt_v8_profile *profile, struct tt_builder *builder,
                              int64_t start, int64_t span)
{
    int64_t total = 0, done = 0;
    for (size_t i = 0; i < profile->hits.count; i++)
        total = tt_add(total, profile->hits.items[i].line ? 0 : profile->hits.items[i].count);
    profile->samples.count = 0;
    for (size_t i = 0; i < profile->hits.count; i++) {
        struct tt_v8_hits hits = profile->hits.items[i];
        if (hits.line)
            continue;
        int64_t from = tt_portion(span, done, total);
        done = tt_add(done, hits.count);
        struct tt_sample sample = {start + from, tt_portion(span, done, total) - from,
                                   tt_call_graph_sampled(&profile->graph, builder, hits.node_id),
                                   (uint32_t)TT_MIN(hits.count, UINT32_MAX)};
        tt_trace_allocated(builder->trace, TT_PUSH(&profile->samples, sample));
    }
    if (total)
        tt_warn(&builder->trace->warnings, TT_WARN_HIT_COUNTS_ONLY, 1, "%s", builder->path);
}

static void check_coverage(const tt_samples *samples, struct tt_builder *builder, int64_t span)
{
    if (!samples->count)
        return;
    int64_t covered =
        tt_add(tt_subtract(TT_LAST(samples).ts, samples->items->ts), TT_LAST(samples).dur);
    if (covered < span / 4)
        tt_warn(&builder->trace->warnings, TT_WARN_SPARSE_SAMPLES, 1, "%s: %.1f ms of %.1f",
                builder->path, (double)covered / 1e6, (double)span / 1e6);
}

static void keep_line_hits(const struct tt_v8_profile *profile, struct tt_trace *trace)
{
    for (size_t i = 0; i < profile->hits.count; i++) {
        struct tt_v8_hits hits = profile->hits.items[i];
        uint32_t stack = hits.line ? tt_call_graph_find(&profile->graph, hits.node_id) : 0;
        if (stack)
            tt_trace_allocated(
                trace,
                TT_PUSH(&trace->line_hits, (struct tt_line_hits){trace->stacks.items[stack].frame,
                                                                 hits.line, hits.count}));
    }
}

static int64_t time_of(const struct tt_v8_profile *profile, struct tt_v8_time time)
{
    return profile->is_old_form ? time.if_seconds : time.if_micros;
}

void tt_v8_profile_attach(struct tt_v8_profile *profile, struct tt_builder *builder,
                          uint32_t thread, int64_t start)
{
    struct tt_trace *trace = builder->trace;
    int64_t end = start == TT_NONE ? time_of(profile, profile->end) : TT_NONE;
    if (start == TT_NONE)
        start = time_of(profile, profile->start);
    if (start == TT_NONE || end <= start)
        end = TT_NONE;
    if (start == TT_NONE)
        start = 0;
    int64_t span = end == TT_NONE ? 0 : tt_subtract(end, start);

    tt_call_graph_resolve(&profile->graph, builder);
    if (span && !profile->id_count) {
        spread_hit_counts(profile, builder, start, span);
    } else {
        if (span && !profile->time_count)
            space_evenly(profile, start, span);
        time_samples(profile, builder, start, end);
        check_coverage(&profile->samples, builder, span);
    }
    keep_line_hits(profile, trace);
    tt_samples_give(trace, &profile->samples, &trace->threads.items[thread].samples);
}
