/* The state of one Perfetto file as it is read. Names in this folder start with `pf_`.
 *
 * Calls go one way: perfetto.c, then salvage.h, then dispatch.h, then track_events.h or stacks/,
 * then tracks.h and timestamps.h, then sequence.h. fast/ is a shortcut to track_events.h,
 * and shares recovery.h with salvage.h. */
#ifndef TT_READ_PERFETTO_CONTEXT_H
#define TT_READ_PERFETTO_CONTEXT_H

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"
#include "read/perfetto/clocks.h"
#include "read/v8/in_trace.h"

/* An entry in a small cache in front of a map. A few keys make up nearly all look-ups. */
struct pf_recent {
    uint64_t key; /* 0 if there is none yet */
    uint32_t id;
};

/* The frame of a name and a list of categories, for as long as a sequence keeps its state. */
struct pf_recent_frame {
    uint64_t key, categories;
    uint32_t frame;
    bool wants_details;
};

enum { PF_RECENT_TRACKS = 1024, PF_RECENT_FRAMES = 512 };

/* A time on the trace's clock, unless `pending_clock` says on which it still is. */
struct pf_time {
    int64_t ns; /* or TT_NONE */
    uint32_t pending_clock;
};

struct pf_reader {
    struct tt_builder *builder;
    struct tt_trace *trace;
    struct tt_arena scratch; /* for protobuf-c; reset for each message */
    int64_t offset;          /* of the current packet */

    TT_VECTOR(struct pf_sequence *) sequences;
    struct tt_map sequence_indexes;
    struct pf_sequence *last_sequence;
    uint32_t segments;
    uint32_t first_nameless_sequence;

    struct tt_clocks clocks;
    uint32_t default_clock_id;
    TT_VECTOR(struct pf_pending_event) pending;
    struct pf_time early_profile; /* of a part of one that could not be converted yet */
    bool has_converted_event;

    TT_VECTOR(struct pf_track) tracks; /* by id, less the file's first */
    struct pf_recent uuids[PF_RECENT_TRACKS];
    TT_VECTOR(struct pf_early_value) early_values; /* of counters */
    struct tt_id_map described_threads;
    struct tt_id_map process_ranks, thread_ranks; /* of their names */
    TT_VECTOR(struct pf_location) locations;
    struct tt_map joined_categories;
    TT_VECTOR(struct pf_namesake) namesakes; /* of stand-ins, in other categories */
    struct tt_map namesake_frames;           /* by stand-in and category */
    struct pf_recent_frame frames[PF_RECENT_FRAMES];
    uint32_t generations;                                    /* of the states of sequences */
    struct tt_id_map slice_translations, track_translations; /* string ids by string id */
    struct tt_v8_collector profiles;
    struct pf_stacks *stacks;

    int64_t started_at; /* or TT_NONE */
    bool stopped, clears_periodically;
    bool flushes_only_to_stop;
    int64_t gaps, first_gap_offset;
    struct pf_buffer_totals {
        uint64_t bytes_written, bytes_overwritten, chunks_discarded;
    } buffers;
};

/* Decodes with protobuf-c, into memory that lasts until the next call. Counts a failure. */
void *pf_unpack(struct pf_reader *reader, const ProtobufCMessageDescriptor *type,
                struct tt_str bytes);

static inline struct tt_str pf_text(ProtobufCBinaryData data)
{
    return (struct tt_str){(const char *)data.data, data.len};
}

static inline void pf_warn_broken(struct pf_reader *reader, const char *cause)
{
    tt_builder_warn_broken(reader->builder, reader->offset, cause);
}

#endif
