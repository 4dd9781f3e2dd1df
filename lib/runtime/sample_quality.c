/* Whether a trace's CPU samples can be trusted to say where the time went. */
#include "runtime/classify.h"

#include <inttypes.h>

enum {
    FEWEST_SAMPLES = 100, /* below this, a share of 10% is uncertain by more than half of itself */
    FEWEST_PERCENT_IN_CODE = 2,
};

/* With a clock each record is one sample at most, so this many in code settle both questions. */
static int64_t enough_in_code(const struct tt_trace *trace)
{
    size_t records = 0;
    for (size_t id = 1; id < trace->threads.count; id++)
        records += trace->threads.items[id].samples.count;
    return (int64_t)records * FEWEST_PERCENT_IN_CODE / 100 + FEWEST_SAMPLES;
}

static void check_coverage(struct tt_trace *trace, const struct tt_thread *thread)
{
    const tt_samples *samples = &thread->samples;
    if (!samples->count)
        return;
    int64_t recorded = tt_subtract(thread->profile_end, thread->profile_start);
    int64_t covered = tt_subtract(tt_sample_interval(&TT_LAST(samples)).end, samples->items->ts);
    if (covered < recorded / 4)
        tt_warn(&trace->warnings, TT_WARN_SPARSE_SAMPLES, 1, "%s: %.1f ms of %.1f",
                tt_trace_text(trace, thread->profile_path).ptr, (double)covered / 1e6,
                (double)recorded / 1e6);
}

void tt_check_sample_quality(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count; id++)
        check_coverage(trace, &trace->threads.items[id]);
    if (trace->weights.unit && trace->weights.are_untimed) /* sums, of who knows how many samples */
        return;
    int64_t count = 0, in_code = 0;
    int64_t plenty = tt_trace_has_clock(trace) ? enough_in_code(trace) : INT64_MAX;
    bool beside_events = false;
    for (size_t id = 1; id < trace->threads.count; id++) {
        const struct tt_thread *thread = &trace->threads.items[id];
        if (trace->processes.items[thread->process].is_launcher)
            continue;
        beside_events |= thread->sampled_in_trace;
        for (size_t i = 0; i < thread->samples.count; i++) {
            if (in_code >= plenty)
                return;
            const struct tt_sample *sample = &thread->samples.items[i];
            const struct tt_frame *leaf =
                &trace->frames.items[trace->stacks.items[sample->stack].frame];
            count += sample->count;
            in_code +=
                leaf->traits & TT_TRAIT_PSEUDO && leaf->kind != TT_KIND_GC ? 0 : sample->count;
        }
    }
    /* A profile that mostly waits fails all three tests, and the one that says most will do. */
    if (count < FEWEST_SAMPLES && trace->warnings.of[TT_WARN_SPARSE_SAMPLES].count)
        return;
    /* Beside events, (program) is the browser's work, which the events describe. */
    if (!beside_events && (double)in_code * 100 < (double)count * FEWEST_PERCENT_IN_CODE)
        tt_warn(&trace->warnings, TT_WARN_MOSTLY_IDLE, count - in_code, "%" PRId64 " in all",
                count);
    else if (count < FEWEST_SAMPLES)
        tt_note(&trace->warnings, TT_WARN_FEW_SAMPLES, count);
}
