/* workerd's inspector gives a CPU profile for each Worker. A profile does not name its Worker, is
 * on another clock than the trace, and has next to no samples while the Worker is not running. The
 * trace's turns make up for all three, and a recording's manifest for the first. */
#include "runtime/sample_gaps.h"
#include "runtime/workerd/contexts.h"
#include "runtime/workerd/workerd.h"

/* Of the samples in code. A few fall between turns, and a sampler that is starved lags. */
enum { LEAST_PERCENT_IN_TURNS = 80, MOST_PERCENT_LEFT_OUT = 5 };

/* V8 records a slice with this name at most some tens of microseconds after a profile starts. */
#define START_PROFILING "CpuProfiler::StartProfiling"
enum { START_SLACK_NS = 2000000 };

/* The thread that runs the Workers. */
struct host {
    uint32_t thread;
    TT_VECTOR(struct tt_stated_slice) turns;
    tt_integers profile_starts;
};

static bool find_turns(const struct tt_trace *trace, struct host *host)
{
    const tt_events *events = &trace->tracks.items[trace->threads.items[host->thread].track].events;
    uint32_t category = tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_TURNS));
    uint32_t start = tt_pool_find(&trace->strings, tt_str_of(START_PROFILING));
    bool ok = true;
    for (size_t i = 0; ok && i < events->count; i++) {
        const struct tt_event *event = &events->items[i];
        const struct tt_frame *frame = &trace->frames.items[event->frame];
        if (category && frame->category == category)
            ok = TT_PUSH(&host->turns,
                         (struct tt_stated_slice){tt_event_interval(event), frame->name});
        else if (start && frame->name == start)
            ok = TT_PUSH(&host->profile_starts, event->ts);
    }
    return ok;
}

static const struct tt_frame *leaf_of(const struct tt_trace *trace, const struct tt_sample *sample)
{
    return &trace->frames.items[trace->stacks.items[sample->stack].frame];
}

/* The turn at `ts`, or NULL. Calls come in order of time, and `next` starts at 0. */
static const struct tt_stated_slice *turn_at(const struct host *host, size_t *next, int64_t ts)
{
    while (*next < host->turns.count && host->turns.items[*next].interval.end <= ts)
        ++*next;
    return *next < host->turns.count && host->turns.items[*next].interval.start <= ts
               ? &host->turns.items[*next]
               : NULL;
}

/* Where a profile's samples in code fall. */
struct fit {
    uint32_t worker; /* in whose turns most of them do */
    int64_t all, in_trace, in_any_turn, in_its_turns;
};

static struct fit measure_fit(struct tt_trace *trace, const struct host *host,
                              const struct tt_thread *profile)
{
    const tt_samples *samples = &profile->samples;
    const struct tt_thread *thread = &trace->threads.items[host->thread];
    const struct tt_track *track = &trace->tracks.items[thread->track];
    struct tt_id_map counts = {0}; /* by Worker */
    struct fit fit = {0};
    uint32_t named =
        profile->profile_worker ? tt_workerd_turn_name(trace, profile->profile_worker) : 0;
    for (size_t i = 0, next = 0; i < samples->count; i++) {
        if (leaf_of(trace, &samples->items[i])->traits & TT_TRAIT_PSEUDO)
            continue;
        int64_t ts = tt_add(samples->items[i].ts, thread->monotonic_offset);
        const struct tt_stated_slice *turn = turn_at(host, &next, ts);
        fit.all++;
        fit.in_trace += ts >= track->events.items->ts && ts <= track->end_ts;
        fit.in_any_turn += turn != NULL;
        uint32_t count = turn ? tt_id_map_get(&counts, turn->worker) + 1 : 0;
        tt_trace_allocated(trace, !turn || tt_id_map_put(&counts, turn->worker, count));
        if (turn && count > fit.in_its_turns && (!named || turn->worker == named)) {
            fit.in_its_turns = count;
            fit.worker = turn->worker;
        }
    }
    tt_id_map_release(&counts);
    return fit;
}

/* Whether the trace shows the profile being started, which it can only with the category v8. */
static bool saw_start(const struct host *host, int64_t ts)
{
    for (size_t i = 0; i < host->profile_starts.count; i++)
        if (host->profile_starts.items[i] > tt_subtract(ts, START_SLACK_NS) &&
            host->profile_starts.items[i] < tt_add(ts, START_SLACK_NS))
            return true;
    return false;
}

static bool is_told_by_start(const struct tt_trace *trace, const struct host *host)
{
    return host->profile_starts.count && !trace->warnings.of[TT_WARN_DATA_LOST].count;
}

/* This reads no samples, because it is asked for every profile and every host. */
static bool starts_in_run(const struct tt_trace *trace, const struct host *host,
                          const struct tt_thread *profile)
{
    const struct tt_thread *thread = &trace->threads.items[host->thread];
    const struct tt_track *track = &trace->tracks.items[thread->track];
    int64_t start = tt_add(profile->profile_start, thread->monotonic_offset);
    if (is_told_by_start(trace, host))
        return saw_start(host, start);
    /* A client starts a profile once the server is up, so the trace has begun by then. */
    return profile->is_workerd_profile && start <= track->end_ts &&
           (trace->warnings.of[TT_WARN_DATA_LOST].count || start >= track->events.items->ts);
}

static bool fits_run(const struct tt_trace *trace, const struct host *host,
                     const struct tt_thread *profile, struct fit fit)
{
    if (is_told_by_start(trace, host) || profile->profile_worker) /* or the manifest vouches */
        return true;
    int64_t expected = trace->warnings.of[TT_WARN_DATA_LOST].count ? fit.in_any_turn : fit.in_trace;
    return !host->turns.count || (fit.in_its_turns * 100 >= expected * LEAST_PERCENT_IN_TURNS &&
                                  (fit.in_its_turns || !fit.all));
}

/* The reader gave (program) and GC samples the stack of the code that was sampled last. That is
 * taken back where the code ran in another turn, and so perhaps for another request. */
static void restore_stacks(const struct host *host, int64_t offset, struct tt_thread *profile)
{
    const tt_samples *originals = &profile->stackless_samples;
    const struct tt_stated_slice *turn_of_code = NULL;
    for (size_t i = 0, next = 0, original = 0;
         original < originals->count && i < profile->samples.count; i++) {
        struct tt_sample *sample = &profile->samples.items[i];
        const struct tt_stated_slice *turn = turn_at(host, &next, tt_add(sample->ts, offset));
        if (sample->ts != originals->items[original].ts)
            turn_of_code = turn;
        else if (turn != turn_of_code)
            sample->stack = originals->items[original++].stack;
        else
            original++;
    }
}

/* A sample lasts until the next one in its turn or the turn's end, and the first of a turn reaches
 * back to its start. */
static void cut_to_turns(const struct host *host, uint32_t worker, tt_samples *samples)
{
    const struct tt_stated_slice *last_turn = NULL;
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < samples->count; i++) {
        struct tt_sample sample = samples->items[i];
        const struct tt_stated_slice *turn = turn_at(host, &next, sample.ts);
        if (!turn || turn->worker != worker)
            continue;
        if (turn == last_turn)
            samples->items[kept - 1].dur = tt_subtract(sample.ts, samples->items[kept - 1].ts);
        else
            sample.ts = turn->interval.start;
        sample.dur = tt_subtract(turn->interval.end, sample.ts);
        samples->items[kept++] = sample;
        last_turn = turn;
    }
    samples->count = kept;
}

/* With no turns to go by, what is left is to keep the samples that show a Worker at work. */
static void keep_work(struct tt_trace *trace, struct tt_thread *profile)
{
    tt_samples *samples = &profile->samples;
    size_t kept = 0;
    tt_shorten_samples_before_gaps(trace, samples);
    for (size_t i = 0; i < samples->count; i++) {
        const struct tt_frame *leaf = leaf_of(trace, &samples->items[i]);
        if (!(leaf->traits & TT_TRAIT_PSEUDO) || leaf->kind == TT_KIND_GC)
            samples->items[kept++] = samples->items[i];
    }
    samples->count = kept;
}

static void merge(struct tt_trace *trace, const struct host *host, struct tt_thread *profile,
                  struct fit fit)
{
    struct tt_thread *thread = &trace->threads.items[host->thread];
    const char *path = tt_trace_text(trace, profile->profile_path).ptr;
    restore_stacks(host, thread->monotonic_offset, profile);
    for (size_t i = 0; i < profile->samples.count; i++)
        profile->samples.items[i].ts =
            tt_add(profile->samples.items[i].ts, thread->monotonic_offset);
    tt_drop_extra_samples(trace, profile, &profile->samples);
    if (host->turns.count) {
        cut_to_turns(host, fit.worker, &profile->samples);
        if ((fit.all - fit.in_its_turns) * 100 > fit.all * MOST_PERCENT_LEFT_OUT + 100)
            tt_warn(&trace->warnings, TT_WARN_OUTSIDE_TURNS, fit.all - fit.in_its_turns, "%s",
                    path);
    } else {
        keep_work(trace, profile);
        if (profile->samples.count) /* a Worker that had no request has no turns either */
            tt_warn(&trace->warnings, TT_WARN_NO_TURNS, 1, "%s", path);
    }
    tt_samples_give(trace, &profile->samples, &thread->samples);
    thread->sampled_in_trace = thread->has_bounded_samples = true;
    trace->tracks.items[profile->track].end_ts = TT_NONE;
    tt_note(&trace->warnings, TT_NOTE_MERGED, 1);
}

static bool is_lone_profile(const struct tt_trace *trace, const struct tt_thread *thread)
{
    return thread->profile_path && thread->samples.count && !thread->sampled_in_trace &&
           !trace->tracks.items[thread->track].events.count;
}

static void merge_into(struct tt_trace *trace, uint32_t thread)
{
    struct host host = {thread};
    tt_trace_allocated(trace, find_turns(trace, &host));
    for (size_t id = 1; id < trace->threads.count && !trace->out_of_memory; id++) {
        struct tt_thread *profile = &trace->threads.items[id];
        if (!is_lone_profile(trace, profile) || !starts_in_run(trace, &host, profile))
            continue;
        struct fit fit = measure_fit(trace, &host, profile);
        if (fits_run(trace, &host, profile, fit))
            merge(trace, &host, profile, fit);
    }
    free(host.turns.items);
    free(host.profile_starts.items);
}

/* The profiles were counted in it on their own clock. */
static void measure_extent(struct tt_trace *trace)
{
    trace->start = INT64_MAX;
    trace->end = TT_NONE;
    for (size_t id = 1; id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        const tt_samples *samples = &trace->threads.items[track->thread].samples;
        if (track->events.count)
            trace->start = TT_MIN(trace->start, track->events.items->ts);
        if (samples->count)
            trace->start = TT_MIN(trace->start, samples->items->ts);
        trace->end = TT_MAX(trace->end, track->end_ts);
    }
}

void tt_workerd_merge_profiles(struct tt_trace *trace)
{
    bool has_profiles = false, has_host = false;
    for (size_t id = 1; id < trace->threads.count; id++)
        has_profiles |= is_lone_profile(trace, &trace->threads.items[id]);
    for (uint32_t id = 1; has_profiles && id < trace->threads.count; id++) {
        if (trace->threads.items[id].runs_workers &&
            trace->tracks.items[trace->threads.items[id].track].events.count) {
            has_host = true;
            merge_into(trace, id);
        }
    }
    if (trace->warnings.of[TT_NOTE_MERGED].count)
        measure_extent(trace);
    for (size_t id = 1; has_host && id < trace->threads.count; id++) {
        const struct tt_thread *thread = &trace->threads.items[id];
        if (is_lone_profile(trace, thread) && thread->is_workerd_profile)
            tt_warn(&trace->warnings, TT_WARN_OTHER_RUN, 1, "%s",
                    tt_trace_text(trace, thread->profile_path).ptr);
    }
}
