/* The stages of tt_report_measure(). Each is false when memory runs out, and takes `roles` from
 * tt_roles_of(). */
#ifndef TT_ANALYZE_REPORT_SECTIONS_H
#define TT_ANALYZE_REPORT_SECTIONS_H

#include "analyze/report/cpu_use.h"

/* event_totals.c: GC pauses, user timings, start-up, promises and interactions. */
bool tt_report_events(const struct tt_selection *selection, const uint8_t *roles,
                      struct tt_report *report);

/* heap_growth.c */
bool tt_report_heap(const struct tt_selection *selection, const uint8_t *roles,
                    const struct tt_programs *programs, struct tt_heap_growth *growth);

/* thread_pool.c */
bool tt_report_pool(const struct tt_selection *selection, const uint8_t *roles,
                    struct tt_pool_use *pool);

/* tasks.c: appends a thread's long tasks in order of time, with no split yet. */
bool tt_report_long_tasks(const struct tt_selection *selection, const uint8_t *roles,
                          uint32_t track, struct tt_report *report);

/* threads.c: all the splits, and the time in each topic. */
bool tt_report_threads(const struct tt_selection *selection, const uint8_t *roles,
                       const struct tt_programs *programs, struct tt_report *report);

/* json_lines.c: moves the time of the lines that call JSON to a topic of their own. */
bool tt_report_json_lines(const struct tt_selection *selection, struct tt_report *report);

/* workers.c: sets each thread's `awaited`. */
bool tt_report_workers(struct tt_activities *activities, struct tt_report *report);

bool tt_sort_culprits(struct tt_culprits *culprits);

static inline bool tt_split_runs_script(const struct tt_split *split)
{
    return split->parts[TT_PART_JS] || split->parts[TT_PART_WASM];
}

#endif
