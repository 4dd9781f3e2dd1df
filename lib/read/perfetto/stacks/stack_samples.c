/* The three kinds of timed sample, and what each weighs. */
#include <inttypes.h>

#include "read/perfetto/stacks/stacks.h"

uint32_t pf_metric(struct pf_reader *reader, struct tt_str name, struct tt_str unit)
{
    struct pf_stacks *stacks = reader->stacks;
    struct pf_metric metric = {.name = tt_trace_intern(reader->trace, name)};
    metric.unit = tt_trace_intern(reader->trace, unit);
    struct tt_key key = {metric.name, metric.unit, 0};
    return PF_FIND_OR_ADD(reader->trace, &stacks->metrics, &stacks->metric_indexes, key, metric);
}

uint32_t pf_task(struct pf_reader *reader, struct pf_task task)
{
    struct pf_stacks *stacks = reader->stacks;
    struct tt_key key = {(uint64_t)task.pid, (uint64_t)task.tid,
                         (uint64_t)task.machine << 32 | task.heap};
    return PF_FIND_OR_ADD(reader->trace, &stacks->tasks, &stacks->task_indexes, key, task);
}

static struct pf_sample_weight by_count(struct pf_reader *reader, struct tt_str name)
{
    return (struct pf_sample_weight){pf_metric(reader, name, tt_str_of(TT_UNIT_SAMPLES)), 1};
}

enum { NO_COUNTER, CPU_CLOCK, TASK_CLOCK = 3 };

/* As `perf list` has them, in the order of Perfetto's numbers. The default is the CPU clock. */
static struct tt_str timebase_name(const Pf__Timebase *timebase)
{
    static const char *const counters[] = {"cpu-clock",
                                           "cpu-clock",
                                           "page-faults",
                                           "task-clock",
                                           "context-switches",
                                           "cpu-migrations",
                                           "minor-faults",
                                           "major-faults",
                                           "alignment-faults",
                                           "emulation-faults",
                                           "cpu-cycles",
                                           "instructions",
                                           "cache-references",
                                           "cache-misses",
                                           "branch-instructions",
                                           "branch-misses",
                                           "bus-cycles",
                                           "stalled-cycles-frontend",
                                           "stalled-cycles-backend",
                                           "ref-cycles"};
    if (timebase->name.len)
        return pf_text(timebase->name);
    if (timebase->tracepoint && timebase->tracepoint->name.len)
        return pf_text(timebase->tracepoint->name);
    bool is_known =
        !timebase->tracepoint && !timebase->has_raw_event && timebase->counter < TT_COUNT(counters);
    return tt_str_of(is_known ? counters[timebase->counter] : "perf-events");
}

/* A sample's counter reading is no guide to its weight: it also grows while other processes run. */
static struct pf_sample_weight timebase_weight(struct pf_reader *reader,
                                               const Pf__Timebase *timebase)
{
    const uint64_t second_ns = 1000000000;
    struct tt_str name = timebase_name(timebase);
    bool is_clock = !timebase->tracepoint && !timebase->has_raw_event &&
                    (timebase->counter <= CPU_CLOCK || timebase->counter == TASK_CLOCK);
    uint64_t period = timebase->period;
    if (!period && is_clock && timebase->frequency)
        period = second_ns / timebase->frequency;
    if (!period)
        return by_count(reader, name);
    return (struct pf_sample_weight){pf_metric(reader, name, is_clock ? tt_str_of("") : name),
                                     pf_amount(period)};
}

static struct pf_sample_weight counter_weight(struct pf_reader *reader,
                                              const Pf__SampleCounter *counter)
{
    enum { NANOSECONDS = 1, BYTES = 4 };
    struct tt_str name = counter->name.len ? pf_text(counter->name) : tt_str_of("weight");
    struct tt_str unit = counter->unit_str.len ? pf_text(counter->unit_str) : name;
    if (counter->unit == NANOSECONDS || counter->unit == BYTES)
        unit = tt_str_of(counter->unit == BYTES ? "bytes" : "");
    return (struct pf_sample_weight){pf_metric(reader, name, unit),
                                     counter->unit_multiplier ? pf_amount(counter->unit_multiplier)
                                                              : 1};
}

void pf_set_sample_defaults(struct pf_reader *reader, struct pf_sequence *sequence,
                            const Pf__TracePacketDefaults *defaults)
{
    const Pf__PerfSampleDefaults *perf = defaults->perf_sample_defaults;
    const Pf__StackSampleDefaults *stack = defaults->stack_sample_defaults;
    struct pf_incremental *state = &sequence->state;
    state->perf_default = state->stack_default = (struct pf_sample_weight){0};
    if (perf && perf->timebase)
        state->perf_default = timebase_weight(reader, perf->timebase);
    if (stack && stack->primary_descriptor)
        state->stack_default = counter_weight(reader, stack->primary_descriptor);
}

static uint32_t task_of(struct pf_reader *reader, const struct pf_sequence *sequence,
                        const Pf__TaskContext *context)
{
    return pf_task(reader, (struct pf_task){context && context->has_pid ? context->pid : TT_NONE,
                                            context && context->has_tid ? context->tid : TT_NONE,
                                            sequence->machine});
}

void pf_define_sample_contexts(struct pf_reader *reader, struct pf_sequence *sequence,
                               const Pf__InternedData *data)
{
    struct pf_stack_tables *tables = &sequence->state.stack_tables;
    for (size_t i = 0; i < data->n_stack_sample_task_contexts; i++) {
        const Pf__TaskContext *context = data->stack_sample_task_contexts[i];
        uint64_t *numbers = pf_define(reader, tables, PF_TASKS, context->iid, 1);
        if (numbers)
            numbers[0] = task_of(reader, sequence, context);
    }
    for (size_t i = 0; i < data->n_stack_sample_counter_descriptors; i++) {
        const Pf__SampleCounter *counter = data->stack_sample_counter_descriptors[i];
        struct pf_sample_weight weight = counter_weight(reader, counter);
        uint64_t *numbers = pf_define(reader, tables, PF_COUNTERS, counter->iid, 2);
        if (numbers) {
            numbers[0] = weight.metric;
            numbers[1] = (uint64_t)weight.factor;
        }
    }
}

static void add(struct pf_reader *reader, struct pf_time time, struct pf_sample_weight weight,
                uint32_t task, uint32_t call)
{
    struct pf_sample sample = {time.ns,       weight.factor, time.pending_clock, 1, task,
                               weight.metric, call};
    if (time.ns == TT_NONE)
        pf_warn_broken(reader, "a sample has no time");
    else
        reader->trace->events_read +=
            tt_trace_allocated(reader->trace, TT_PUSH(&reader->stacks->samples, sample));
}

void pf_handle_perf_sample(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes, struct pf_time time)
{
    enum { SKIPPED_AS_OUT_OF_SCOPE = 4 };
    const Pf__PerfSample *sample = pf_unpack(reader, &pf__perf_sample__descriptor, bytes);
    if (!sample)
        return;
    if (sample->kernel_records_lost) {
        tt_warn(&reader->trace->warnings, TT_WARN_DATA_LOST, 1,
                "%s: byte %" PRId64 ": the kernel dropped %" PRIu64 " samples",
                reader->builder->path, reader->offset, sample->kernel_records_lost);
        return;
    }
    bool lost_its_stack = sample->has_sample_skipped_reason &&
                          sample->sample_skipped_reason != SKIPPED_AS_OUT_OF_SCOPE;
    if (!sample->has_callstack_iid && !lost_its_stack) { /* only counters, or a producer event */
        tt_note(&reader->trace->warnings, TT_NOTE_NOT_READ, 1);
        return;
    }
    struct pf_sample_weight weight = sequence->state.perf_default;
    uint32_t task = pf_task(reader, (struct pf_task){sample->pid, sample->tid, sequence->machine});
    add(reader, time, weight.metric ? weight : by_count(reader, tt_str_of("perf-stacks")), task,
        sample->has_callstack_iid ? pf_interned_call(reader, sequence, sample->callstack_iid) : 0);
}

void pf_handle_stack_sample(struct pf_reader *reader, struct pf_sequence *sequence,
                            struct tt_str bytes, struct pf_time time)
{
    const Pf__StackSample *sample = pf_unpack(reader, &pf__stack_sample__descriptor, bytes);
    if (!sample)
        return;
    bool names_task = sample->has_task_context_iid && !sample->task_context,
         names_counter = sample->has_primary_descriptor_iid && !sample->primary_descriptor;
    const uint64_t *task =
        names_task ? pf_definition(sequence, PF_TASKS, sample->task_context_iid) : NULL;
    const uint64_t *counter =
        names_counter ? pf_definition(sequence, PF_COUNTERS, sample->primary_descriptor_iid) : NULL;
    if ((names_task && !task) || (names_counter && !counter)) {
        pf_warn_broken(reader, "a sample's task or counter is not defined");
        return;
    }
    struct pf_sample_weight weight = sequence->state.stack_default;
    if (sample->primary_descriptor)
        weight = counter_weight(reader, sample->primary_descriptor);
    else if (counter)
        weight = (struct pf_sample_weight){(uint32_t)counter[0], (int64_t)counter[1]};
    if (weight.metric && sample->has_primary_weight)
        weight.factor = tt_multiply(weight.factor, pf_amount(sample->primary_weight));
    else
        weight = by_count(reader, tt_str_of("unweighted-stacks"));

    uint32_t call = 0;
    if (sample->has_callstack_iid)
        call = pf_interned_call(reader, sequence, sample->callstack_iid);
    else if (sample->callstack)
        call = pf_inline_call(reader, sample->callstack);
    add(reader, time, weight,
        task ? (uint32_t)task[0] : task_of(reader, sequence, sample->task_context), call);
}

/* These go by the sum of microseconds that legacy track events advance too. */
void pf_handle_streamed_samples(struct pf_reader *reader, struct pf_sequence *sequence,
                                struct tt_str bytes)
{
    const Pf__StreamingProfilePacket *packet =
        pf_unpack(reader, &pf__streaming_profile_packet__descriptor, bytes);
    if (!packet)
        return;
    if (!sequence->state.has_reference || packet->n_callstack_iid != packet->n_timestamp_delta_us) {
        pf_warn_broken(reader, "streamed samples lack their thread's descriptor, or their times");
        return;
    }
    const struct tt_thread *thread = &reader->trace->threads.items[sequence->thread];
    uint32_t task =
        pf_task(reader, (struct pf_task){reader->trace->processes.items[thread->process].pid,
                                         thread->tid, sequence->machine});
    struct pf_sample_weight weight = by_count(reader, tt_str_of("streamed-stacks"));
    uint32_t clock = tt_clocks_find(&reader->clocks, sequence->machine, 0, TT_CLOCK_MONOTONIC);
    for (size_t i = 0; i < packet->n_callstack_iid; i++) {
        int64_t us = tt_add(sequence->state.legacy_us, packet->timestamp_delta_us[i]);
        sequence->state.legacy_us = us;
        add(reader, (struct pf_time){tt_multiply(us, 1000), clock}, weight, task,
            pf_interned_call(reader, sequence, packet->callstack_iid[i]));
    }
}
