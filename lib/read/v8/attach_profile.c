/* From a parsed profile to a thread's samples, by the rules of DevTools' Performance panel. */
#include "model/builder.h"
#include "model/profile_builder.h"
#include "read/v8/cpu_profile.h"

/* What the engine was doing, as a stack of one frame can say. */
enum state { IN_CODE, IN_PROGRAM, IDLE, COLLECTING };

/* Of each of the profile's stacks. The states stay in the cache, as the stacks do not. */
struct states {
    size_t first_stack;
    uint8_t *of_stack;
    uint32_t *bottoms;     /* the stack of one frame that each grows from */
    uint32_t *collections; /* each with the collector on top, once that is needed */
};

static enum state state_called(struct tt_str name)
{
    if (tt_str_is(name, "(program)"))
        return IN_PROGRAM;
    if (tt_str_is(name, "(idle)"))
        return IDLE;
    return tt_str_is(name, "(garbage collector)") ? COLLECTING : IN_CODE;
}

static bool find_states(const struct tt_trace *trace, struct states *states)
{
    const struct tt_stack *stacks = trace->stacks.items + states->first_stack;
    size_t count = trace->stacks.count - states->first_stack;
    states->of_stack = tt_allocate(count, sizeof *states->of_stack);
    states->bottoms = tt_allocate(count, sizeof *states->bottoms);
    states->collections = tt_allocate(count, sizeof *states->collections);
    if (!states->of_stack || !states->bottoms || !states->collections)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = stacks[i].parent;
        states->bottoms[i] = parent ? states->bottoms[parent - states->first_stack] : i;
        if (!parent)
            states->of_stack[i] = (uint8_t)state_called(tt_frame_name(trace, stacks[i].frame));
    }
    return true;
}

static enum state state_of(struct states states, uint32_t stack)
{
    return states.of_stack[stack - states.first_stack];
}

/* V8 reports (program) when it fails to unwind a stack. Between two samples of one call, that is
 * more likely than a real pause. */
static bool is_failed_unwind(struct states states, uint32_t before, uint32_t after)
{
    return state_of(states, before) == IN_CODE && state_of(states, after) == IN_CODE &&
           states.bottoms[before - states.first_stack] ==
               states.bottoms[after - states.first_stack];
}

/* V8 records no stack while it collects garbage, so the code sampled last is taken as the cause. */
static uint32_t stack_collection(struct tt_trace *trace, struct states states, uint32_t cause,
                                 uint32_t collector)
{
    uint32_t *made = &states.collections[cause - states.first_stack];
    struct tt_stack on_top = {cause, trace->stacks.items[collector].frame};
    if (!*made)
        *made = TT_TRACE_ADD(trace, stacks, on_top);
    return *made;
}

/* `originals`, which may be NULL, gets the samples that are changed, as they were. */
static void repair_stacks(struct tt_trace *trace, struct states states, const tt_samples *samples,
                          tt_samples *originals)
{
    uint32_t before = 0, cause = 0;
    for (size_t i = 0, count = samples->count; i < count; i++) {
        struct tt_sample *sample = &samples->items[i];
        const struct tt_sample original = *sample;
        enum state state = state_of(states, sample->stack);
        if (state == IN_PROGRAM && i && i + 1 < count &&
            is_failed_unwind(states, before, sample[1].stack))
            sample->stack = before;
        before = sample->stack;
        if (state != COLLECTING)
            cause = before;
        else if (cause && state_of(states, cause) != IDLE)
            sample->stack = stack_collection(trace, states, cause, before);
        if (originals && sample->stack != original.stack)
            tt_trace_allocated(trace, TT_PUSH(originals, original));
    }
}

void tt_v8_profile_drop_incomplete(struct tt_v8_profile *profile, struct tt_builder *builder)
{
    size_t count = TT_MIN(profile->id_count, profile->time_count);
    bool has_extra_timestamp = profile->times_are_absolute && profile->time_count == count + 1;
    if (profile->id_count != profile->time_count && !has_extra_timestamp)
        tt_warn(&builder->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                "%s: %zu samples but %zu times", builder->path, profile->id_count,
                profile->time_count);

    size_t first = profile->id_count - TT_MIN(profile->id_count, profile->lines.count);
    bool has_columns = profile->columns.count == profile->lines.count;
    for (size_t i = first; i < count; i++) {
        struct tt_v8_hits hits = {profile->samples.items[i].stack, profile->lines.items[i - first],
                                  1, has_columns ? profile->columns.items[i - first] : 0};
        if (hits.line)
            tt_trace_allocated(builder->trace, TT_PUSH(&profile->hits, hits));
    }
    profile->lines.count = profile->columns.count = 0;
    profile->samples.count = profile->id_count = profile->time_count = profile->chunk_start = count;
}

/* For a profile that says in what order its samples came, but not when. */
static void space_evenly(struct tt_v8_profile *profile, int64_t start, int64_t interval)
{
    int64_t count = (int64_t)profile->id_count;
    for (int64_t i = 0; i < count; i++)
        profile->samples.items[i].ts = start + tt_portion(interval, i, count);
    profile->time_count = profile->id_count;
    profile->times_are_absolute = true;
}

static void time_samples(struct tt_v8_profile *profile, struct tt_builder *builder, int64_t start,
                         int64_t end)
{
    tt_v8_profile_drop_incomplete(profile, builder);
    tt_samples *samples = &profile->samples;
    int64_t ts = start;
    const bool are_absolute = profile->times_are_absolute;
    for (size_t i = 0, count = samples->count; i < count; i++) {
        struct tt_sample *sample = &samples->items[i];
        if (sample->ts == TT_NONE)
            tt_warn(&builder->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                    "%s: a sample's time is not a number", builder->path);
        else
            ts = are_absolute ? sample->ts : tt_add(ts, sample->ts);
        sample->ts = ts;
        sample->stack = tt_call_graph_sampled(&profile->graph, builder, sample->stack);
    }
    tt_samples_measure(builder->trace, samples, end);
}

static void spread_hit_counts(struct tt_v8_profile *profile, struct tt_builder *builder,
                              int64_t start, int64_t interval)
{
    int64_t total = 0, done = 0;
    for (size_t i = 0; i < profile->hits.count; i++)
        total = tt_add(total, profile->hits.items[i].line ? 0 : profile->hits.items[i].count);
    profile->samples.count = 0;
    for (size_t i = 0; i < profile->hits.count; i++) {
        struct tt_v8_hits hits = profile->hits.items[i];
        if (hits.line)
            continue;
        int64_t from = tt_portion(interval, done, total);
        done = tt_add(done, hits.count);
        struct tt_sample sample = {start + from, tt_portion(interval, done, total) - from,
                                   tt_call_graph_sampled(&profile->graph, builder, hits.node_id),
                                   (uint32_t)TT_MIN(hits.count, UINT32_MAX)};
        tt_trace_allocated(builder->trace, TT_PUSH(&profile->samples, sample));
    }
    if (total)
        tt_warn(&builder->trace->warnings, TT_WARN_HIT_COUNTS_ONLY, 1, "%s", builder->path);
}

/* For code that it has inlined, V8 can give the caller the callee's line, which may be one of
 * another script. A line above the caller's start is known to be such a line. */
static void keep_line_hits(const struct tt_v8_profile *profile, const struct tt_builder *builder)
{
    struct tt_trace *trace = builder->trace;
    for (size_t i = 0; i < profile->hits.count; i++) {
        struct tt_v8_hits hits = profile->hits.items[i];
        uint32_t stack = hits.line ? tt_call_graph_find(&profile->graph, hits.node_id) : 0;
        struct tt_line_hits kept = {trace->stacks.items[stack].frame, hits.line, hits.count,
                                    hits.column};
        if (builder->salvage && hits.line < trace->frames.items[kept.frame].line)
            kept.line = kept.column = 0;
        if (stack)
            tt_trace_allocated(trace, TT_PUSH(&trace->line_hits, kept));
    }
}

/* A profile does not name its producer, but workerd has its own writer with two habits. It writes
 * the empty lists that V8's inspector leaves out, as some converters do too. And it follows each
 * node with its last child, where the others follow it with its first. */
static bool is_from_workerd(const struct tt_v8_profile *profile)
{
    const struct tt_call_graph *graph = &profile->graph;
    if (!profile->root_has_empty_ticks || !profile->id_count || !profile->time_count)
        return false;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const struct tt_graph_edge *edge = &graph->edges.items[i];
        bool is_last = i + 1 == graph->edges.count || edge[1].parent_id != edge->parent_id;
        if (is_last && tt_id_map_get(&graph->indexes, edge->child_id) !=
                           tt_id_map_get(&graph->indexes, edge->parent_id) + 1)
            return false;
    }
    return graph->edges.count > 0;
}

/* `hitCount` counts only the samples that the timer asked for. Those of a deoptimization are in the
 * list of samples too. The profile's stacks are those from `first_stack` on. */
static void count_extra_samples(const struct tt_v8_profile *profile, struct tt_trace *trace,
                                size_t first_stack, struct tt_thread *thread)
{
    if (trace->out_of_memory || !profile->hits.count)
        return;
    size_t count = trace->stacks.count - first_stack;
    int64_t *extra = tt_allocate(count, sizeof *extra);
    if (!tt_trace_allocated(trace, extra != NULL))
        return;
    for (size_t i = 0; i < profile->samples.count; i++)
        extra[profile->samples.items[i].stack - first_stack]++;
    for (size_t i = 0; i < profile->hits.count; i++) {
        struct tt_v8_hits hits = profile->hits.items[i];
        uint32_t stack = hits.line ? 0 : tt_call_graph_find(&profile->graph, hits.node_id);
        if (stack)
            extra[stack - first_stack] = tt_subtract(extra[stack - first_stack], hits.count);
    }
    for (size_t i = 0; i < count; i++) {
        struct tt_extra_samples of_stack = {(uint32_t)(first_stack + i), (uint32_t)extra[i]};
        if (extra[i] > 0)
            tt_trace_allocated(trace, TT_PUSH(&thread->extra_samples, of_stack));
    }
    free(extra);
}

static int64_t time_of(const struct tt_v8_profile *profile, struct tt_v8_time time)
{
    return profile->is_old_form ? time.if_seconds : time.if_micros;
}

void tt_v8_profile_attach(struct tt_v8_profile *profile, struct tt_builder *builder,
                          uint32_t thread, int64_t start)
{
    struct tt_trace *trace = builder->trace;
    const bool is_whole = start == TT_NONE; /* and not made of chunks */
    int64_t end = is_whole ? time_of(profile, profile->end) : TT_NONE;
    if (is_whole)
        start = time_of(profile, profile->start);
    if (start == TT_NONE || end <= start)
        end = TT_NONE;
    if (start == TT_NONE)
        start = 0;
    int64_t interval = end == TT_NONE ? 0 : tt_subtract(end, start);

    const bool from_workerd = is_whole && is_from_workerd(profile);
    struct states states = {.first_stack = trace->stacks.count};
    tt_call_graph_resolve(&profile->graph, builder);
    struct tt_thread *sampled = &trace->threads.items[thread];
    if (interval && !profile->id_count) {
        spread_hit_counts(profile, builder, start, interval);
    } else {
        if (interval && !profile->time_count)
            space_evenly(profile, start, interval);
        time_samples(profile, builder, start, end);
        if (from_workerd)
            count_extra_samples(profile, trace, states.first_stack, sampled);
        if (!trace->out_of_memory && tt_trace_allocated(trace, find_states(trace, &states)))
            repair_stacks(trace, states, &profile->samples,
                          is_whole ? &sampled->stackless_samples : NULL);
        free(states.of_stack);
        free(states.bottoms);
        free(states.collections);
    }
    keep_line_hits(profile, builder);
    tt_samples_give(trace, &profile->samples, &sampled->samples);
    if (is_whole && thread) {
        sampled->profile_start = start;
        sampled->profile_end = tt_add(start, interval);
        sampled->profile_path = tt_trace_intern(trace, tt_str_of(builder->path));
        sampled->is_workerd_profile = from_workerd;
    }
}

/* A sampling heap profile is the old form of a CPU profile, with bytes in place of hit counts. */
void tt_v8_profile_attach_heap(struct tt_v8_profile *profile, struct tt_builder *builder)
{
    struct tt_profile_builder profile_builder = {builder};
    uint32_t thread = tt_profile_builder_thread(&profile_builder, 0);
    tt_profile_builder_offer(&profile_builder, tt_str_of("bytes"));
    tt_profile_builder_set_unit(&profile_builder, tt_str_of("bytes"));
    tt_call_graph_resolve(&profile->graph, builder);
    for (size_t i = 0; i < profile->hits.count; i++) {
        struct tt_v8_hits hits = profile->hits.items[i];
        uint32_t stack = tt_call_graph_sampled(&profile->graph, builder, hits.node_id);
        tt_profile_builder_add(&profile_builder, thread,
                               (struct tt_sample){TT_NONE, hits.count, stack, 0});
    }
    tt_profile_builder_end(&profile_builder);
}
