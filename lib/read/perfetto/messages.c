#include "read/perfetto/messages.h"

#include "base/memory.h"
#include "base/number.h"

const struct tt_blank_messages tt_blank = {
    .event = {.delta_us = TT_NONE,
              .absolute_us = TT_NONE,
              .thread_delta_us = TT_NONE,
              .thread_absolute_us = TT_NONE},
    .legacy = {.duration_us = TT_NONE,
               .thread_duration_us = TT_NONE,
               .pid = TT_NONE,
               .tid = TT_NONE},
};

TT_INLINE void set_packet_field(struct tt_packet *packet, struct tt_field field)
{
    switch (field.tag) {
    case PACKET_TIMESTAMP:
        packet->timestamp = field.value;
        packet->has_timestamp = true;
        break;
    case PACKET_TIMESTAMP_CLOCK_ID:
        packet->clock_id = (uint32_t)field.value;
        break;
    case PACKET_TRUSTED_PACKET_SEQUENCE_ID:
        packet->sequence_id = (uint32_t)field.value;
        break;
    case PACKET_MACHINE_ID:
        packet->machine_id = (uint32_t)field.value;
        break;
    case PACKET_SEQUENCE_FLAGS:
        packet->clears_state |= (field.value & SEQUENCE_STATE_CLEARED) != 0;
        packet->needs_state = field.value & SEQUENCE_NEEDS_STATE;
        break;
    case PACKET_INCREMENTAL_STATE_CLEARED:
        packet->clears_state |= field.value != 0;
        break;
    case PACKET_PREVIOUS_PACKET_DROPPED:
        packet->follows_loss = field.value;
        break;
    case PACKET_TRACE_PACKET_DEFAULTS:
        packet->defaults = tt_field_bytes(&field);
        break;
    case PACKET_INTERNED_DATA:
        packet->interned_data = tt_field_bytes(&field);
        break;
    case PACKET_CLOCK_SNAPSHOT:
        packet->clock_snapshot = tt_field_bytes(&field);
        break;
    case PACKET_TRACK_EVENT:
    case PACKET_TRACK_DESCRIPTOR:
        packet->payload = field;
        break;
    default:
        if ((field.tag & 7) == TT_BYTES && !packet->payload.tag)
            packet->payload = field;
    }
}

bool tt_packet_decode(struct tt_packet *packet, struct tt_str bytes)
{
    *packet = tt_blank.packet;
    packet->bytes = bytes;
    struct tt_wire wire = tt_wire_of(bytes);
    struct tt_field field = {0};
    while (tt_wire_next(&wire, &field))
        set_packet_field(packet, field);
    return !wire.broken;
}

/* TT_NONE stands for an absent field, so no value may equal it. */
static int64_t signed_value(const struct tt_field *field)
{
    return TT_MAX((int64_t)field->value, -INT64_MAX);
}

#define PACKED(tag) TT_TAG((tag) >> 3, TT_BYTES)

TT_INLINE void extend(struct tt_str *part, struct tt_str field)
{
    if (!part->ptr)
        part->ptr = field.ptr;
    part->len = (size_t)(field.ptr - part->ptr) + field.len;
}

/* `bytes` are the field's, tag and all. */
TT_INLINE void set_event_field(struct tt_track_event *event, struct tt_field field,
                               struct tt_str bytes)
{
    switch (field.tag) {
    case EVENT_TYPE:
        event->type = field.value;
        break;
    case EVENT_TRACK_UUID:
        event->track_uuid = field.value;
        event->has_track_uuid = true;
        break;
    case EVENT_NAME_IID:
        event->name_iid = field.value;
        break;
    case EVENT_NAME:
        event->name = tt_field_bytes(&field);
        break;
    case EVENT_CATEGORY_IIDS:
        event->categories = tt_add_category(event->categories, field.value);
        break;
    case PACKED(EVENT_CATEGORY_IIDS):
    case EVENT_CATEGORIES:
        event->categories = TT_UNPACKED_CATEGORIES;
        break;
    case EVENT_DEBUG_ANNOTATIONS:
        extend(&event->annotations, bytes);
        break;
    case EVENT_SOURCE_LOCATION_IID:
    case EVENT_SOURCE_LOCATION:
    case EVENT_TASK_EXECUTION:
    case EVENT_LOG_MESSAGE:
        extend(&event->sources, bytes);
        break;
    case EVENT_FLOW_IDS:
    case PACKED(EVENT_FLOW_IDS):
    case EVENT_FLOW_IDS_OLD:
    case PACKED(EVENT_FLOW_IDS_OLD):
        extend(&event->flows, bytes);
        break;
    case EVENT_TERMINATING_FLOW_IDS:
    case PACKED(EVENT_TERMINATING_FLOW_IDS):
    case EVENT_TERMINATING_FLOW_IDS_OLD:
    case PACKED(EVENT_TERMINATING_FLOW_IDS_OLD):
        extend(&event->terminating_flows, bytes);
        break;
    case EVENT_EXTRA_COUNTER_VALUES:
    case PACKED(EVENT_EXTRA_COUNTER_VALUES):
        extend(&event->counters, bytes);
        break;
    case EVENT_EXTRA_DOUBLE_COUNTER_VALUES:
    case PACKED(EVENT_EXTRA_DOUBLE_COUNTER_VALUES):
        extend(&event->double_counters, bytes);
        break;
    case EVENT_EXTRA_COUNTER_TRACK_UUIDS:
    case PACKED(EVENT_EXTRA_COUNTER_TRACK_UUIDS):
    case EVENT_EXTRA_DOUBLE_COUNTER_TRACK_UUIDS:
    case PACKED(EVENT_EXTRA_DOUBLE_COUNTER_TRACK_UUIDS):
        extend(&event->counter_uuids, bytes);
        break;
    case EVENT_COUNTER_VALUE:
        event->counter_value = (double)(int64_t)field.value;
        break;
    case EVENT_DOUBLE_COUNTER_VALUE:
        event->counter_value = tt_wire_double(field.value);
        break;
    case EVENT_LEGACY_EVENT:
        event->legacy = tt_field_bytes(&field);
        break;
    case EVENT_TIMESTAMP_DELTA_US:
        event->delta_us = signed_value(&field);
        break;
    case EVENT_TIMESTAMP_ABSOLUTE_US:
        event->absolute_us = field.value ? signed_value(&field) : TT_NONE;
        break;
    case EVENT_THREAD_TIME_DELTA_US:
        event->thread_delta_us = signed_value(&field);
        break;
    case EVENT_THREAD_TIME_ABSOLUTE_US:
        event->thread_absolute_us = signed_value(&field);
        break;
    default:
        break;
    }
}

bool tt_track_event_decode(struct tt_track_event *event, struct tt_str bytes)
{
    *event = tt_blank.event;
    event->bytes = bytes;
    struct tt_wire wire = tt_wire_of(bytes);
    struct tt_field field = {0};
    for (const uint8_t *start = wire.at; tt_wire_next(&wire, &field); start = wire.at)
        set_event_field(event, field,
                        (struct tt_str){(const char *)start, (size_t)(wire.at - start)});
    return !wire.broken;
}

bool tt_legacy_event_decode(struct tt_legacy_event *legacy, struct tt_str bytes)
{
    *legacy = tt_blank.legacy;
    if (!bytes.len)
        return true;
    struct tt_wire wire = tt_wire_of(bytes);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        switch (field.tag) {
        case LEGACY_PHASE:
            legacy->phase = (int32_t)field.value;
            break;
        case LEGACY_NAME_IID:
            legacy->name_iid = field.value;
            break;
        case LEGACY_DURATION_US:
            legacy->duration_us = signed_value(&field);
            break;
        case LEGACY_THREAD_DURATION_US:
            legacy->thread_duration_us = signed_value(&field);
            break;
        case LEGACY_UNSCOPED_ID:
        case LEGACY_GLOBAL_ID:
        case LEGACY_LOCAL_ID:
            legacy->id = field.value;
            legacy->has_id = true;
            legacy->id_is_local = field.tag == LEGACY_LOCAL_ID;
            break;
        case LEGACY_ID_SCOPE:
            legacy->id_scope = tt_field_bytes(&field);
            break;
        case LEGACY_BIND_ID:
            legacy->bind_id = field.value;
            break;
        case LEGACY_FLOW_DIRECTION:
            legacy->flow_direction =
                field.value <= FLOW_IN_AND_OUT ? (unsigned)field.value : FLOW_NONE;
            break;
        case LEGACY_INSTANT_EVENT_SCOPE:
            legacy->instant_scope =
                field.value <= SCOPE_THREAD ? (unsigned)field.value : SCOPE_UNSET;
            break;
        case LEGACY_PID_OVERRIDE:
            legacy->pid = (int32_t)field.value;
            break;
        case LEGACY_TID_OVERRIDE:
            legacy->tid = (int32_t)field.value;
            break;
        default:
            break;
        }
    }
    return !wire.broken;
}

/* Of several values in one annotation, Perfetto takes the one that ranks highest here. */
static int rank_of_value(uint64_t tag)
{
    static const uint8_t ranks[] = {
        [ANNOTATION_NESTED_VALUE] = 1,      [ANNOTATION_PROTO_VALUE] = 2,
        [ANNOTATION_LEGACY_JSON_VALUE] = 3, [ANNOTATION_POINTER_VALUE] = 4,
        [ANNOTATION_STRING_VALUE_IID] = 5,  [ANNOTATION_STRING_VALUE] = 6,
        [ANNOTATION_DOUBLE_VALUE] = 7,      [ANNOTATION_INT_VALUE] = 8,
        [ANNOTATION_UINT_VALUE] = 9,        [ANNOTATION_BOOL_VALUE] = 10,
        [ANNOTATION_ARRAY_VALUES] = 11,     [ANNOTATION_DICT_ENTRIES] = 12,
    };
    return tag < TT_COUNT(ranks) ? ranks[tag] : 0;
}

bool tt_annotation_decode(struct tt_annotation *annotation, struct tt_str bytes)
{
    *annotation = (struct tt_annotation){.bytes = bytes};
    struct tt_wire wire = tt_wire_of(bytes);
    struct tt_field field = {0};
    if (tt_wire_expect(&wire, ANNOTATION_NAME_IID, &field))
        annotation->name_iid = field.value;
    else if (tt_wire_expect(&wire, ANNOTATION_NAME, &field))
        annotation->name = tt_field_bytes(&field);
    while (tt_wire_next(&wire, &field)) {
        if (field.tag == ANNOTATION_NAME_IID) {
            annotation->name_iid = field.value;
        } else if (field.tag == ANNOTATION_NAME) {
            annotation->name = tt_field_bytes(&field);
        } else if (rank_of_value(field.tag) >= TT_MAX(rank_of_value(annotation->value.tag), 1)) {
            annotation->value = field;
        }
    }
    return !wire.broken;
}
