/* How much of its busy time a thread really ran. On an overloaded machine it waits for a CPU in the
 * midst of its work, and each time stretches. Its CPU clock shows that, and so do gaps between
 * its samples, since a thread takes the sampler's signal only while it runs. */
#ifndef TT_ANALYZE_REPORT_CPU_USE_H
#define TT_ANALYZE_REPORT_CPU_USE_H

#include "analyze/report/report.h"

typedef TT_VECTOR(struct tt_cpu_reading) tt_cpu_readings;

struct tt_cpu_use {
    const struct tt_selection *selection;
    tt_cpu_readings all_readings; /* by thread, then by time */

    /* Of the current thread. */
    tt_cpu_readings readings; /* a part of the above */
    bool has_samples;
    struct tt_window gaps;
    struct tt_cost busy;
    int64_t clocked; /* of that, between its first and last reading, and not in blocking calls */
};

/* Both are false when memory runs out. Release `use` even then. Threads come in order. */
bool tt_cpu_use_init(struct tt_cpu_use *use, const struct tt_selection *selection);
bool tt_cpu_use_begin(struct tt_cpu_use *use, uint32_t thread);
void tt_cpu_use_release(struct tt_cpu_use *use);

/* Of the part of `interval` that the selection's window holds. */
struct tt_cost tt_cost_of(const struct tt_cpu_use *use, struct tt_interval interval);

/* Counts a time in which the thread was busy. */
void tt_cpu_use_add(struct tt_cpu_use *use, struct tt_interval interval, struct tt_cost cost,
                    bool may_block);

/* Sets `cpu` and `has_cpu_clock` if the thread was starved. */
void tt_judge_starvation(const struct tt_cpu_use *use, struct tt_thread_report *thread);

#endif
