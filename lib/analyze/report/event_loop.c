/* An event loop that records no tasks, as Node's does not. Its blocks are inferred: from a profile,
 * or from the thread's CPU clock. Start-up, before the loop has first waited, is no block. */
#include "analyze/report/sections.h"
#include "base/sort.h"
#include "runtime/classify.h"
#include "runtime/node.h"
#include "runtime/roles.h"

/* On a crowded machine a busy thread may get only a part of a CPU. An idle one uses next to none.
 */
enum { BUSY_WALL_PER_CPU = 5 };

struct loop {
    const struct tt_selection *selection;
    struct tt_report *report;
    uint32_t thread;
};

static bool is_block(const struct loop *loop, struct tt_interval interval)
{
    return tt_subtract(interval.end, interval.start) > loop->report->long_task_ns &&
           tt_window_touches(&loop->selection->window, interval);
}

static bool add_block(const struct loop *loop, struct tt_interval interval, uint32_t trigger,
                      uint32_t entry)
{
    return TT_PUSH(&loop->report->blocks, (struct tt_task){interval, loop->thread, trigger, entry});
}

/* The outermost frame of a stack, and its outermost named function of the user's own. */
struct origin {
    uint32_t root, entry;
};

static struct origin *find_origins(const struct tt_trace *trace)
{
    struct origin *origins = tt_allocate(trace->stacks.count, sizeof *origins);
    for (size_t id = 1; origins && id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        const struct tt_frame *frame = &trace->frames.items[stack.frame];
        origins[id] = stack.parent ? origins[stack.parent] : (struct origin){stack.frame};
        if (!origins[id].entry && frame->kind == TT_KIND_CODE && frame->name)
            origins[id].entry = stack.frame;
    }
    return origins;
}

/* The entry that most of the samples have, by Boyer and Moore's vote, or else their root. */
static uint32_t entry_of(const struct origin *origins, const struct tt_sample *samples,
                         size_t count)
{
    uint32_t entry = 0;
    size_t lead = 0, votes = 0;
    for (size_t i = 0; i < count; i++) {
        entry = lead ? entry : origins[samples[i].stack].entry;
        lead = origins[samples[i].stack].entry == entry ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; i < count; i++)
        votes += origins[samples[i].stack].entry == entry;
    return entry && votes > count / 2 ? entry : origins[samples->stack].root;
}

/* When the thread's process took in a request, which shows that its loop was turning. */
static bool list_arrivals(const struct loop *loop, tt_integers *times)
{
    const struct tt_trace *trace = loop->selection->trace;
    const tt_requests *requests = &loop->report->requests;
    uint32_t process = trace->threads.items[loop->thread].process;
    for (size_t i = 0; i < requests->count; i++) {
        const struct tt_request *request = &requests->items[i];
        if (!request->outgoing && trace->tracks.items[request->track].process == process &&
            !TT_PUSH(times, request->ts))
            return false;
    }
    return TT_PUSH(times, INT64_MAX) && tt_sort_integers(times->items, times->count);
}

/* A block is a run of samples under one callback. */
static bool find_sampled_blocks(const struct loop *loop, const tt_samples *samples)
{
    const struct tt_trace *trace = loop->selection->trace;
    const struct tt_sample *all = samples->items;
    size_t first = 0, arrival = 0;
    while (first < samples->count &&
           trace->frames.items[trace->stacks.items[all[first].stack].frame].kind != TT_KIND_IDLE)
        first++;
    if (first == samples->count || !tt_trace_has_clock(trace))
        return true;
    loop->report->has_loop = true;
    tt_integers arrivals = {0};
    struct origin *origins = find_origins(trace);
    bool ok = origins && list_arrivals(loop, &arrivals);
    for (size_t end; ok && first < samples->count; first = end) {
        uint32_t root = origins[all[first].stack].root;
        while (arrival + 1 < arrivals.count && arrivals.items[arrival] <= all[first].ts)
            arrival++;
        for (end = first + 1; end < samples->count && origins[all[end].stack].root == root &&
                              all[end].ts < arrivals.items[arrival];)
            end++;
        struct tt_interval interval = {all[first].ts, tt_add(all[end - 1].ts, all[end - 1].dur)};
        bool is_work = !tt_frame_has(trace, root, TT_TRAIT_PSEUDO) || tt_is_gc_pause(trace, root);
        if (is_work && end - first > 1 && is_block(loop, interval)) {
            uint32_t entry = entry_of(origins, all + first, end - first);
            ok = add_block(loop, interval, trace->frames.items[entry].name, entry);
        }
    }
    free(arrivals.items);
    free(origins);
    return ok;
}

/* From when on a stretch without events is one without a turn of the loop; INT64_MAX if never. */
static bool find_first_step(const struct loop *loop, const uint8_t *roles, int64_t *ts)
{
    const struct tt_trace *trace = loop->selection->trace;
    tt_role_events steps = {0};
    bool ok = tt_list_role_events(trace, roles, TT_ROLE(LOOP_STEP), &steps);
    *ts = INT64_MAX;
    for (size_t i = 0; i < steps.count; i++)
        if (trace->tracks.items[steps.items[i].track].thread == loop->thread)
            *ts = TT_MIN(*ts, steps.items[i].ts);
    free(steps.items);
    return ok;
}

/* By its start, the route of each request that the thread served. */
static bool index_routes(const struct loop *loop, struct tt_map *routes)
{
    const tt_requests *requests = &loop->report->requests;
    for (size_t i = 0; i < requests->count; i++)
        if (!requests->items[i].outgoing &&
            !tt_map_put(routes, (struct tt_key){.a = (uint64_t)requests->items[i].ts},
                        requests->items[i].route))
            return false;
    return true;
}

static bool find_clock_blocks(const struct loop *loop, const tt_cpu_readings *clock,
                              int64_t first_step, struct tt_window *busy)
{
    struct tt_map routes = {0};
    uint32_t route = 0; /* of the last request to begin since the thread was idle */
    bool ok = index_routes(loop, &routes);
    loop->report->has_loop |= first_step != INT64_MAX;
    for (size_t i = 1; ok && i < clock->count; i++) {
        const struct tt_cpu_reading *from = &clock->items[i - 1], *to = &clock->items[i];
        struct tt_interval gap = {from->ts, to->ts};
        int64_t wall = tt_subtract(gap.end, gap.start), cpu = tt_subtract(to->cpu_ts, from->cpu_ts);
        bool is_busy = cpu >= wall / BUSY_WALL_PER_CPU && first_step != INT64_MAX;
        uint32_t begun = tt_map_get(&routes, (struct tt_key){.a = (uint64_t)gap.start});
        route = !is_busy ? 0 : begun ? begun : route;
        if (!is_busy)
            gap.end = tt_add(gap.start, TT_MIN(cpu, wall));
        ok = tt_window_add(busy, gap) && (!is_busy || gap.start < first_step ||
                                          !is_block(loop, gap) || add_block(loop, gap, route, 0));
    }
    tt_map_release(&routes);
    return ok && tt_window_close(busy, (struct tt_interval){-INT64_MAX, INT64_MAX});
}

bool tt_report_loop(const struct tt_selection *selection, const uint8_t *roles, uint32_t track,
                    const struct tt_cpu_use *cpu, struct tt_report *report, struct tt_window *busy)
{
    const struct tt_trace *trace = selection->trace;
    struct loop loop = {selection, report, trace->tracks.items[track].thread};
    const struct tt_thread *thread = &trace->threads.items[loop.thread];
    if (tt_is_worker(trace, loop.thread)) /* blocking is what it is for */
        return true;
    if (tt_timeline_is_plain_samples(trace, track, selection->timeline) ||
        (tt_thread_is_fully_sampled(thread) && selection->timeline.samples))
        return find_sampled_blocks(&loop, &thread->samples);
    if (!thread->is_main || thread->track != track || !selection->timeline.events)
        return true;
    int64_t first_step;
    return !cpu->readings.count || (find_first_step(&loop, roles, &first_step) &&
                                    find_clock_blocks(&loop, &cpu->readings, first_step, busy));
}
