/* Hands the samples to the model. A view holds either a file's slices or one of its metrics: they
 * have different units, or cover the same time twice. */
#include <inttypes.h>

#include "read/perfetto/stacks/stacks.h"

struct attacher {
    struct pf_reader *reader;
    struct tt_profile_builder profile_builder;
    uint32_t *stack_of_call;        /* by index */
    struct tt_map threads;          /* by task, and whether the samples weigh anything */
    struct tt_map names;            /* of described threads, by process and tid */
    int64_t unconverted, converted; /* samples on an unknown clock, and the others */
    uint32_t unknown_clock;
};

static bool has_slices_or_profile(const struct pf_reader *reader)
{
    const struct tt_trace *trace = reader->trace;
    for (size_t id = reader->builder->file.first_track; id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        if (trace->threads.items[track->thread].samples.count)
            return true;
        for (size_t i = 0; i < track->events.count; i++)
            if (track->events.items[i].type == TT_BEGIN || track->events.items[i].type == TT_SLICE)
                return true;
    }
    return false;
}

static void drop_events(struct pf_reader *reader)
{
    struct tt_trace *trace = reader->trace;
    for (size_t id = reader->builder->file.first_track; id < trace->tracks.count; id++)
        trace->tracks.items[id].events.count = 0;
    for (size_t id = reader->builder->file.first_thread; id < trace->threads.count; id++) {
        struct tt_thread *thread = &trace->threads.items[id];
        thread->samples.count = thread->hints.count = 0;
        thread->sampled_in_trace = false;
    }
}

/* Offers each metric that has samples, and gives the one that was asked for, or 0. */
static uint32_t offer_metrics(struct attacher *attacher)
{
    struct tt_trace *trace = attacher->reader->trace;
    const struct pf_stacks *stacks = attacher->reader->stacks;
    enum { MOST_OFFERED = 256 }; /* each offer searches the earlier ones */
    bool offered[MOST_OFFERED + 1] = {0};
    uint32_t asked = 0;
    for (size_t i = 0; i < stacks->samples.count; i++) {
        uint32_t metric = stacks->samples.items[i].metric;
        if (metric > MOST_OFFERED || offered[metric])
            continue;
        offered[metric] = true;
        struct tt_str name = tt_trace_text(trace, stacks->metrics.items[metric - 1].name);
        if (tt_profile_builder_offer(&attacher->profile_builder, name) && !asked)
            asked = metric;
    }
    return asked;
}

static bool prepare(struct attacher *attacher)
{
    struct pf_reader *reader = attacher->reader;
    const struct pf_stacks *stacks = reader->stacks;
    uint32_t *of_call = tt_allocate(stacks->calls.count + 1, sizeof *of_call);
    bool ok = (attacher->stack_of_call = of_call) != NULL;
    for (size_t i = 0; ok && i < stacks->calls.count; i++) {
        struct pf_call call = stacks->calls.items[i];
        of_call[i + 1] = pf_stack_of_code(reader, &attacher->profile_builder, of_call[call.caller],
                                          &stacks->codes.items[call.code - 1]);
    }
    for (size_t id = reader->builder->file.first_thread; ok && id < reader->trace->threads.count;
         id++) {
        const struct tt_thread *thread = &reader->trace->threads.items[id];
        ok = !thread->name ||
             tt_map_put(&attacher->names,
                        (struct tt_key){thread->process, (uint64_t)thread->tid, 0}, thread->name);
    }
    return tt_trace_allocated(reader->trace, ok);
}

static uint32_t thread_of(struct attacher *attacher, const struct pf_sample *sample, bool is_chosen)
{
    struct tt_builder *builder = attacher->reader->builder;
    struct tt_key key = {sample->task, is_chosen, 0};
    uint32_t thread = tt_map_get(&attacher->threads, key);
    if (thread)
        return thread;
    struct pf_task task = attacher->reader->stacks->tasks.items[sample->task - 1];
    uint32_t process =
        tt_builder_process(builder, (struct tt_os_id){task.pid, .instance = task.machine});
    uint32_t name =
        task.heap ? task.heap
                  : tt_map_get(&attacher->names, (struct tt_key){process, (uint64_t)task.tid, 0});
    thread = tt_builder_new_thread(builder, process, (struct tt_os_id){task.tid, name});
    tt_trace_allocated(builder->trace, tt_map_put(&attacher->threads, key, thread));
    return thread;
}

static void attach(struct attacher *attacher, const struct pf_sample *sample, bool is_chosen)
{
    struct tt_sample added = {.ts = sample->ts,
                              .dur = is_chosen ? sample->weight : 0,
                              .stack = attacher->stack_of_call[sample->call],
                              .count = is_chosen ? sample->count : 0};
    bool is_unconverted =
        sample->pending_clock &&
        !tt_clocks_convert(&attacher->reader->clocks, sample->pending_clock, &added.ts);
    if (is_unconverted)
        attacher->unknown_clock = sample->pending_clock;
    attacher->unconverted += is_unconverted;
    attacher->converted += !is_unconverted;
    if (!added.stack)
        added.stack = tt_profile_builder_stack_from_leaf(&attacher->profile_builder, &(tt_ids){0});
    tt_profile_builder_add(&attacher->profile_builder, thread_of(attacher, sample, is_chosen),
                           added);
}

static void attach_metric(struct attacher *attacher, uint32_t metric, bool lists_others)
{
    struct tt_trace *trace = attacher->reader->trace;
    const struct pf_stacks *stacks = attacher->reader->stacks;
    uint32_t unit = stacks->metrics.items[metric - 1].unit;
    if (unit)
        tt_profile_builder_set_unit(&attacher->profile_builder, tt_trace_text(trace, unit));
    for (size_t i = 0; i < stacks->samples.count && !trace->out_of_memory; i++) {
        const struct pf_sample *sample = &stacks->samples.items[i];
        if (sample->metric == metric || (lists_others && sample->ts != TT_NONE))
            attach(attacher, sample, sample->metric == metric);
    }
    if (attacher->unconverted && attacher->converted)
        tt_warn(&trace->warnings, TT_WARN_UNKNOWN_CLOCK, attacher->unconverted,
                "%s: clock %" PRIu32, attacher->reader->builder->path,
                attacher->reader->clocks.clocks.items[attacher->unknown_clock].id);
}

void pf_attach_samples(struct pf_reader *reader)
{
    const struct pf_stacks *stacks = reader->stacks;
    if (!stacks->samples.count || reader->trace->out_of_memory)
        return;
    struct attacher attacher = {.reader = reader, .profile_builder.builder = reader->builder};
    uint32_t asked = offer_metrics(&attacher);
    if (!asked && has_slices_or_profile(reader)) {
        tt_note(&reader->trace->warnings, TT_NOTE_NOT_READ, (int64_t)stacks->samples.count);
        return;
    }
    if (asked)
        drop_events(reader);
    if (prepare(&attacher))
        attach_metric(&attacher, asked ? asked : stacks->samples.items[0].metric, !asked);
    tt_profile_builder_end(&attacher.profile_builder);
    tt_map_release(&attacher.threads);
    tt_map_release(&attacher.names);
    free(attacher.stack_of_call);
}

void pf_release_stacks(struct pf_stacks *stacks)
{
    free(stacks->codes.items);
    tt_map_release(&stacks->code_indexes);
    free(stacks->calls.items);
    tt_map_release(&stacks->call_indexes);
    free(stacks->symbols.items);
    tt_map_release(&stacks->symbol_indexes);
    free(stacks->metrics.items);
    tt_map_release(&stacks->metric_indexes);
    free(stacks->tasks.items);
    tt_map_release(&stacks->task_indexes);
    free(stacks->heap_rows.items);
    tt_map_release(&stacks->heap_indexes);
    free(stacks->samples.items);
}
