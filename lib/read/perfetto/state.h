/* What the files of the Perfetto reader share. Their names start with `pf_`. */
#ifndef TT_READ_PERFETTO_STATE_H
#define TT_READ_PERFETTO_STATE_H

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"
#include "base/hash.h"
#include "read/perfetto/clocks.h"
#include "read/perfetto/messages.h"
#include "read/perfetto/stack_state.h"
#include "read/v8/in_trace.h"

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

/* The answer to a recent look-up. A few keys make up nearly all, and a full map misses the cache.
 */
struct pf_recent {
    uint64_t key; /* 0 if there is none yet */
    uint32_t id;
};

enum { PF_RECENT_CATEGORIES = 64, PF_RECENT_TRACKS = 2048 };

/* What a sequence forgets when its producer clears it. */
struct pf_incremental {
    struct tt_id_map interned[PF_TABLES]; /* string id + 1, or index in `locations` + 1 */
    struct tt_id_map awaited_names;       /* the frame that stands in for each undefined name */
    struct pf_recent categories[PF_RECENT_CATEGORIES];
    uint64_t sample_id_iid; /* of the argument name TT_V8_SAMPLE_ID, or 0 */

    bool has_defaults;
    uint32_t default_clock, default_track;
    pf_uuids counter_uuids, double_counter_uuids;

    bool has_reference; /* for the legacy deltas below */
    int64_t legacy_us, legacy_thread_us;
    struct tt_id_map sum_indexes; /* by track, from 1 */
    TT_VECTOR(double) sums;       /* of incremental counters */

    struct pf_stack_tables stack_tables;
    struct pf_sample_weight perf_default, stack_default;
};

/* Repeats come from one chunk of the buffer, whose 32 KiB hold fewer packets than this. */
enum { PF_RECENT_PACKETS = 4096 };

/* What salvage.c keeps to get a sequence across a gap. */
struct pf_recovery {
    TT_VECTOR(struct pf_held_packet) held;
    tt_chars held_bytes;
    tt_ids recent;    /* fingerprints of the latest packets */
    tt_ids open_on;   /* tracks on which slices began since the last gap */
    uint32_t stretch; /* identifies the run of packets since the last gap */
    int64_t last_ts;
    bool lost;     /* its state cannot be trusted until the next clear */
    bool salvaged; /* its state is taken to have survived a gap */
};

/* The packets of one writer, usually one thread. */
struct pf_sequence {
    uint32_t machine, id;
    uint32_t thread;
    uint32_t clears;
    struct pf_incremental state;
    struct pf_recovery recovery;
    struct pf_heap_dump heap_dump;
};

/* What descriptors say of a track, beyond what the model keeps. */
struct pf_track {
    uint64_t parent_uuid;
    uint32_t machine;
    uint32_t thread, process; /* set if it is the thread's, or the process's, own */
    bool described, resolved;
    bool has_values, is_thread_time, is_incremental;
    double multiplier; /* 0 means 1 */
    uint32_t stretch;  /* in which a slice last began on it */
};

struct pf_location {
    uint32_t file, function, line;
};

/* A time on the trace's clock, unless `pending_clock` says on which it still is. */
struct pf_time {
    int64_t ns; /* or TT_NONE */
    uint32_t pending_clock;
};

struct pf_pending_event {
    uint32_t track, clock;
    size_t index;
};

struct pf_reader {
    struct tt_builder *builder;
    struct tt_trace *trace;
    struct tt_arena scratch; /* for protobuf-c; reset for each message */
    int64_t offset;          /* of the current packet */

    TT_VECTOR(struct pf_sequence *) sequences;
    struct tt_map sequence_indexes;
    struct pf_sequence *last_sequence;
    uint32_t stretches;
    uint32_t first_nameless_sequence;

    struct tt_clocks clocks;
    uint32_t default_clock_id;
    TT_VECTOR(struct pf_pending_event) pending;
    bool has_converted_event;

    TT_VECTOR(struct pf_track) tracks; /* by id, less the file's first */
    struct pf_recent uuids[PF_RECENT_TRACKS];
    struct tt_id_map described_threads;
    TT_VECTOR(struct pf_location) locations;
    struct tt_map joined_categories;
    struct tt_id_map slice_translations, track_translations; /* string ids by string id */
    struct tt_v8_collector profiles;
    struct pf_stacks stacks;

    int64_t started_at; /* or TT_NONE */
    bool stopped, clears_periodically;
    uint64_t chunks_discarded;
};

/* One track event on its way to the builder. */
struct pf_event {
    struct pf_sequence *sequence;
    struct tt_track_event message;
    struct tt_legacy_event legacy;
    struct pf_time time;
    uint32_t track, frame;
};

/* reader.c */

/* Decodes with protobuf-c, into memory that lasts until the next call. Counts a failure. */
void *pf_unpack(struct pf_reader *reader, const ProtobufCMessageDescriptor *type,
                struct tt_str bytes);
void pf_process_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                       const struct tt_packet *packet);

static inline struct tt_str pf_text(ProtobufCBinaryData data)
{
    return (struct tt_str){(const char *)data.data, data.len};
}

static inline void pf_warn_broken(struct pf_reader *reader, const char *cause)
{
    tt_builder_warn_broken(reader->builder, reader->offset, cause);
}

/* sequence.c */

struct pf_sequence *pf_find_sequence(struct pf_reader *reader, uint32_t machine, uint32_t id);
void pf_clear_sequence(struct pf_sequence *sequence);
void pf_free_sequence(struct pf_sequence *sequence);
void pf_handle_defaults(struct pf_reader *reader, struct pf_sequence *sequence,
                        struct tt_str bytes);
void pf_handle_interned_data(struct pf_reader *reader, struct pf_sequence *sequence,
                             struct tt_str bytes);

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

/* time.c */

void pf_handle_clock_snapshot(struct pf_reader *reader, struct pf_sequence *sequence,
                              struct tt_str bytes);

/* The clock of a packet's timestamp, or 0 if the trace names none. */
uint32_t pf_packet_clock(struct pf_reader *reader, const struct pf_sequence *sequence,
                         const struct tt_packet *packet);
struct pf_time pf_packet_time(struct pf_reader *reader, struct pf_sequence *sequence,
                              const struct tt_packet *packet);

/* Applies the event's legacy microsecond fields, which outrank the packet's time. */
struct pf_time pf_event_time(struct pf_reader *reader, const struct pf_event *event,
                             struct pf_time of_packet);

/* Adds an event whose time is still on `clock`. */
void pf_add_pending_event(struct pf_reader *reader, uint32_t track, struct tt_event event,
                          uint32_t clock);
void pf_convert_pending_events(struct pf_reader *reader);

/* Sets the event's `ts`. */
TT_INLINE void pf_add_event(struct pf_reader *reader, uint32_t track, struct tt_event *event,
                            struct pf_time time)
{
    event->ts = time.ns;
    if (time.pending_clock) {
        pf_add_pending_event(reader, track, *event, time.pending_clock);
    } else {
        reader->has_converted_event = true;
        tt_builder_add(reader->builder, track, event);
    }
}

/* tracks.c */

struct pf_track *pf_new_track_info(struct pf_reader *reader, uint32_t track);

static inline struct pf_track *pf_track_info(struct pf_reader *reader, uint32_t track)
{
    uint32_t index = track - reader->builder->file.first_track + 1;
    return index < reader->tracks.count ? &reader->tracks.items[index]
                                        : pf_new_track_info(reader, track);
}

uint32_t pf_find_uuid_track(struct pf_reader *reader, uint32_t machine, uint64_t uuid);

static inline struct pf_recent *pf_recent_track(struct pf_reader *reader, uint64_t uuid)
{
    return &reader->uuids[tt_scramble(uuid) % PF_RECENT_TRACKS];
}

static inline uint32_t pf_uuid_track(struct pf_reader *reader, uint32_t machine, uint64_t uuid)
{
    const struct pf_recent *recent = pf_recent_track(reader, uuid);
    return uuid && recent->key == uuid && !machine ? recent->id
                                                   : pf_find_uuid_track(reader, machine, uuid);
}

uint32_t pf_thread(struct pf_reader *reader, const struct pf_sequence *sequence, int64_t pid,
                   int64_t tid);

/* The thread that writes `sequence`, or 0 if that is not known. */
uint32_t pf_sequence_thread(struct pf_reader *reader, const struct pf_sequence *sequence);
void pf_handle_descriptor(struct pf_reader *reader, struct pf_sequence *sequence,
                          const struct tt_field *payload);

/* For a descriptor that has nothing but these. */
void pf_describe_plain_track(struct pf_reader *reader, const struct pf_sequence *sequence,
                             uint64_t uuid, uint64_t parent_uuid, uint32_t name);

/* Ties each track to its thread or process, now that all descriptors are in. */
void pf_resolve_tracks(struct pf_reader *reader);

/* names.c */

uint32_t pf_event_frame(struct pf_reader *reader, const struct pf_event *event, bool is_end);
void pf_handle_translations(struct pf_reader *reader, struct tt_str bytes);
void pf_finish_names(struct pf_reader *reader);

/* events.c */

void pf_handle_track_event(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes, struct pf_time time);

/* counters.c */

void pf_add_counter(struct pf_reader *reader, const struct pf_event *event, uint32_t track,
                    double value);

/* Adds the counter values that ride on an event. Returns its thread's CPU time, or TT_NONE. */
int64_t read_attached_counters(struct pf_reader *reader, const struct pf_event *event);

/* args.c */

uint32_t pf_event_args(struct pf_reader *reader, const struct pf_event *event);

/* Takes the next annotation from a message, which `tag` says is an event or a dictionary. */
bool pf_next_annotation(struct tt_wire *wire, uint64_t tag, struct tt_annotation *annotation);
struct tt_str pf_annotation_name(const struct pf_reader *reader, const struct pf_sequence *sequence,
                                 const struct tt_annotation *annotation);

/* profiles.c */

void pf_collect_profile_part(struct pf_reader *reader, const struct pf_event *event);
void pf_collect_sample_id(struct pf_reader *reader, const struct pf_event *event);

/* salvage.c */

/* Passes a packet on to pf_process_packet(): now, later or, if it is lost or a repeat, never. */
void pf_admit_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                     const struct tt_packet *packet);
void pf_admit_held_packets(struct pf_reader *reader, struct pf_sequence *sequence,
                           bool before_clear);

static inline void pf_remember_begin(struct pf_reader *reader, struct pf_sequence *sequence,
                                     uint32_t track)
{
    struct pf_track *info = pf_track_info(reader, track);
    if (info->stretch != sequence->recovery.stretch) {
        info->stretch = sequence->recovery.stretch;
        tt_trace_allocated(reader->trace, TT_PUSH(&sequence->recovery.open_on, track));
    }
}

/* For telling repeats. Every packet that is passed on must be remembered. */
static inline uint32_t pf_fingerprint(uint64_t timestamp, uint64_t payload_size)
{
    return (uint32_t)tt_scramble(payload_size << 48 ^ timestamp);
}

void pf_forget_old_packets(struct pf_recovery *recovery);

static inline void pf_remember_packet(struct pf_reader *reader, struct pf_recovery *recovery,
                                      uint32_t fingerprint)
{
    if (recovery->recent.count == 2 * (size_t)PF_RECENT_PACKETS)
        pf_forget_old_packets(recovery);
    tt_trace_allocated(reader->trace, TT_PUSH(&recovery->recent, fingerprint));
}

/* skim.c */

/* A tt_packet_visitor's `skim`, given the reader. */
void pf_apply_preparsed(void *context, struct tt_input *in, int64_t wrapper_offset);

/* recording.c */

/* Takes a packet about the recording itself, and counts one of a kind that is not read. */
void pf_handle_other_packet(struct pf_reader *reader, const struct tt_field *payload,
                            struct pf_time time);
void pf_check_recording(struct pf_reader *reader, int64_t cut_at);

#endif
