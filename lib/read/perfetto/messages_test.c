/* Holds the wire cursor to protobuf-c. */
#include "read/perfetto/messages.h"

#include <ctype.h>

#include "base/number.h"
#include "io/decode.h"
#include "perfetto.pb-c.h"
#include "read/perfetto/packets.h"
#include "testing/testing.h"

#define TYPE_OF_TRACE pf__trace__descriptor
#define TYPE_OF_PACKET pf__trace_packet__descriptor
#define TYPE_OF_EVENT pf__track_event__descriptor
#define TYPE_OF_LEGACY pf__legacy_event__descriptor
#define TYPE_OF_TRACK pf__track_descriptor__descriptor
#define TYPE_OF_ANNOTATION pf__debug_annotation__descriptor
#define TYPE_OF_NESTED pf__nested_value__descriptor
#define TYPE_OF_TASK pf__task_execution__descriptor
#define TYPE_OF_LOG pf__log_message__descriptor
#define TYPE_OF_LOCATION pf__source_location__descriptor

static void check_field(const ProtobufCMessageDescriptor *type, const char *capitals,
                        unsigned number, int wire_type)
{
    char *name = tt_test_format("%s", capitals);
    for (char *at = name; *at; at++)
        *at = (char)tolower(*at);
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(type, name);
    ck_assert_msg(field && field->id == number, "%s.%s is not field %u", type->name, name, number);
    bool is_bytes = field->type == PROTOBUF_C_TYPE_BYTES || field->type == PROTOBUF_C_TYPE_MESSAGE;
    bool is_fixed = field->type == PROTOBUF_C_TYPE_DOUBLE || field->type == PROTOBUF_C_TYPE_FIXED64;
    ck_assert_int_eq(wire_type, is_bytes ? TT_BYTES : is_fixed ? TT_FIXED64 : TT_VARINT);
}

START_TEST(field_numbers_are_those_of_the_schema)
{
#define CHECK_FIELD(message, field, number, type) \
    check_field(&TYPE_OF_##message, #field, number, type);
    TT_PERFETTO_FIELDS(CHECK_FIELD)
}
END_TEST

static bool same_text(struct tt_str text, ProtobufCBinaryData data)
{
    return tt_str_equal(text, (struct tt_str){(const char *)data.data, data.len});
}

static bool same_annotations(struct tt_str bytes, const Pf__TrackEvent *expected)
{
    struct tt_wire wire = tt_wire_of(bytes);
    size_t count = 0;
    for (struct tt_field field = {0}; tt_wire_find(&wire, EVENT_DEBUG_ANNOTATIONS, &field);
         count++) {
        struct tt_annotation ours;
        if (count == expected->n_debug_annotations ||
            !tt_annotation_decode(&ours, tt_field_bytes(&field)))
            return false;
        const Pf__DebugAnnotation *theirs = expected->debug_annotations[count];
        if (ours.name_iid != theirs->name_iid || !same_text(ours.name, theirs->name) ||
            (theirs->has_uint_value &&
             (ours.value.tag != ANNOTATION_UINT_VALUE || ours.value.value != theirs->uint_value)) ||
            (theirs->has_string_value &&
             !same_text(tt_field_bytes(&ours.value), theirs->string_value)))
            return false;
    }
    return count == expected->n_debug_annotations;
}

static bool same_categories(uint64_t categories, const Pf__TrackEvent *expected)
{
    uint64_t packed = 0;
    for (size_t i = 0; i < expected->n_category_iids; i++)
        packed = packed << 16 | expected->category_iids[i];
    return categories == (expected->n_categories || expected->n_category_iids > 4
                              ? TT_UNPACKED_CATEGORIES
                              : packed);
}

static bool same_event(struct tt_str bytes, const Pf__TrackEvent *expected)
{
    struct tt_track_event event;
    struct tt_legacy_event legacy;
    if (!tt_track_event_decode(&event, bytes) || !tt_legacy_event_decode(&legacy, event.legacy))
        return false;
    struct tt_wire_list flows = tt_wire_list_of(bytes, EVENT_FLOW_IDS);
    uint64_t flow;
    for (size_t i = 0; i < expected->n_flow_ids; i++)
        if (!tt_wire_list_next(&flows, &flow) || flow != expected->flow_ids[i])
            return false;
    return event.type == (uint64_t)expected->type && event.track_uuid == expected->track_uuid &&
           event.has_track_uuid == (bool)expected->has_track_uuid &&
           event.name_iid == expected->name_iid && same_text(event.name, expected->name) &&
           same_categories(event.categories, expected) &&
           legacy.phase == (expected->legacy_event ? expected->legacy_event->phase : 0) &&
           same_annotations(bytes, expected);
}

static bool compare_packet(void *count, const struct tt_packet *packet)
{
    Pf__TracePacket *expected =
        pf__trace_packet__unpack(NULL, packet->bytes.len, (const uint8_t *)packet->bytes.ptr);
    bool is_event = packet->payload.tag == PACKET_TRACK_EVENT;
    bool same =
        expected && packet->timestamp == expected->timestamp &&
        packet->clock_id == expected->timestamp_clock_id &&
        packet->sequence_id == expected->trusted_packet_sequence_id &&
        (unsigned)(packet->clears_state + 2 * packet->needs_state) == expected->sequence_flags &&
        packet->follows_loss == (expected->previous_packet_dropped != 0) &&
        !packet->interned_data.ptr == !expected->interned_data &&
        is_event == (expected->track_event != NULL) &&
        (!is_event || same_event(tt_field_bytes(&packet->payload), expected->track_event));
    pf__trace_packet__free_unpacked(expected, NULL);
    *(size_t *)count += same;
    return same;
}

static size_t count_agreeing_packets(const char *path)
{
    struct tt_error err = {0};
    struct tt_input in;
    size_t count = 0;
    int64_t cut_at;
    bool ok = tt_input_open(&in, path, NULL, &err) && tt_decode_detected(&in) &&
              tt_packets_each(&in, (struct tt_packet_visitor){compare_packet, &count}, &cut_at);
    ck_assert_msg(ok, "%s: packet %zu differs %s", path, count, err.message);
    tt_input_close(&in);
    return count;
}

START_TEST(both_decode_every_recording_alike)
{
    ck_assert_uint_eq(count_agreeing_packets("testdata/workerd.perfetto"), 9172);
    ck_assert_uint_eq(count_agreeing_packets("testdata/workerd-unknown-categories.perfetto"), 15);
    ck_assert_uint_gt(count_agreeing_packets("testdata/chrome.pftrace.gz"), 10000);
}
END_TEST

TT_RUN_TESTS(field_numbers_are_those_of_the_schema, both_decode_every_recording_alike)
