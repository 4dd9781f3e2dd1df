/* How long workers ran while their process's main thread had nothing to do. */
#include "analyze/report/sections.h"
#include "base/sort.h"

struct worker {
    int64_t process; /* first, for tt_sort_by_key() */
    struct tt_thread_report *report;
};

typedef TT_VECTOR(struct worker) worker_list;

struct comparison {
    const struct tt_window *selected;
    struct tt_window main_idle;
    int64_t overlap;
    bool ok;
};

static void add_idle_time(void *context, struct tt_interval interval,
                          const struct tt_activity *activity)
{
    struct comparison *comparison = context;
    if (activity->part == TT_PART_IDLE && tt_window_touches(comparison->selected, interval))
        comparison->ok &=
            tt_window_add(&comparison->main_idle, tt_window_clip(comparison->selected, interval));
}

static void add_overlap(void *context, struct tt_interval interval,
                        const struct tt_activity *activity)
{
    struct comparison *comparison = context;
    if (activity->part != TT_PART_IDLE)
        comparison->overlap =
            tt_add(comparison->overlap, tt_window_overlap(&comparison->main_idle, interval));
}

static bool compare_with(struct tt_activities *activities, const struct tt_thread *main_thread,
                         const worker_list *workers)
{
    const struct tt_trace *trace = activities->selection->trace;
    struct comparison comparison = {&activities->selection->window, .ok = true};
    bool ok = true;
    int64_t process = main_thread->process;
    size_t i = tt_count_up_to(workers->items, workers->count, sizeof *workers->items, process - 1);
    for (; ok && i < workers->count && workers->items[i].process == process; i++) {
        struct tt_thread_report *worker = workers->items[i].report;
        const struct tt_thread *thread = &trace->threads.items[worker->thread];
        if (!comparison.main_idle.is_set)
            ok =
                tt_each_activity(activities, main_thread->track, add_idle_time, &comparison) &&
                comparison.ok &&
                tt_window_close(&comparison.main_idle, (struct tt_interval){-INT64_MAX, INT64_MAX});
        comparison.overlap = 0;
        ok = ok && tt_each_activity(activities, thread->track, add_overlap, &comparison);
        worker->awaited = comparison.overlap;
    }
    tt_window_release(&comparison.main_idle);
    return ok;
}

bool tt_report_workers(struct tt_activities *activities, struct tt_report *report)
{
    const struct tt_trace *trace = activities->selection->trace;
    worker_list workers = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < report->threads.count; i++) {
        struct tt_thread_report *thread = &report->threads.items[i];
        ok = !tt_is_worker(trace, thread->thread) ||
             TT_PUSH(&workers,
                     (struct worker){trace->threads.items[thread->thread].process, thread});
    }
    ok = ok && tt_sort_by_key(workers.items, workers.count, sizeof *workers.items);
    for (size_t i = 0; ok && i < report->threads.count; i++) {
        const struct tt_thread *thread = &trace->threads.items[report->threads.items[i].thread];
        ok = !thread->is_main || compare_with(activities, thread, &workers);
    }
    free(workers.items);
    return ok;
}
