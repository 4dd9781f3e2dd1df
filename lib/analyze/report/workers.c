/* How long workers ran while their process's main thread had nothing to do. */
#include "analyze/report/sections.h"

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
                         struct tt_report *report)
{
    const struct tt_trace *trace = activities->selection->trace;
    struct comparison comparison = {&activities->selection->window, .ok = true};
    bool ok = true;
    for (size_t i = 0; ok && i < report->threads.count; i++) {
        struct tt_thread_report *worker = &report->threads.items[i];
        const struct tt_thread *thread = &trace->threads.items[worker->thread];
        if (thread->process != main_thread->process || !tt_is_worker(trace, worker->thread))
            continue;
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
    const struct tt_thread *threads = activities->selection->trace->threads.items;
    bool ok = true;
    for (size_t i = 0; ok && i < report->threads.count; i++) {
        const struct tt_thread *thread = &threads[report->threads.items[i].thread];
        ok = !thread->is_main || compare_with(activities, thread, report);
    }
    return ok;
}
