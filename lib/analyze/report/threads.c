/* One walk of each thread gives its split, those of its long tasks, and the costs of its work. */
#include "analyze/inventory.h"
#include "analyze/report/costs.h"
#include "analyze/report/event_loop.h"
#include "analyze/report/sections.h"
#include "analyze/unfinished_time.h"
#include "runtime/classify.h"
#include "runtime/node.h"

/* Time by frame, to find the one with the most. */
struct self_times {
    int64_t *self;
    tt_ids frames; /* that have any */
};

/* The tasks of the current thread, which come in order of time and do not overlap. */
struct task_cursor {
    tt_tasks *tasks;
    size_t next;
    struct self_times self_times, caller_times;
};

struct totals {
    const struct tt_selection *selection;
    struct tt_report *report;
    struct tt_activities activities;
    struct tt_cost_counter costs;
    struct tt_loop_finder loops;
    struct tt_unfinished_time unfinished;
    int64_t busy;
    bool ok;

    /* Of the current thread. */
    uint32_t thread;
    bool has_pause_slices;
    struct tt_split split;
    struct self_times self_times;
    struct task_cursor long_tasks, blocks;
    struct tt_cpu_use cpu;
    struct tt_window cpu_busy; /* when it was at work with no slice to show for it */
    size_t next_cpu_busy;
    int64_t until, gc_pause;
};

static void add_to_frame(struct totals *totals, struct self_times *self_times, uint32_t frame,
                         int64_t ns, struct tt_hot_spot *hottest)
{
    if (!frame || !ns)
        return;
    int64_t *self = &self_times->self[frame];
    totals->ok &= *self || TT_PUSH(&self_times->frames, frame);
    *self = tt_add(*self, ns);
    if (*self > hottest->self)
        *hottest = (struct tt_hot_spot){frame, *self};
}

static void add_to_split(struct totals *totals, struct self_times *self_times,
                         struct tt_split *split, const struct tt_activity *activity, int64_t ns)
{
    split->parts[activity->part] = tt_add(split->parts[activity->part], ns);
    add_to_frame(totals, self_times, activity->frame, ns, &split->hottest[activity->part]);
}

static void clear(struct self_times *self_times)
{
    for (; self_times->frames.count; self_times->frames.count--)
        self_times->self[TT_LAST(&self_times->frames)] = 0;
}

static void leave_task(struct task_cursor *cursor)
{
    clear(&cursor->self_times);
    clear(&cursor->caller_times);
}

static void add_to_task(struct totals *totals, struct task_cursor *cursor,
                        struct tt_interval interval, const struct tt_activity *activity)
{
    struct tt_task *task = &cursor->tasks->items[cursor->next];
    struct tt_cost cost = tt_cost_of(&totals->cpu, interval);
    add_to_split(totals, &cursor->self_times, &task->split, activity, cost.time);
    add_to_frame(totals, &cursor->caller_times, activity->caller, cost.time, &task->caller);
    if (activity->part != TT_PART_IDLE && !tt_is_startup(&totals->costs, interval.start, activity))
        tt_cost_add(&task->work, cost);
}

static void add_to_tasks(struct totals *totals, struct task_cursor *cursor,
                         struct tt_interval interval, const struct tt_activity *activity)
{
    for (; cursor->next < cursor->tasks->count; cursor->next++) {
        struct tt_interval whole = cursor->tasks->items[cursor->next].interval;
        struct tt_interval common = tt_interval_intersection(interval, whole);
        if (common.start < common.end)
            add_to_task(totals, cursor, common, activity);
        if (interval.end < whole.end)
            return;
        leave_task(cursor);
    }
}

/* In a profile, a pause is a run of samples in the collector. */
static void add_sampled_gc(struct totals *totals, const struct tt_activity *activity, int64_t ns)
{
    const struct tt_trace *trace = totals->selection->trace;
    struct tt_tally *const tallies[] = {&totals->report->gc, &totals->report->minor_gc};
    if (!ns || activity->part != TT_PART_GC || totals->has_pause_slices ||
        !tt_trace_has_clock(trace) || !tt_is_gc_pause(trace, activity->frame) ||
        trace->frames.items[activity->frame].type == TT_FRAME_EVENT) {
        totals->gc_pause = 0;
        return;
    }
    bool begins = !totals->gc_pause;
    int64_t *of_thread = &totals->report->gc_by_thread[totals->thread];
    *of_thread = tt_add(*of_thread, ns);
    totals->gc_pause = tt_add(totals->gc_pause, ns);
    for (size_t i = 0; i < TT_COUNT(tallies); i++) {
        tallies[i]->count += begins;
        tallies[i]->total = tt_add(tallies[i]->total, ns);
        tallies[i]->max = TT_MAX(tallies[i]->max, totals->gc_pause);
    }
}

static void add_time(struct totals *totals, struct tt_interval interval,
                     const struct tt_activity *activity)
{
    struct tt_cost cost = tt_cost_of(&totals->cpu, interval);
    add_to_split(totals, &totals->self_times, &totals->split, activity, cost.time);
    add_to_tasks(totals, &totals->long_tasks, interval, activity);
    add_to_tasks(totals, &totals->blocks, interval, activity);
    add_sampled_gc(totals, activity, cost.time);
    if (cost.time && activity->part != TT_PART_IDLE) {
        tt_cpu_use_add(&totals->cpu, interval, cost, activity->topic == TT_TOPIC_SYNC_CALL);
        tt_count_cost(&totals->costs, interval.start, activity, cost);
        totals->busy = tt_add(totals->busy, cost.time);
        if (activity->is_unfinished)
            tt_unfinished_time_add(&totals->unfinished, totals->selection->trace, activity->frame,
                                   cost.time);
    }
}

/* Where no slice is open, the CPU clock may still show work, though not what it was. */
static void add_time_outside_slices(struct totals *totals, struct tt_interval interval)
{
    static const struct tt_activity idle = {.part = TT_PART_IDLE},
                                    unknown = {.part = TT_PART_OTHER};
    const struct tt_window *cpu_busy = &totals->cpu_busy;
    for (; totals->next_cpu_busy < cpu_busy->parts.count; totals->next_cpu_busy++) {
        struct tt_interval work = cpu_busy->parts.items[totals->next_cpu_busy].interval;
        struct tt_interval common = tt_interval_intersection(interval, work);
        if (common.start < common.end) {
            add_time(totals, (struct tt_interval){interval.start, common.start}, &idle);
            add_time(totals, common, &unknown);
            interval.start = common.end;
        }
        if (interval.end < work.end)
            break;
    }
    add_time(totals, interval, &idle);
}

static void visit(void *context, struct tt_interval interval, const struct tt_activity *activity)
{
    struct totals *totals = context;
    const struct tt_window *cpu_busy = &totals->cpu_busy;
    if (totals->until == TT_NONE && cpu_busy->parts.count &&
        cpu_busy->parts.items[0].interval.start < interval.start)
        add_time_outside_slices(
            totals, (struct tt_interval){cpu_busy->parts.items[0].interval.start, interval.start});
    /* perf samples a thread only while it runs. */
    if (totals->until != TT_NONE && totals->until < interval.start)
        add_time_outside_slices(totals, (struct tt_interval){totals->until, interval.start});
    totals->until = interval.end;
    if (activity->part == TT_PART_IDLE)
        add_time_outside_slices(totals, interval);
    else
        add_time(totals, interval, activity);
}

static bool measure_track(struct totals *totals, const uint8_t *roles, uint32_t track)
{
    struct tt_report *report = totals->report;
    struct tt_window *cpu_busy = &totals->cpu_busy;
    bool has_own_tasks = totals->costs.phases.program == TT_PROGRAM_PAGE;
    totals->long_tasks.next = report->long_tasks.count;
    totals->blocks.next = report->blocks.count;
    totals->next_cpu_busy = 0;
    totals->gc_pause = 0;
    totals->until = TT_NONE;
    bool ok = tt_report_long_tasks(totals->selection, roles, track, report) &&
              (has_own_tasks || tt_report_loop(&totals->loops, track, &totals->cpu, cpu_busy)) &&
              tt_each_activity(&totals->activities, track, visit, totals);
    if (ok && cpu_busy->parts.count) {
        struct tt_interval rest = {
            totals->until == TT_NONE ? cpu_busy->parts.items[0].interval.start : totals->until,
            TT_LAST(&cpu_busy->parts).interval.end};
        if (rest.start < rest.end)
            add_time_outside_slices(totals, rest);
    }
    leave_task(&totals->long_tasks);
    leave_task(&totals->blocks);
    tt_window_release(cpu_busy);
    return ok && totals->ok;
}

/* What was start-up, a sample gap or a wait for a CPU is no block, and a command has nobody to
 * block. */
static void filter_blocks(const struct totals *totals, const struct tt_thread_report *thread,
                          size_t first)
{
    tt_tasks *blocks = &totals->report->blocks;
    size_t kept = first;
    for (size_t i = first; i < blocks->count; i++) {
        struct tt_task block = blocks->items[i];
        int64_t whole = tt_subtract(block.interval.end, block.interval.start);
        int64_t shown = tt_window_overlap(&totals->selection->window, block.interval);
        /* A block that only the clock shows has no samples to discount. */
        int64_t sure =
            block.entry ? block.work.without_gaps : tt_scale_to_cpu_time(thread, block.work.time);
        if (totals->costs.phases.program != TT_PROGRAM_COMMAND && shown &&
            sure > tt_portion(totals->report->long_task_ns, shown, whole))
            blocks->items[kept++] = block;
    }
    blocks->count = kept;
}

static bool add_thread(struct totals *totals, struct tt_thread_report thread, bool runs_script)
{
    struct tt_report *report = totals->report;
    int64_t busy = tt_split_busy(&thread.split), paused = report->gc_by_thread[thread.thread];
    for (int part = 0; part < TT_PARTS; part++)
        report->parts[part] = tt_add(report->parts[part], thread.split.parts[part]);
    if (runs_script)
        report->script_busy = tt_add(report->script_busy, busy);
    /* A filter can keep a pause but drop the slices in it, which are then not busy time. */
    if (runs_script || paused)
        report->busy_between_pauses = tt_add(report->busy_between_pauses, TT_MAX(busy - paused, 0));
    report->program = TT_MAX(report->program, totals->costs.phases.program);
    return TT_PUSH(&report->threads, thread);
}

static bool measure_thread(struct totals *totals, const uint8_t *roles, uint32_t id)
{
    struct tt_report *report = totals->report;
    const struct tt_selection *selection = totals->selection;
    const struct tt_thread *record = &selection->trace->threads.items[id];
    size_t first_task = report->long_tasks.count, first_block = report->blocks.count;
    totals->thread = id;
    totals->split = (struct tt_split){0};
    totals->has_pause_slices = tt_thread_is_fully_sampled(record) && selection->timeline.events;
    report->has_samples |= record->samples.count && selection->timeline.samples;
    tt_begin_thread_costs(&totals->costs, id);
    if (!tt_cpu_use_begin(&totals->cpu, id) || !measure_track(totals, roles, record->track))
        return false;
    clear(&totals->self_times);

    struct tt_thread_report thread = {id, totals->split, tt_unsampled_time(selection, id),
                                      .cpu = TT_NONE};
    bool runs_script = record->is_main || tt_split_runs_script(&thread.split);
    if (runs_script)
        tt_judge_starvation(&totals->cpu, &thread);
    tt_end_thread_costs(&totals->costs, runs_script);
    filter_blocks(totals, &thread, first_block);
    for (size_t i = first_task; i < report->long_tasks.count; i++)
        report->long_tasks.items[i].is_starved = thread.cpu != TT_NONE;
    bool is_empty = !tt_split_busy(&thread.split) && !thread.split.parts[TT_PART_IDLE];
    return is_empty || add_thread(totals, thread, runs_script);
}

bool tt_report_threads(const struct tt_selection *selection, const uint8_t *roles,
                       const struct tt_programs *programs, struct tt_report *report)
{
    const struct tt_trace *trace = selection->trace;
    struct totals totals = {selection,
                            report,
                            .ok = true,
                            .long_tasks = {&report->long_tasks},
                            .blocks = {&report->blocks},
                            .loops = {selection, roles, report}};
    struct self_times *all_self_times[] = {&totals.self_times, &totals.long_tasks.self_times,
                                           &totals.long_tasks.caller_times,
                                           &totals.blocks.self_times, &totals.blocks.caller_times};
    bool ok = tt_activities_init(&totals.activities, selection, programs) &&
              tt_cost_counter_init(&totals.costs, &totals.activities, report) &&
              tt_cpu_use_init(&totals.cpu, selection);
    for (size_t i = 0; ok && i < TT_COUNT(all_self_times); i++)
        ok = (all_self_times[i]->self = tt_allocate(trace->frames.count, sizeof(int64_t))) != NULL;
    for (uint32_t thread = 1; ok && thread < trace->threads.count; thread++)
        if (selection->tracks[trace->threads.items[thread].track])
            ok = measure_thread(&totals, roles, thread);
    tt_unfinished_time_check(&totals.unfinished, selection->trace, totals.busy);
    ok = ok && tt_report_workers(&totals.activities, report) && tt_rank_costs(&totals.costs);
    for (size_t i = 0; i < TT_COUNT(all_self_times); i++) {
        free(all_self_times[i]->self);
        free(all_self_times[i]->frames.items);
    }
    tt_loop_finder_release(&totals.loops);
    tt_cpu_use_release(&totals.cpu);
    tt_cost_counter_release(&totals.costs);
    tt_activities_release(&totals.activities);
    return ok;
}
