/* What a sequence keeps for salvage.h: the packets that it holds back after a gap, and fingerprints
 * of the latest that it passed on. */
#ifndef TT_READ_PERFETTO_RECOVERY_H
#define TT_READ_PERFETTO_RECOVERY_H

#include "read/perfetto/fast/plain_packet.h"
#include "read/perfetto/sequence.h"

/* Repeats come from one chunk of the buffer, whose 32 KiB hold fewer packets than this. */
enum { PF_RECENT_PACKETS = 4096 };

struct pf_held_packet {
    size_t at, size; /* in `held_bytes` */
    int64_t offset;
    /* Its preparsed record, unless `header.length` is 0. `header.at` is in `held_bytes`, and an
     * inline name is a string of the trace, unless PF_NAME_IS_LAST is set. */
    struct pf_plain_packet plain;
};

static inline bool pf_holds_enough(const struct pf_recovery *recovery)
{
    enum { MOST_HELD_BYTES = 2 << 20 };
    return recovery->held_size > MOST_HELD_BYTES;
}

/* Holds a packet without a record. NULL when memory runs out. */
TT_INLINE struct pf_held_packet *pf_hold_packet(struct pf_reader *reader,
                                                struct pf_recovery *recovery, struct tt_str bytes,
                                                int64_t offset)
{
    size_t at = recovery->held_bytes.count;
    if (!TT_APPEND(&recovery->held_bytes, bytes.ptr, bytes.len) ||
        !TT_RESERVE(&recovery->held, recovery->held.count + 1)) {
        tt_trace_allocated(reader->trace, false);
        return NULL;
    }
    struct pf_held_packet *held = &recovery->held.items[recovery->held.count++];
    held->at = at;
    held->size = bytes.len;
    recovery->held_size += bytes.len;
    held->offset = offset;
    held->plain.header.length = 0;
    return held;
}

/* For telling repeats. Every packet that is passed on must be remembered. */
static inline uint32_t pf_fingerprint(uint64_t timestamp, uint64_t payload_size)
{
    return (uint32_t)timestamp + (uint32_t)payload_size * 0x9E3779B1U;
}

/* Adds up to `count` fingerprints for the caller to fill in. Returns the first, and sets `count` to
 * how many there are, which is 0 only when memory runs out. */
static inline uint32_t *pf_remember_packets(struct pf_reader *reader, struct pf_recovery *recovery,
                                            size_t *count)
{
    const size_t most = 2 * (size_t)PF_RECENT_PACKETS;
    tt_ids *recent = &recovery->recent;
    if (recent->count == most) {
        recent->count = PF_RECENT_PACKETS;
        memcpy(recent->items, recent->items + recent->count, recent->count * sizeof *recent->items);
    }
    *count = TT_MIN(*count, most - recent->count);
    if (!tt_trace_allocated(reader->trace, TT_RESERVE(recent, recent->count + *count))) {
        *count = 0;
        return NULL;
    }
    recent->count += *count;
    return &recent->items[recent->count - *count];
}

static inline void pf_remember_packet(struct pf_reader *reader, struct pf_recovery *recovery,
                                      uint32_t fingerprint)
{
    uint32_t *added = pf_remember_packets(reader, recovery, &(size_t){1});
    if (added)
        *added = fingerprint;
}

#endif
