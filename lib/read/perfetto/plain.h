/* The fast path. Nine packets in ten are a plain begin, end, instant or track descriptor, with
 * their fields in the SDK's order. When a command needs only names and times, scout.c decodes those
 * on any thread, and skim.c takes them straight to the builder. */
#ifndef TT_READ_PERFETTO_PLAIN_H
#define TT_READ_PERFETTO_PLAIN_H

#include "base/ahead.h"
#include "model/trace.h"

/* A note's kind is the event's enum tt_event_type, or this. */
enum { PF_PLAIN_DESCRIPTOR = TT_GAP + 1 };

struct pf_plain_packet {
    struct tt_scout_note note;
    uint64_t timestamp;
    uint64_t track_uuid; /* 0 for the sequence's default */
    union {
        uint64_t categories;  /* as in struct tt_track_event */
        uint64_t parent_uuid; /* of a descriptor */
    };
    uint32_t sequence_id;
    uint32_t name;        /* a phrase if `is_name_inline`, and otherwise an iid */
    uint32_t annotations; /* the union of pf_annotation_bit() for each one's name */
    uint16_t payload_size;
    uint8_t clock_id;
    bool is_name_inline;
};

static inline uint32_t pf_annotation_bit(uint64_t name_iid)
{
    return UINT32_C(1) << name_iid % 32;
}

#endif
