/* The fast path. Nine packets in ten are a plain begin, end, instant or track descriptor, with
 * their fields in the SDK's order. preparse_packets.c decodes those on any thread, and
 * apply_preparsed.c hands them straight to the builder, with any arguments and flows that are
 * needed. */
#ifndef TT_READ_PERFETTO_FAST_PLAIN_PACKET_H
#define TT_READ_PERFETTO_FAST_PLAIN_PACKET_H

#include "io/read_ahead.h"
#include "read/perfetto/sequence.h"

/* A record's kind is the event's enum tt_event_type, or this. */
enum { PF_PLAIN_DESCRIPTOR = TT_GAP + 1 };

struct pf_plain_packet {
    struct tt_preparsed header;
    uint64_t timestamp;
    uint64_t track_uuid; /* 0 for the sequence's default */
    union {
        uint64_t categories;  /* as in struct tt_track_event */
        uint64_t parent_uuid; /* of a descriptor */
    };
    uint32_t sequence_id;
    uint32_t name;   /* an iid, or the id of its text if it is inline */
    uint32_t traits; /* enum pf_plain_trait, and pf_annotation_bit() for each annotation's name */
    uint8_t before_payload, after_payload; /* how many bytes the packet has there */
    uint8_t before_details; /* the same, or 0 if its details are not all at the payload's end */
    uint8_t clock_id;
};

enum pf_plain_trait {
    PF_NAME_IS_INLINE = 1 << 0,
    PF_HAS_DETAILS = 1 << 1, /* arguments, flows or counters */
    PF_MAY_NAME_SAMPLE = 1 << 2,
    PF_NAME_IS_LAST = 1 << 3, /* in a descriptor's payload, and `name` is its length */
};

/* One of the 16 bits above those. */
static inline uint32_t pf_annotation_bit(uint64_t name_iid)
{
    return UINT32_C(1) << 16 << name_iid % 16;
}

/* The index of the packet's clock, or 0. `other` is the last that was not the default one. */
TT_INLINE uint32_t pf_plain_clock(struct pf_reader *reader, const struct pf_sequence *sequence,
                                  const struct pf_plain_packet *plain, struct pf_recent *other)
{
    if (plain->clock_id && plain->clock_id != other->key)
        *other = (struct pf_recent){
            plain->clock_id,
            tt_clocks_find(&reader->clocks, 0, plain->sequence_id, plain->clock_id)};
    return plain->clock_id ? other->id : sequence->state.default_clock;
}

/* A tt_packet_visitor's `apply_preparsed`, given the reader. */
void pf_apply_preparsed(void *context, struct tt_input *in, int64_t wrapper_offset);

/* Holds back the plain packets from `plain` on, for as long as they follow one another in the
 * input and are of `sequence`, which is holding its packets. Returns the first that is left. */
const struct pf_plain_packet *pf_hold_preparsed(struct pf_reader *reader,
                                                struct pf_sequence *sequence,
                                                const struct pf_plain_packet *plain,
                                                struct tt_input *in, int64_t wrapper_offset);

/* Applies the sequence's held packets from `index` on, for as long as they are plain. Returns the
 * index of the first that is left. */
size_t pf_apply_held(struct pf_reader *reader, struct pf_sequence *sequence, size_t index);

#endif
