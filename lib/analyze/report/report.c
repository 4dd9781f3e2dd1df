#include "analyze/report/sections.h"
#include "base/sort.h"
#include "runtime/roles.h"

int64_t tt_split_busy(const struct tt_split *split)
{
    int64_t busy = 0;
    for (int part = 0; part < TT_PART_IDLE; part++)
        busy = tt_add(busy, split->parts[part]);
    return busy;
}

struct tt_hot_spot tt_split_hottest(const struct tt_trace *trace, const struct tt_split *split)
{
    struct tt_hot_spot function = {0}, any = {0};
    for (int part = 0; part < TT_PART_IDLE; part++) {
        struct tt_hot_spot spot = split->hottest[part];
        const struct tt_frame *frame = &trace->frames.items[spot.frame];
        if (spot.self > any.self)
            any = spot;
        if (spot.self > function.self && frame->type != TT_FRAME_EVENT &&
            !(frame->traits & TT_TRAIT_PSEUDO))
            function = spot;
    }
    /* A stray sample in a task of painting is not what the task was about. */
    if (function.self > any.self / 10)
        return function;
    return any.self >= tt_split_busy(split) / 4 ? any : (struct tt_hot_spot){0};
}

const struct tt_culprit *tt_costliest_plugin(const struct tt_trace *trace,
                                             const struct tt_report *report)
{
    for (size_t i = 0; i < report->packages.list.count; i++)
        if (tt_is_plugin(tt_frame_name(trace, report->packages.list.items[i].frame)))
            return &report->packages.list.items[i];
    return NULL;
}

const struct tt_thread_report *tt_starved_thread(const struct tt_report *report)
{
    for (size_t i = 0; i < report->threads.count; i++) {
        const struct tt_thread_report *thread = &report->threads.items[i];
        if (thread->cpu != TT_NONE && tt_split_busy(&thread->split) >= report->script_busy / 4)
            return thread;
    }
    return NULL;
}

int64_t tt_scale_to_cpu_time(const struct tt_thread_report *thread, int64_t ns)
{
    if (!thread || thread->cpu == TT_NONE || ns <= 0)
        return ns;
    return tt_portion(ns, thread->cpu, tt_split_busy(&thread->split));
}

static int compare_threads(const void *a, const void *b, const void *context)
{
    const struct tt_split *x = &((const struct tt_thread_report *)a)->split;
    const struct tt_split *y = &((const struct tt_thread_report *)b)->split;
    int order = TT_COMPARE(tt_split_runs_script(y), tt_split_runs_script(x));
    (void)context;
    return order ? order : TT_COMPARE(tt_split_busy(y), tt_split_busy(x));
}

static int compare_tasks(const void *a, const void *b, const void *context)
{
    struct tt_interval x = ((const struct tt_task *)a)->interval,
                       y = ((const struct tt_task *)b)->interval;
    (void)context;
    return TT_COMPARE(tt_subtract(y.end, y.start), tt_subtract(x.end, x.start));
}

static int compare_tallies(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(((const struct tt_tally *)b)->total, ((const struct tt_tally *)a)->total);
}

#define SORT(vector, compare) \
    tt_sort((vector).items, (vector).count, sizeof *(vector).items, (compare), NULL)

static int compare_culprits(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(((const struct tt_culprit *)b)->cost.time,
                      ((const struct tt_culprit *)a)->cost.time);
}

bool tt_sort_culprits(struct tt_culprits *culprits)
{
    return SORT(culprits->list, compare_culprits);
}

bool tt_report_listing(const struct tt_selection *selection, struct tt_report *report)
{
    return report->listing.selection || tt_listing_init(&report->listing, selection);
}

bool tt_report_measure(const struct tt_selection *selection, int64_t long_task_ns,
                       struct tt_report *report)
{
    *report = (struct tt_report){long_task_ns};
    struct tt_programs programs = {0};
    uint8_t *roles = tt_roles_of(selection->trace);
    report->gc_by_thread = tt_allocate(selection->trace->threads.count, sizeof(int64_t));
    bool ok = roles && report->gc_by_thread && tt_list_requests(selection, &report->requests) &&
              tt_recognize_programs(selection->trace, &report->requests, &programs) &&
              tt_report_events(selection, roles, report) &&
              tt_report_heap(selection, roles, &programs, &report->heap) &&
              tt_report_pool(selection, roles, &report->pool) &&
              tt_report_threads(selection, roles, &programs, report) &&
              tt_report_json_lines(selection, report) && SORT(report->threads, compare_threads) &&
              SORT(report->long_tasks, compare_tasks) && SORT(report->blocks, compare_tasks) &&
              SORT(report->timings, compare_tallies);
    free(roles);
    tt_programs_release(&programs);
    report->records_gc =
        report->gc.count || (report->threads.count && tt_trace_has_clock(selection->trace) &&
                             tt_records_gc(selection->trace));
    if (ok && !report->threads.count && !report->requests.count && !report->timings.count)
        tt_selection_explain_nothing(selection);
    return tt_selection_succeeded(selection, ok);
}

void tt_report_release(struct tt_report *report)
{
    free(report->threads.items);
    free(report->gc_by_thread);
    free(report->long_tasks.items);
    free(report->blocks.items);
    free(report->timings.items);
    free(report->requests.items);
    free(report->hottest.list.items);
    free(report->startup.list.items);
    free(report->packages.list.items);
    for (size_t i = 0; i < TT_TOPICS; i++)
        free(report->topics[i].list.items);
    tt_listing_release(&report->listing);
    *report = (struct tt_report){0};
}
