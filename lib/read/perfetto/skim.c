/* The fast path. Nine packets in ten are a plain begin, end or instant of the sequence before them,
 * with their fields in the SDK's order. When a command needs only names and times, this takes those
 * straight to the builder, three times as fast as the general path. It stops, having changed
 * nothing, at the first packet that is anything else. */
#include "perfetto.pb-c.h"
#include "read/perfetto/state.h"

struct plain_event {
    uint64_t timestamp, clock_id;
    struct tt_str bytes, name;
    uint64_t type, categories, name_iid, track_uuid;
};

TT_WIRE_INLINE bool take_packet(struct tt_wire *file, uint32_t sequence_id,
                                struct plain_event *event)
{
    struct tt_field field = {0};
    if (!tt_wire_expect(file, TRACE_PACKET, &field))
        return false;
    struct tt_wire wire = tt_wire_of(tt_field_bytes(&field));
    if (!tt_wire_expect(&wire, PACKET_TIMESTAMP, &field))
        return false;
    event->timestamp = field.value;
    event->clock_id = tt_wire_expect(&wire, PACKET_TIMESTAMP_CLOCK_ID, &field) ? field.value : 0;
    if (!tt_wire_expect(&wire, PACKET_SEQUENCE_FLAGS, &field) ||
        field.value != SEQUENCE_NEEDS_STATE || !tt_wire_expect(&wire, PACKET_TRACK_EVENT, &field))
        return false;
    event->bytes = tt_field_bytes(&field);
    tt_wire_expect(&wire, PACKET_TRUSTED_UID, &field);
    if (!tt_wire_expect(&wire, PACKET_TRUSTED_PACKET_SEQUENCE_ID, &field) ||
        field.value != sequence_id)
        return false;
    tt_wire_expect(&wire, PACKET_TRUSTED_PID, &field);
    return wire.at == wire.end;
}

/* Whether a field is one that only arguments, flows and counters come from, as are all after
 * `name`. */
TT_WIRE_INLINE bool is_detail(uint64_t tag)
{
    return tag > EVENT_NAME || tag == EVENT_DEBUG_ANNOTATIONS || tag == EVENT_TASK_EXECUTION;
}

TT_WIRE_INLINE bool take_event(const struct pf_sequence *sequence, struct plain_event *event)
{
    struct tt_wire wire = tt_wire_of(event->bytes);
    struct tt_field field = {0};
    event->type = tt_wire_expect(&wire, EVENT_TYPE, &field) ? field.value : 0;
    tt_wire_expect(&wire, EVENT_EXTRA_COUNTER_VALUES, &field);
    for (event->categories = 0; tt_wire_expect(&wire, EVENT_CATEGORY_IIDS, &field);)
        event->categories = tt_add_category(event->categories, field.value);
    event->name_iid = tt_wire_expect(&wire, EVENT_NAME_IID, &field) ? field.value : 0;
    event->name =
        tt_wire_expect(&wire, EVENT_NAME, &field) ? tt_field_bytes(&field) : (struct tt_str){0};
    bool names_track = tt_wire_expect(&wire, EVENT_TRACK_UUID, &field);
    event->track_uuid = names_track ? field.value : 0;
    if ((names_track && !event->track_uuid) ||
        event->type < PF__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN ||
        event->type > PF__TRACK_EVENT__TYPE__TYPE_INSTANT)
        return false;

    while (tt_wire_next(&wire, &field))
        if (!is_detail(field.tag) || (field.tag == EVENT_DEBUG_ANNOTATIONS &&
                                      pf_may_name_sample(sequence, tt_field_bytes(&field))))
            return false;
    return !wire.broken;
}

TT_WIRE_INLINE bool find_frame(struct pf_reader *reader, struct pf_sequence *sequence,
                               const struct plain_event *event, uint32_t *frame)
{
    *frame = 0;
    if (!event->categories && !event->name_iid && !event->name.len)
        return true;
    const struct pf_recent *categories = pf_recent_categories(sequence, event->categories);
    uint32_t name;
    if (!event->categories || categories->key != event->categories)
        return false;
    if (!event->name_iid)
        name = tt_trace_intern(reader->trace, event->name);
    else if (!pf_lookup(sequence, PF_NAMES, event->name_iid, &name))
        return false;
    *frame = tt_builder_event_frame(reader->builder, name, categories->id);
    return !tt_builder_needs_flows(reader->builder, *frame) &&
           !tt_builder_needs_args(reader->builder, *frame);
}

/* `other` remembers the last clock that was not the default one. */
TT_WIRE_INLINE bool find_time(struct pf_reader *reader, const struct pf_sequence *sequence,
                              const struct plain_event *event, struct pf_recent *other, int64_t *ts)
{
    if (event->clock_id && event->clock_id != other->key)
        *other =
            (struct pf_recent){event->clock_id, tt_clocks_find(&reader->clocks, 0, sequence->id,
                                                               (uint32_t)event->clock_id)};
    uint32_t place = event->clock_id ? other->id : sequence->state.default_clock;
    struct tt_clock *clock = &reader->clocks.clocks.items[place];
    if (!place || clock->snapshots != reader->clocks.snapshots) /* it may have no route yet */
        return false;
    *ts = tt_clock_advance(clock, event->timestamp);
    return tt_clocks_convert(&reader->clocks, place, ts);
}

TT_WIRE_INLINE void add_event(struct pf_reader *reader, struct pf_sequence *sequence,
                              const struct plain_event *event, uint32_t frame, int64_t ts)
{
    static const uint8_t types[] = {
        [PF__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN] = TT_BEGIN,
        [PF__TRACK_EVENT__TYPE__TYPE_SLICE_END] = TT_END,
        [PF__TRACK_EVENT__TYPE__TYPE_INSTANT] = TT_INSTANT,
    };
    struct pf_recovery *recovery = &sequence->recovery;
    uint32_t track = event->track_uuid ? pf_uuid_track(reader, sequence, event->track_uuid)
                                       : sequence->state.default_track;
    pf_add_event(reader, track, (struct tt_event){.frame = frame, .type = types[event->type]},
                 (struct pf_time){ts, 0});
    if (types[event->type] == TT_BEGIN)
        pf_note_begin(reader, sequence, track);
    pf_remember_packet(reader, recovery, pf_fingerprint(event->timestamp, event->bytes.len));
    recovery->last_ts = TT_MAX(recovery->last_ts, ts);
    tt_note(&reader->trace->warnings, TT_NOTE_SALVAGED, recovery->salvaged);
}

size_t pf_skim(void *context, struct tt_str bytes)
{
    struct pf_reader *reader = context;
    struct pf_sequence *sequence = reader->last_sequence;
    if (!sequence || sequence->machine || !sequence->clears || !sequence->state.default_clock ||
        !sequence->state.default_track || sequence->recovery.lost || sequence->recovery.held.count)
        return 0;
    struct tt_wire file = tt_wire_of(bytes);
    const uint8_t *start = file.at, *done = start;
    struct pf_recent other_clock = {0};
    struct plain_event event;
    uint32_t frame;
    int64_t ts;
    while (take_packet(&file, sequence->id, &event) && take_event(sequence, &event) &&
           find_frame(reader, sequence, &event, &frame) &&
           find_time(reader, sequence, &event, &other_clock, &ts)) {
        add_event(reader, sequence, &event, frame, ts);
        done = file.at;
    }
    return (size_t)(done - start);
}
