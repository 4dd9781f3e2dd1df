/* heapprofd's dumps. Their values count from the start, so a stack's latest stands for all. */
#include <inttypes.h>

#include "read/perfetto/stacks/stacks.h"

static int64_t excess(uint64_t a, uint64_t b)
{
    return a > b ? pf_amount(a - b) : 0;
}

static void hold_rows(struct pf_reader *reader, struct pf_sequence *sequence,
                      const Pf__ProcessHeapSamples *dump)
{
    struct tt_trace *trace = reader->trace;
    if (dump->buffer_overran || dump->buffer_corrupted || dump->hit_guardrail)
        tt_warn(&trace->warnings, TT_WARN_DATA_LOST, 1,
                "%s: the heap profile of pid %" PRIu64 " ended early", reader->builder->path,
                dump->pid);
    struct tt_str name = dump->heap_name.len ? pf_text(dump->heap_name) : tt_str_of("heap");
    uint32_t task =
        pf_task(reader, (struct pf_task){pf_amount(dump->pid), TT_NONE, sequence->machine,
                                         tt_trace_intern(trace, name)});
    for (size_t i = 0; i < dump->n_samples; i++) {
        const Pf__HeapSample *sample = dump->samples[i];
        bool at_peak = sample->has_self_max;
        struct pf_heap_row row = {
            .callstack_iid = sample->callstack_id,
            .dumped_at = dump->timestamp,
            .live = at_peak ? pf_amount(sample->self_max)
                            : excess(sample->self_allocated, sample->self_freed),
            .live_count = at_peak ? pf_amount(sample->self_max_count)
                                  : excess(sample->alloc_count, sample->free_count),
            .allocated = pf_amount(sample->self_allocated),
            .allocated_count = pf_amount(sample->alloc_count),
            .task = task,
        };
        tt_trace_allocated(trace, TT_PUSH(&sequence->heap_dump.rows, row));
    }
}

/* Two ids in one dump may stand for one stack. */
static void update_row(struct pf_reader *reader, struct pf_heap_row row)
{
    struct pf_stacks *stacks = reader->stacks;
    struct tt_key key = {row.task, row.call, 0};
    uint32_t index = PF_FIND_OR_ADD(reader->trace, &stacks->heap_rows, &stacks->heap_indexes, key,
                                    (struct pf_heap_row){0});
    if (!index)
        return;
    struct pf_heap_row *known = &stacks->heap_rows.items[index - 1];
    if (known->dump == row.dump && known->dumped_at == row.dumped_at) {
        row.live = tt_add(row.live, known->live);
        row.live_count = tt_add(row.live_count, known->live_count);
        row.allocated = tt_add(row.allocated, known->allocated);
        row.allocated_count = tt_add(row.allocated_count, known->allocated_count);
    }
    *known = row;
}

void pf_handle_heap_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes)
{
    const Pf__ProfilePacket *packet = pf_unpack(reader, &pf__profile_packet__descriptor, bytes);
    if (!packet)
        return;
    pf_define_dumped_stacks(reader, &sequence->heap_dump.tables, packet);
    for (size_t i = 0; i < packet->n_process_dumps; i++)
        hold_rows(reader, sequence, packet->process_dumps[i]);
    if (packet->continued)
        return;
    struct pf_heap_dump *dump = &sequence->heap_dump;
    reader->stacks->heap_dumps++;
    for (size_t i = 0; i < dump->rows.count; i++) {
        struct pf_heap_row row = dump->rows.items[i];
        row.call = pf_interned_call(reader, sequence, row.callstack_iid);
        row.dump = reader->stacks->heap_dumps;
        update_row(reader, row);
    }
    dump->rows.count = 0;
    pf_release_stack_tables(&dump->tables);
}

static void add_samples(struct pf_reader *reader, bool of_live)
{
    struct pf_stacks *stacks = reader->stacks;
    uint32_t metric =
        pf_metric(reader, tt_str_of(of_live ? "heap-live" : "heap-allocated"), tt_str_of("bytes"));
    for (size_t i = 0; i < stacks->heap_rows.count; i++) {
        const struct pf_heap_row *row = &stacks->heap_rows.items[i];
        int64_t count = of_live ? row->live_count : row->allocated_count;
        struct pf_sample sample = {.ts = TT_NONE,
                                   .weight = of_live ? row->live : row->allocated,
                                   .count = (uint32_t)TT_MIN(count, UINT32_MAX),
                                   .task = row->task,
                                   .metric = metric,
                                   .call = row->call};
        if (of_live || sample.weight)
            tt_trace_allocated(reader->trace, TT_PUSH(&stacks->samples, sample));
    }
}

void pf_finish_heaps(struct pf_reader *reader)
{
    for (size_t i = 0; i < reader->sequences.count; i++)
        if (reader->sequences.items[i]->heap_dump.rows.count)
            tt_warn(&reader->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                    "%s: a heap dump lacks its last packet", reader->builder->path);
    if (reader->stacks->heap_rows.count) {
        add_samples(reader, true);
        add_samples(reader, false);
    }
}
