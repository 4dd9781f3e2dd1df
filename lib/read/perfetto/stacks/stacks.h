/* Sampled call stacks and heap profiles. Symbols may come at the end of a file, so nothing goes
 * into the model before then. A function that gives an index gives 0 when memory has run out. */
#ifndef TT_READ_PERFETTO_STACKS_STACKS_H
#define TT_READ_PERFETTO_STACKS_STACKS_H

#include "model/profile_builder.h"
#include "read/perfetto/sequence.h"

/* A location in a program. All but the address are strings. */
struct pf_code {
    uint32_t name, source, module, build_id;
    uint64_t address;
};

/* A stack before symbols. Both are indexes, from 1. */
struct pf_call {
    uint32_t caller, code;
};

/* One kind of sample. Strings; the unit is 0 for nanoseconds. */
struct pf_metric {
    uint32_t name, unit;
};

/* The thread or heap that was sampled. */
struct pf_task {
    int64_t pid, tid; /* or TT_NONE */
    uint32_t machine;
    uint32_t heap; /* a string, for a heap */
};

struct pf_sample {
    int64_t ts, weight;
    uint32_t pending_clock, count;
    uint32_t task, metric, call; /* indexes; no call means an unknown stack */
};

/* Each map gives indexes, from 1, in the list before it. */
struct pf_stacks {
    TT_VECTOR(struct pf_code) codes;
    struct tt_map code_indexes;
    TT_VECTOR(struct pf_call) calls;
    struct tt_map call_indexes;
    tt_ids symbols; /* for each address a count, and that many pairs of name and file */
    struct tt_map symbol_indexes;
    TT_VECTOR(struct pf_metric) metrics;
    struct tt_map metric_indexes;
    TT_VECTOR(struct pf_task) tasks;
    struct tt_map task_indexes;
    pf_heap_rows heap_rows;
    struct tt_map heap_indexes;
    uint32_t heap_dumps;
    TT_VECTOR(struct pf_sample) samples;
};

/* Yields the index of the record with `key`, after adding it to `list` if there is none. */
#define PF_FIND_OR_ADD(trace, list, indexes, key, ...)                                             \
    (tt_map_get((indexes), (key))                                                                  \
         ? tt_map_get((indexes), (key))                                                            \
         : (tt_trace_allocated((trace), TT_PUSH((list), __VA_ARGS__) &&                            \
                                            tt_map_put((indexes), (key), (uint32_t)(list)->count)) \
                ? (uint32_t)(list)->count                                                          \
                : 0))

static inline int64_t pf_amount(uint64_t value)
{
    return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

/* callstacks.c */

/* The numbers of a definition in the sequence's heap dump or its interned data, or NULL. */
uint64_t *pf_definition(struct pf_sequence *sequence, enum pf_stack_table table, uint64_t iid);

/* Each gives the index of a call. It is 0 if the stack is empty, or broken, which is counted. */
uint32_t pf_interned_call(struct pf_reader *reader, struct pf_sequence *sequence, uint64_t iid);
uint32_t pf_inline_call(struct pf_reader *reader, const Pf__InlineCallstack *callstack);
void pf_handle_symbols(struct pf_reader *reader, struct tt_str bytes);

/* The model's stack for `code`, and any functions inlined there, called from `parent`. */
uint32_t pf_stack_of_code(const struct pf_reader *reader,
                          struct tt_profile_builder *profile_builder, uint32_t parent,
                          const struct pf_code *code);

/* stack_samples.c */

/* `unit` is empty for nanoseconds. */
uint32_t pf_metric(struct pf_reader *reader, struct tt_str name, struct tt_str unit);
uint32_t pf_task(struct pf_reader *reader, struct pf_task task);
void pf_set_sample_defaults(struct pf_reader *reader, struct pf_sequence *sequence,
                            const Pf__TracePacketDefaults *defaults);
void pf_define_sample_contexts(struct pf_reader *reader, struct pf_sequence *sequence,
                               const Pf__InternedData *data);
void pf_handle_perf_sample(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes, struct pf_time time);
void pf_handle_stack_sample(struct pf_reader *reader, struct pf_sequence *sequence,
                            struct tt_str bytes, struct pf_time time);
void pf_handle_streamed_samples(struct pf_reader *reader, struct pf_sequence *sequence,
                                struct tt_str bytes);

/* heap_dumps.c */

void pf_handle_heap_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes);

/* Turns the latest values of each heap into samples without times. */
void pf_finish_heaps(struct pf_reader *reader);

/* attach_samples.c */

/* Chooses a metric, and hands its samples to the model. */
void pf_attach_samples(struct pf_reader *reader);
void pf_release_stacks(struct pf_stacks *stacks);

#endif
