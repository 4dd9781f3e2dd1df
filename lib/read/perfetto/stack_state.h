/* What the reader keeps of call stacks and their samples. Symbols may come at the end of a file, so
 * nothing goes into the model before then. */
#ifndef TT_READ_PERFETTO_STACK_STATE_H
#define TT_READ_PERFETTO_STACK_STATE_H

#include "base/map.h"

enum pf_stack_table {
    PF_FUNCTION_NAMES,
    PF_BUILD_IDS,
    PF_MAPPING_PATHS,
    PF_SOURCE_PATHS,
    PF_MAPPINGS,
    PF_FRAMES,
    PF_CALLSTACKS,
    PF_TASKS,
    PF_COUNTERS,
    PF_STACK_TABLES
};

/* Definitions by iid. One may refer to another that comes later, so each is kept as it was written:
 * a run of numbers that starts with its length. */
struct pf_stack_tables {
    struct tt_id_map indexes[PF_STACK_TABLES]; /* of the number after the length */
    TT_VECTOR(uint64_t) numbers;
};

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

struct pf_sample_weight {
    uint32_t metric; /* its index, from 1; 0 if none was given */
    int64_t factor;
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

/* What one stack has allocated since the recording began. */
struct pf_heap_row {
    uint64_t callstack_iid, dumped_at;
    int64_t live, live_count, allocated, allocated_count;
    uint32_t task, call, dump;
};

typedef TT_VECTOR(struct pf_heap_row) pf_heap_rows;

/* A dump whose last packet has not come yet. */
struct pf_heap_dump {
    struct pf_stack_tables tables;
    pf_heap_rows rows;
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

#endif
