/* Track descriptors: what each track is, and which thread or process it belongs to. */
#ifndef TT_READ_PERFETTO_TRACKS_H
#define TT_READ_PERFETTO_TRACKS_H

#include "read/perfetto/sequence.h"

/* What descriptors say of a track, beyond what the model keeps. */
struct pf_track {
    uint64_t parent_uuid;
    uint32_t machine;
    uint32_t thread, process; /* set if it is the thread's, or the process's, own */
    bool described, resolved;
    bool has_values, is_thread_time, is_incremental;
    double multiplier;       /* 0 means 1 */
    uint32_t segment;        /* in which a slice last began on it */
    uint32_t open_callbacks; /* of the async resource of Node's that it stands for */
};

struct pf_track *pf_new_track_info(struct pf_reader *reader, uint32_t track);

TT_INLINE struct pf_track *pf_track_info(struct pf_reader *reader, uint32_t track)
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

TT_INLINE uint32_t pf_uuid_track(struct pf_reader *reader, uint32_t machine, uint64_t uuid)
{
    const struct pf_recent *recent = pf_recent_track(reader, uuid);
    return recent->key == uuid && recent->id && !machine
               ? recent->id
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

/* Whether `track` is a thread's own, and is sure to have a slice. */
static inline bool pf_thread_has_slices(struct pf_reader *reader, uint32_t track)
{
    const tt_events *events = &reader->trace->tracks.items[track].events;
    return pf_track_info(reader, track)->thread && events->count && events->items->type == TT_BEGIN;
}

/* Ties each track to its thread or process, now that all descriptors are in. */
void pf_resolve_tracks(struct pf_reader *reader);

/* Lists the track among those whose open slices a gap in the sequence would cut off. */
TT_INLINE void pf_remember_begin(struct pf_reader *reader, struct pf_sequence *sequence,
                                 uint32_t track)
{
    struct pf_track *info = pf_track_info(reader, track);
    if (info->segment != sequence->recovery.segment) {
        info->segment = sequence->recovery.segment;
        tt_trace_allocated(reader->trace, TT_PUSH(&sequence->recovery.open_on, track));
    }
}

#endif
