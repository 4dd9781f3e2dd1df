/* Packet sequences, and their incremental state: defaults and interned data. */
#ifndef TT_READ_PERFETTO_SEQUENCE_H
#define TT_READ_PERFETTO_SEQUENCE_H

#include "base/hash.h"
#include "read/perfetto/messages.h"
#include "read/perfetto/stacks/stack_tables.h"

typedef TT_VECTOR(uint64_t) pf_uuids;

enum pf_table {
    PF_CATEGORIES,
    PF_NAMES,
    PF_ARG_NAMES,
    PF_ARG_STRINGS,
    PF_TYPE_NAMES,
    PF_LOG_BODIES,
    PF_LOCATIONS,
    PF_TABLES
};

struct pf_location {
    uint32_t file, function, line;
};

enum { PF_RECENT_CATEGORIES = 64 };

/* What a sequence forgets when its producer clears it. */
struct pf_incremental {
    struct tt_id_map interned[PF_TABLES]; /* string id + 1, or index in `locations` + 1 */
    struct tt_id_map stand_ins;           /* the frame that stands in for each undefined name */
    /* Those that the fast path may use in any category. After a gap, most names may be lost. */
    struct tt_id_map awaited_names;
    struct pf_recent categories[PF_RECENT_CATEGORIES];
    uint32_t generation;    /* tells this state from all others in the file, once it is needed */
    uint64_t sample_id_iid; /* of the argument name TT_V8_SAMPLE_ID, or 0 */

    bool has_defaults;
    uint32_t default_clock, default_track;
    pf_uuids counter_uuids, double_counter_uuids;

    bool has_reference; /* for the legacy deltas below */
    int64_t legacy_us, legacy_thread_us;
    struct tt_id_map sum_indexes; /* by track, from 1 */
    TT_VECTOR(double) sums;       /* of incremental counters, not scaled */

    struct pf_stack_tables stack_tables;
    struct pf_sample_weight perf_default, stack_default;
};

/* What salvage.c keeps to get a sequence across a gap. */
struct pf_recovery {
    TT_VECTOR(struct pf_held_packet) held;
    tt_chars held_bytes;
    size_t held_size; /* of the packets, without the framing that some have in `held_bytes` */
    tt_ids recent;    /* fingerprints of the latest packets */
    tt_ids open_on;   /* tracks on which slices began since the last gap */
    uint32_t segment; /* identifies the run of packets since the last gap */
    int64_t last_ts;  /* of the events that are on the trace's clock */
    struct pf_time last_pending; /* and of those in this segment that are not yet */
    bool lost;                   /* its state cannot be trusted until the next clear */
    bool salvaged;               /* its state is taken to have survived a gap */
};

/* The packets of one writer, usually one thread. */
struct pf_sequence {
    uint32_t machine, id;
    uint32_t thread;
    uint32_t clears;
    uint32_t nameless_states; /* how many of its states have had stand-ins */
    struct pf_incremental state;
    struct pf_recovery recovery;
    struct pf_heap_dump heap_dump;
};

struct pf_sequence *pf_find_sequence(struct pf_reader *reader, uint32_t machine, uint32_t id);
void pf_clear_sequence(struct pf_sequence *sequence);
void pf_free_sequence(struct pf_sequence *sequence);

/* Defines the names, categories, strings and locations. Call stacks have their own tables. */
void pf_define_interned(struct pf_reader *reader, struct pf_sequence *sequence,
                        const Pf__InternedData *data);

static inline bool pf_lookup(const struct pf_sequence *sequence, enum pf_table table, uint64_t iid,
                             uint32_t *value)
{
    uint32_t stored = tt_id_map_get(&sequence->state.interned[table], iid);
    *value = stored ? stored - 1 : 0;
    return stored != 0;
}

static inline struct pf_recent *pf_recent_categories(struct pf_sequence *sequence, uint64_t iids)
{
    return &sequence->state.categories[tt_scramble(iids) % PF_RECENT_CATEGORIES];
}

#endif
