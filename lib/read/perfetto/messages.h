/* The messages of the per-event path, decoded with the wire cursor. Text and sub-messages point
 * into the packet, and an absent one has a NULL `ptr`. */
#ifndef TT_READ_PERFETTO_MESSAGES_H
#define TT_READ_PERFETTO_MESSAGES_H

#include "read/perfetto/fields.h"

struct tt_packet {
    struct tt_str bytes;
    int64_t offset; /* in the file; of the wrapping packet if it was compressed */

    uint64_t timestamp;
    uint32_t clock_id, sequence_id, machine_id;
    bool has_timestamp;
    bool clears_state, needs_state, follows_loss;

    struct tt_str defaults, interned_data, clock_snapshot;
    struct tt_field payload; /* whatever other message it holds; the tag is 0 if none */
};

struct tt_legacy_event {
    int phase; /* 0 if there is no legacy event */
    uint64_t name_iid;
    int64_t duration_us, thread_duration_us; /* or TT_NONE */
    uint64_t id, bind_id;
    bool has_id, id_is_local;
    struct tt_str id_scope;
    enum { FLOW_NONE, FLOW_IN, FLOW_OUT, FLOW_IN_AND_OUT } flow_direction;
    enum { SCOPE_UNSET, SCOPE_GLOBAL, SCOPE_PROCESS, SCOPE_THREAD } instant_scope;
    int64_t pid, tid; /* or TT_NONE */
};

enum { SEQUENCE_STATE_CLEARED = 1, SEQUENCE_NEEDS_STATE = 2 };

#define TT_UNPACKED_CATEGORIES UINT64_MAX

static inline uint64_t tt_add_category(uint64_t categories, uint64_t iid)
{
    bool fits = iid && iid < UINT16_MAX && categories >> 48 == 0;
    return fits ? categories << 16 | iid : TT_UNPACKED_CATEGORIES;
}

/* Repeated fields are rare or not always needed, so they are only noticed here, and read by whoever
 * wants them: from `bytes`, or from the part of those that runs from the first of a sort to the
 * last. */
struct tt_track_event {
    struct tt_str bytes;
    uint64_t type;
    uint64_t track_uuid, name_iid;
    struct tt_str name;
    uint64_t categories; /* up to four iids of 16 bits, the first one highest; or
                            TT_UNPACKED_CATEGORIES */
    bool has_track_uuid;
    struct tt_str annotations, sources, flows, terminating_flows;
    struct tt_str counters, double_counters, counter_uuids;
    double counter_value;
    struct tt_str legacy;
    int64_t delta_us, absolute_us, thread_delta_us, thread_absolute_us; /* or TT_NONE */
};

struct tt_annotation {
    struct tt_str bytes;
    uint64_t name_iid;
    struct tt_str name;
    struct tt_field value; /* the one that wins, if there are several; the tag is 0 if none */
};

/* Messages with no fields. Copying one is several times as fast as the `rep stos` that GCC makes of
 * an initializer this large. */
extern const struct tt_blank_messages {
    struct tt_packet packet;
    struct tt_track_event event;
    struct tt_legacy_event legacy;
} tt_blank;

/* Each returns false if the message is malformed. */
bool tt_packet_decode(struct tt_packet *packet, struct tt_str bytes);
bool tt_track_event_decode(struct tt_track_event *event, struct tt_str bytes);
bool tt_legacy_event_decode(struct tt_legacy_event *legacy, struct tt_str bytes);
bool tt_annotation_decode(struct tt_annotation *annotation, struct tt_str bytes);

#endif
