/* One walk of each thread gives its split, those of its long tasks, and the time in each topic. */
#include "analyze/inventory.h"
#include "analyze/report/sections.h"
#include "runtime/classify.h"
#include "runtime/node.h"

/* Self time by frame, to find the hottest of a split. */
struct self_times {
    int64_t *self;
    tt_ids frames; /* that have any */
};

/* The tasks of the current thread, which come in order of time and do not overlap. */
struct task_cursor {
    tt_tasks *tasks;
    size_t next;
    struct self_times self_times;
};

struct totals {
    const struct tt_selection *selection;
    struct tt_report *report;
    struct tt_activities activities;
    int64_t first_request;
    struct tt_map pair_indexes; /* from 1, by topic, frame and caller */
    tt_integers pair_times;
    bool ok;

    /* Of the current thread. */
    bool is_main, has_pause_slices;
    struct tt_split split;
    struct self_times self_times;
    struct task_cursor long_tasks, blocks;
    struct tt_window cpu_busy; /* when it was at work with no slice to show for it */
    size_t next_cpu_busy;
    int64_t until, gc_pause;
};

static void add_to_split(struct totals *totals, struct self_times *self_times,
                         struct tt_split *split, const struct tt_activity *activity, int64_t ns)
{
    split->parts[activity->part] = tt_add(split->parts[activity->part], ns);
    if (!activity->frame || !ns)
        return;
    int64_t *self = &self_times->self[activity->frame];
    totals->ok &= *self || TT_PUSH(&self_times->frames, activity->frame);
    *self = tt_add(*self, ns);
    if (*self > split->hottest[activity->part].self)
        split->hottest[activity->part] = (struct tt_hot_spot){activity->frame, *self};
}

static void clear(struct self_times *self_times)
{
    for (; self_times->frames.count; self_times->frames.count--)
        self_times->self[TT_LAST(&self_times->frames)] = 0;
}

static void add_to_tasks(struct totals *totals, struct task_cursor *cursor,
                         struct tt_interval interval, const struct tt_activity *activity)
{
    for (; cursor->next < cursor->tasks->count; cursor->next++) {
        struct tt_task *task = &cursor->tasks->items[cursor->next];
        struct tt_interval common = {TT_MAX(interval.start, task->interval.start),
                                     TT_MIN(interval.end, task->interval.end)};
        if (common.start < common.end)
            add_to_split(totals, &cursor->self_times, &task->split, activity,
                         tt_window_overlap(&totals->selection->window, common));
        if (interval.end < task->interval.end)
            return;
        clear(&cursor->self_times);
    }
}

static void add_to_topic(struct totals *totals, enum tt_topic topic, uint32_t frame,
                         uint32_t caller, int64_t ns)
{
    struct tt_key key = {topic, frame, caller};
    uint32_t index = tt_map_get(&totals->pair_indexes, key);
    if (!index) {
        index = (uint32_t)totals->pair_times.count + 1;
        totals->ok &=
            TT_PUSH(&totals->pair_times, 0) && tt_map_put(&totals->pair_indexes, key, index);
    }
    if (!totals->ok)
        return;
    struct tt_topic_time *time = &totals->report->topics[topic];
    int64_t *pair = &totals->pair_times.items[index - 1];
    *pair = tt_add(*pair, ns);
    time->total = tt_add(time->total, ns);
    if (*pair > time->peak)
        *time = (struct tt_topic_time){time->total, *pair, frame, caller == frame ? 0 : caller};
}

static void add_to_topics(struct totals *totals, int64_t ts, const struct tt_activity *activity,
                          int64_t ns)
{
    /* A slice has no stack to say that it is part of start-up. */
    bool is_early_io =
        activity->topic == TT_TOPIC_SYNC_CALL && ts < totals->first_request &&
        totals->selection->trace->frames.items[activity->topic_frame].type == TT_FRAME_EVENT;
    if (activity->topic && activity->topic < TT_TOPIC_WASM_GLUE && !is_early_io)
        add_to_topic(totals, activity->topic, activity->topic_frame, activity->caller, ns);
    if (activity->part == TT_PART_BOUNDARY)
        add_to_topic(totals, TT_TOPIC_BOUNDARY, activity->frame, 0, ns);
    else if (activity->part == TT_PART_COMPILE && totals->is_main)
        add_to_topic(totals, TT_TOPIC_COMPILE, activity->frame, 0, ns);
    else if (activity->part == TT_PART_GC && activity->caller)
        add_to_topic(totals, TT_TOPIC_GC, activity->caller, 0, ns);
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
    int64_t ns = tt_window_overlap(&totals->selection->window, interval);
    add_to_split(totals, &totals->self_times, &totals->split, activity, ns);
    add_to_tasks(totals, &totals->long_tasks, interval, activity);
    add_to_tasks(totals, &totals->blocks, interval, activity);
    add_sampled_gc(totals, activity, ns);
    if (ns)
        add_to_topics(totals, interval.start, activity, ns);
}

/* Where no slice is open, the CPU clock may still show work, though not what it was. */
static void add_time_outside_slices(struct totals *totals, struct tt_interval interval)
{
    static const struct tt_activity idle = {.part = TT_PART_IDLE},
                                    unknown = {.part = TT_PART_OTHER};
    const struct tt_window *cpu_busy = &totals->cpu_busy;
    for (; totals->next_cpu_busy < cpu_busy->parts.count; totals->next_cpu_busy++) {
        struct tt_interval work = cpu_busy->parts.items[totals->next_cpu_busy].interval;
        struct tt_interval common = {TT_MAX(interval.start, work.start),
                                     TT_MIN(interval.end, work.end)};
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
    totals->long_tasks.next = report->long_tasks.count;
    totals->blocks.next = report->blocks.count;
    totals->next_cpu_busy = 0;
    totals->gc_pause = 0;
    totals->until = TT_NONE;
    bool ok = tt_report_long_tasks(totals->selection, roles, track, report) &&
              tt_report_loop(totals->selection, roles, track, report, cpu_busy) &&
              tt_each_activity(&totals->activities, track, visit, totals);
    if (ok && cpu_busy->parts.count) {
        struct tt_interval rest = {
            totals->until == TT_NONE ? cpu_busy->parts.items[0].interval.start : totals->until,
            TT_LAST(&cpu_busy->parts).interval.end};
        if (rest.start < rest.end)
            add_time_outside_slices(totals, rest);
    }
    clear(&totals->long_tasks.self_times);
    clear(&totals->blocks.self_times);
    tt_window_release(cpu_busy);
    return ok && totals->ok;
}

static bool measure_thread(struct totals *totals, const uint8_t *roles, uint32_t thread)
{
    struct tt_report *report = totals->report;
    const struct tt_thread *record = &totals->selection->trace->threads.items[thread];
    struct tt_split *split = &totals->split;
    *split = (struct tt_split){0};
    totals->is_main = record->is_main;
    totals->has_pause_slices =
        tt_thread_is_fully_sampled(record) && totals->selection->timeline.events;
    if (!measure_track(totals, roles, record->track))
        return false;
    clear(&totals->self_times);
    int64_t busy = tt_split_busy(split);
    if (!busy && !split->parts[TT_PART_IDLE])
        return true;
    for (int part = 0; part < TT_PARTS; part++)
        report->parts[part] = tt_add(report->parts[part], split->parts[part]);
    if (record->is_main || tt_split_runs_script(split))
        report->script_busy = tt_add(report->script_busy, busy);
    return TT_PUSH(
        &report->threads,
        (struct tt_thread_report){thread, *split, tt_unsampled_time(totals->selection, thread)});
}

static int64_t first_request_served(const tt_requests *requests)
{
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < requests->count; i++)
        first = requests->items[i].outgoing ? first : TT_MIN(first, requests->items[i].ts);
    return first;
}

bool tt_report_threads(const struct tt_selection *selection, const uint8_t *roles,
                       struct tt_report *report)
{
    const struct tt_trace *trace = selection->trace;
    struct totals totals = {selection,
                            report,
                            .first_request = first_request_served(&report->requests),
                            .ok = true,
                            .long_tasks = {&report->long_tasks},
                            .blocks = {&report->blocks}};
    struct self_times *all_self_times[] = {&totals.self_times, &totals.long_tasks.self_times,
                                           &totals.blocks.self_times};
    bool ok = tt_activities_init(&totals.activities, selection);
    for (size_t i = 0; ok && i < TT_COUNT(all_self_times); i++)
        ok = (all_self_times[i]->self = tt_allocate(trace->frames.count, sizeof(int64_t))) != NULL;
    for (uint32_t thread = 1; ok && thread < trace->threads.count; thread++)
        if (selection->tracks[trace->threads.items[thread].track])
            ok = measure_thread(&totals, roles, thread);
    ok = ok && tt_report_workers(&totals.activities, report);
    for (size_t i = 0; i < TT_COUNT(all_self_times); i++) {
        free(all_self_times[i]->self);
        free(all_self_times[i]->frames.items);
    }
    tt_map_release(&totals.pair_indexes);
    free(totals.pair_times.items);
    tt_activities_release(&totals.activities);
    return ok;
}
