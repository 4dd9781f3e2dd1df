/* What a sequence keeps of call stacks: the definitions of their parts, and an unfinished heap
 * dump. */
#ifndef TT_READ_PERFETTO_STACKS_STACK_TABLES_H
#define TT_READ_PERFETTO_STACKS_STACK_TABLES_H

#include "perfetto.pb-c.h"
#include "read/perfetto/context.h"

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

struct pf_sample_weight {
    uint32_t metric; /* its index, from 1; 0 if none was given */
    int64_t factor;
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

/* The numbers of a frame. A mapping has its build id and then its path's parts, and a callstack its
 * call and then its frames. A frame's code and a callstack's call are 0 until they are first used.
 */
enum {
    PF_FRAME_CODE,
    PF_FRAME_NAME,
    PF_FRAME_MAPPING,
    PF_FRAME_ADDRESS,
    PF_FRAME_SOURCE,
    PF_FRAME_NUMBERS
};

/* Gives `count` zeroed numbers to fill, or NULL if `iid` is defined already. */
uint64_t *pf_define(struct pf_reader *reader, struct pf_stack_tables *tables,
                    enum pf_stack_table table, uint64_t iid, size_t count);

void pf_define_interned_stacks(struct pf_reader *reader, struct pf_stack_tables *tables,
                               const Pf__InternedData *data);
void pf_define_dumped_stacks(struct pf_reader *reader, struct pf_stack_tables *tables,
                             const Pf__ProfilePacket *packet);
void pf_release_stack_tables(struct pf_stack_tables *tables);

#endif
