/* What the files that read call stacks share. An index is 0 when memory has run out. */
#ifndef TT_READ_PERFETTO_STACKS_H
#define TT_READ_PERFETTO_STACKS_H

#include "model/profile_builder.h"
#include "perfetto.pb-c.h"
#include "read/perfetto/state.h"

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

/* stack_tables.c */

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

/* The numbers of a definition in the sequence's heap dump or its interned data, or NULL. */
uint64_t *pf_definition(struct pf_sequence *sequence, enum pf_stack_table table, uint64_t iid);
void pf_define_interned_stacks(struct pf_reader *reader, struct pf_sequence *sequence,
                               const Pf__InternedData *data);
void pf_define_dumped_stacks(struct pf_reader *reader, struct pf_sequence *sequence,
                             const Pf__ProfilePacket *packet);
void pf_release_stack_tables(struct pf_stack_tables *tables);

/* callstacks.c */

/* Each gives the index of a call. It is 0 if the stack is empty, or broken, which is counted. */
uint32_t pf_interned_call(struct pf_reader *reader, struct pf_sequence *sequence, uint64_t iid);
uint32_t pf_inline_call(struct pf_reader *reader, const Pf__InlineCallstack *callstack);
void pf_handle_symbols(struct pf_reader *reader, struct tt_str bytes);

/* The model's stack for `code`, and any functions inlined there, called from `parent`. */
uint32_t pf_stack_of_code(const struct pf_reader *reader,
                          struct tt_profile_builder *profile_builder, uint32_t parent,
                          const struct pf_code *code);

/* samples.c */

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

/* heaps.c */

void pf_handle_heap_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes);

/* Turns the latest values of each heap into samples without times. */
void pf_finish_heaps(struct pf_reader *reader);

/* attach.c */

/* Chooses a metric, and hands its samples to the model. */
void pf_attach_samples(struct pf_reader *reader);
void pf_release_stacks(struct pf_stacks *stacks);

#endif
