#include "analyze/report/event_loop.h"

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
struct tt_stack_origin {
    uint32_t root, entry;
};

static struct tt_stack_origin *find_origins(const struct tt_trace *trace)
{
    struct tt_stack_origin *origins = tt_allocate(trace->stacks.count, sizeof *origins);
    for (size_t id = 1; origins && id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        const struct tt_frame *frame = &trace->frames.items[stack.frame];
        origins[id] = stack.parent ? origins[stack.parent] : (struct tt_stack_origin){stack.frame};
        if (!origins[id].entry && frame->kind == TT_KIND_CODE && frame->name)
            origins[id].entry = stack.frame;
    }
    return origins;
}

/* The entry that most of the samples have, by Boyer and Moore's vote, or else their root. */
static uint32_t entry_of(const struct tt_stack_origin *origins, const struct tt_sample *samples,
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

/* A process took in a request, which shows that its loop was turning. */
struct tt_arrival {
    int64_t process; /* first, for tt_count_up_to() */
    int64_t ts;
};

static int compare_arrivals(const void *a, const void *b, const void *context)
{
    const struct tt_arrival *x = a, *y = b;
    (void)context;
    return x->process != y->process ? TT_COMPARE(x->process, y->process) : TT_COMPARE(x->ts, y->ts);
}

static bool index_samples(struct tt_loop_finder *finder)
{
    const struct tt_trace *trace = finder->selection->trace;
    const tt_requests *requests = &finder->report->requests;
    for (size_t i = 0; i < requests->count; i++) {
        const struct tt_request *request = &requests->items[i];
        struct tt_arrival arrival = {trace->tracks.items[request->track].process, request->ts};
        if (!request->outgoing && !TT_PUSH(&finder->arrivals, arrival))
            return false;
    }
    finder->origins = find_origins(trace);
    return finder->origins && tt_sort(finder->arrivals.items, finder->arrivals.count,
                                      sizeof *finder->arrivals.items, compare_arrivals, NULL);
}

/* The first arrival after `ts`, or INT64_MAX. Calls come in order of time, and move `next` on. */
static int64_t arrival_after(const struct tt_loop_finder *finder, uint32_t process, size_t *next,
                             int64_t ts)
{
    const struct tt_arrival *arrivals = finder->arrivals.items;
    for (; *next < finder->arrivals.count && arrivals[*next].process == process; ++*next)
        if (arrivals[*next].ts > ts)
            return arrivals[*next].ts;
    return INT64_MAX;
}

/* A block is a run of samples under one callback. */
static bool find_sampled_blocks(struct tt_loop_finder *finder, const struct loop *loop,
                                const tt_samples *samples)
{
    const struct tt_trace *trace = loop->selection->trace;
    const struct tt_sample *all = samples->items;
    size_t first = 0;
    while (first < samples->count &&
           trace->frames.items[trace->stacks.items[all[first].stack].frame].kind != TT_KIND_IDLE)
        first++;
    if (first == samples->count || !tt_trace_has_clock(trace))
        return true;
    loop->report->has_loop = true;
    if (!finder->origins && !index_samples(finder))
        return false;
    const struct tt_stack_origin *origins = finder->origins;
    uint32_t process = trace->threads.items[loop->thread].process;
    size_t next = tt_count_up_to(finder->arrivals.items, finder->arrivals.count,
                                 sizeof *finder->arrivals.items, (int64_t)process - 1);
    bool ok = true;
    for (size_t end; ok && first < samples->count; first = end) {
        uint32_t root = origins[all[first].stack].root;
        int64_t arrival = arrival_after(finder, process, &next, all[first].ts);
        for (end = first + 1;
             end < samples->count && origins[all[end].stack].root == root && all[end].ts < arrival;)
            end++;
        struct tt_interval interval = {all[first].ts, tt_sample_interval(&all[end - 1]).end};
        bool is_work = !tt_frame_has(trace, root, TT_TRAIT_PSEUDO) || tt_is_gc_pause(trace, root);
        if (is_work && end - first > 1 && is_block(loop, interval)) {
            uint32_t entry = entry_of(origins, all + first, end - first);
            ok = add_block(loop, interval, trace->frames.items[entry].name, entry);
        }
    }
    return ok;
}

/* From a thread's first step on, a stretch without events is one without a turn of the loop. It is
 * INT64_MAX if there is none. */
static bool find_first_steps(struct tt_loop_finder *finder)
{
    const struct tt_trace *trace = finder->selection->trace;
    tt_role_events steps = {0};
    int64_t *first = finder->first_steps = tt_allocate(trace->threads.count, sizeof *first);
    bool ok = first && tt_list_role_events(trace, finder->roles, TT_ROLE(LOOP_STEP), &steps);
    for (size_t id = 0; ok && id < trace->threads.count; id++)
        first[id] = INT64_MAX;
    for (size_t i = steps.count; ok && i-- > 0;)
        first[trace->tracks.items[steps.items[i].track].thread] = steps.items[i].ts;
    free(steps.items);
    return ok;
}

static bool index_routes(struct tt_loop_finder *finder)
{
    const tt_requests *requests = &finder->report->requests;
    for (size_t i = 0; i < requests->count; i++)
        if (!requests->items[i].outgoing &&
            !tt_map_put(&finder->routes, (struct tt_key){.a = (uint64_t)requests->items[i].ts},
                        requests->items[i].route))
            return false;
    return true;
}

static bool find_clock_blocks(struct tt_loop_finder *finder, const struct loop *loop,
                              const tt_cpu_readings *clock, struct tt_window *busy)
{
    if (!finder->first_steps && !(find_first_steps(finder) && index_routes(finder)))
        return false;
    int64_t first_step = finder->first_steps[loop->thread];
    uint32_t route = 0; /* of the last request to begin since the thread was idle */
    bool ok = true;
    loop->report->has_loop |= first_step != INT64_MAX;
    for (size_t i = 1; ok && i < clock->count; i++) {
        const struct tt_cpu_reading *from = &clock->items[i - 1], *to = &clock->items[i];
        struct tt_interval gap = {from->ts, to->ts};
        int64_t wall = tt_subtract(gap.end, gap.start), cpu = tt_subtract(to->cpu_ts, from->cpu_ts);
        bool is_busy = cpu >= wall / BUSY_WALL_PER_CPU && first_step != INT64_MAX;
        uint32_t begun = tt_map_get(&finder->routes, (struct tt_key){.a = (uint64_t)gap.start});
        route = !is_busy ? 0 : begun ? begun : route;
        if (!is_busy)
            gap.end = tt_add(gap.start, TT_MIN(cpu, wall));
        ok = tt_window_add(busy, gap) && (!is_busy || gap.start < first_step ||
                                          !is_block(loop, gap) || add_block(loop, gap, route, 0));
    }
    return ok && tt_window_close(busy, (struct tt_interval){-INT64_MAX, INT64_MAX});
}

bool tt_report_loop(struct tt_loop_finder *finder, uint32_t track, const struct tt_cpu_use *cpu,
                    struct tt_window *busy)
{
    const struct tt_selection *selection = finder->selection;
    const struct tt_trace *trace = selection->trace;
    struct loop loop = {selection, finder->report, trace->tracks.items[track].thread};
    const struct tt_thread *thread = &trace->threads.items[loop.thread];
    if (tt_is_worker(trace, loop.thread)) /* blocking is what it is for */
        return true;
    if (tt_timeline_is_plain_samples(trace, track, selection->timeline) ||
        (tt_thread_is_fully_sampled(thread) && selection->timeline.samples))
        return find_sampled_blocks(finder, &loop, &thread->samples);
    if (!thread->is_main || thread->track != track || !selection->timeline.events)
        return true;
    return !cpu->readings.count || find_clock_blocks(finder, &loop, &cpu->readings, busy);
}

void tt_loop_finder_release(struct tt_loop_finder *finder)
{
    free(finder->origins);
    free(finder->arrivals.items);
    free(finder->first_steps);
    tt_map_release(&finder->routes);
}
