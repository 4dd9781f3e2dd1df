/* The half of the fast path that needs no state. See plain_packet.h. */
#include "perfetto.pb-c.h"
#include "read/perfetto/fast/plain_packet.h"
#include "read/perfetto/messages.h"
#include "read/reader.h"
#include "read/v8/in_trace.h"

/* A wrong guess at a longer packet would pass over many right ones. */
enum { LONGEST_GUESS = 128 };

/* The wire cursor's checks take a third of the time here. This one relies on the block's padding:
 * a field that is malformed leaves `at` past `end`, where nothing more is taken. */
struct cursor {
    const uint8_t *at, *end;
};

TT_INLINE uint64_t read_long_varint(struct cursor *cursor)
{
    const uint8_t *at = cursor->at;
    uint64_t bytes = tt_wire_load64(at), last = ~bytes & 0x8080808080808080;
    uint64_t value = tt_wire_septets(bytes & (last ^ (last - 1)));
    if (last) {
        cursor->at += __builtin_ctzll(last) / 8 + 1;
        return value;
    }
    uint64_t has_tenth = at[8] >> 7; /* as half of all uuids do */
    cursor->at = at[8] & at[9] & 0x80 ? cursor->end + 1 : at + 9 + has_tenth;
    return value | (uint64_t)(at[8] & 0x7F) << 56 | (at[9] & has_tenth) << 63;
}

TT_INLINE uint64_t read_varint(struct cursor *cursor)
{
    return __builtin_expect(*cursor->at < 0x80, 1) ? *cursor->at++ : read_long_varint(cursor);
}

/* Does not look at the end, so it is for the fields that come before one that a message must have.
 */
TT_INLINE bool take_tag(struct cursor *cursor, unsigned tag)
{
    const uint8_t *at = cursor->at;
    if (tag < 0x80 ? at[0] != tag : at[0] != (uint8_t)(tag | 0x80) || at[1] != tag >> 7)
        return false;
    cursor->at += tag < 0x80 ? 1 : 2;
    return true;
}

TT_INLINE bool match_tag(struct cursor *cursor, unsigned tag)
{
    return cursor->at < cursor->end && take_tag(cursor, tag);
}

/* As take_tag(), for a field that must be there with this value of one byte. */
TT_INLINE bool take_field(struct cursor *cursor, unsigned tag, unsigned value)
{
    bool found = (cursor->at[0] | (unsigned)cursor->at[1] << 8) == (tag | value << 8);
    cursor->at += 2;
    return found;
}

/* The value of the next field if it has this tag, and otherwise 0. */
TT_INLINE uint64_t read_number(struct cursor *cursor, unsigned tag)
{
    return match_tag(cursor, tag) ? read_varint(cursor) : 0;
}

TT_INLINE bool read_message(struct cursor *cursor, unsigned tag, struct cursor *message)
{
    if (!match_tag(cursor, tag))
        return false;
    uint64_t length = read_varint(cursor);
    if (__builtin_expect(length > UINT16_MAX || (ptrdiff_t)length > cursor->end - cursor->at, 0)) {
        cursor->at = cursor->end + 1;
        return false;
    }
    *message = (struct cursor){cursor->at, cursor->at + length};
    cursor->at = message->end;
    return true;
}

TT_INLINE struct tt_str rest_of(struct cursor cursor)
{
    return (struct tt_str){(const char *)cursor.at, (size_t)(cursor.end - cursor.at)};
}

TT_INLINE bool parse_inline_name(struct tt_preparse_block *block, struct cursor *cursor,
                                 struct pf_plain_packet *plain)
{
    struct cursor name;
    if (!read_message(cursor, EVENT_NAME, &name))
        return true;
    plain->traits |= PF_NAME_IS_INLINE;
    return !plain->name && tt_block_intern(block, rest_of(name), &plain->name);
}

TT_INLINE void parse_annotation(struct cursor annotation, struct pf_plain_packet *plain)
{
    struct tt_str bytes = rest_of(annotation);
    uint64_t name_iid = read_number(&annotation, ANNOTATION_NAME_IID);
    plain->traits |= pf_annotation_bit(name_iid);
    if (!name_iid || (bytes.len > strlen(TT_V8_SAMPLE_ID) && tt_v8_find_sample_id(bytes)))
        plain->traits |= PF_MAY_NAME_SAMPLE;
}

/* Only arguments, flows and counters come from the fields after `name`. */
TT_INLINE bool parse_details(struct cursor event, struct pf_plain_packet *plain)
{
    if (match_tag(&event, EVENT_FLOW_IDS) || match_tag(&event, EVENT_TERMINATING_FLOW_IDS))
        event.at += sizeof(uint64_t);
    for (struct cursor annotation; read_message(&event, EVENT_DEBUG_ANNOTATIONS, &annotation);)
        parse_annotation(annotation, plain);
    if (event.at >= event.end)
        return event.at == event.end;
    struct tt_wire wire = {event.at, event.end, false};
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);) {
        if (field.tag == EVENT_DEBUG_ANNOTATIONS)
            parse_annotation((struct cursor){wire.at - field.value, wire.at}, plain);
        else if (field.tag <= EVENT_NAME && field.tag != EVENT_TASK_EXECUTION)
            return false;
    }
    return !wire.broken;
}

TT_INLINE bool parse_event(struct tt_preparse_block *block, struct cursor event,
                           struct pf_plain_packet *plain, int *kind)
{
    static const uint8_t kinds[] = {
        [PF__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN] = TT_BEGIN,
        [PF__TRACK_EVENT__TYPE__TYPE_SLICE_END] = TT_END,
        [PF__TRACK_EVENT__TYPE__TYPE_INSTANT] = TT_INSTANT,
    };
    const uint8_t *start = event.at;
    if (!take_tag(&event, EVENT_TYPE))
        return false;
    uint64_t type = *event.at++, categories = 0;
    if (!type || type >= TT_COUNT(kinds))
        return false;
    *kind = kinds[type];
    if (event.at == event.end) { /* as most ends on a thread are */
        plain->categories = plain->track_uuid = plain->name = 0;
        return true;
    }
    if (match_tag(&event, EVENT_EXTRA_COUNTER_VALUES)) {
        read_long_varint(&event);
        plain->traits = PF_HAS_DETAILS;
    }
    if (match_tag(&event, EVENT_CATEGORY_IIDS))
        categories = tt_add_category(0, read_varint(&event));
    while (categories && match_tag(&event, EVENT_CATEGORY_IIDS))
        categories = tt_add_category(categories, read_varint(&event));
    plain->categories = categories;
    uint64_t name_iid = read_number(&event, EVENT_NAME_IID);
    plain->name = (uint32_t)name_iid;
    if (name_iid > UINT32_MAX || !parse_inline_name(block, &event, plain))
        return false;
    bool names_track = match_tag(&event, EVENT_TRACK_UUID);
    plain->track_uuid = names_track ? read_long_varint(&event) : 0;
    if (names_track && !plain->track_uuid)
        return false;
    if (event.at >= event.end)
        return event.at == event.end;
    size_t before_details = plain->before_payload + (size_t)(event.at - start);
    if (before_details <= UINT8_MAX && !(plain->traits & PF_HAS_DETAILS))
        plain->before_details = (uint8_t)before_details;
    plain->traits |= PF_HAS_DETAILS;
    return parse_details(event, plain);
}

/* Most tracks have a name that events have too, or else one of their own. Those must stay out of
 * the block's texts, which would soon be too many to go on. */
TT_INLINE bool parse_descriptor(const struct tt_preparse_block *block, struct cursor track,
                                struct pf_plain_packet *plain)
{
    plain->track_uuid = read_number(&track, TRACK_UUID);
    plain->parent_uuid = read_number(&track, TRACK_PARENT_UUID);
    struct cursor name = {track.at, track.at};
    read_message(&track, TRACK_NAME, &name);
    plain->name = tt_pool_find(block->texts, rest_of(name));
    plain->traits = plain->name ? PF_NAME_IS_INLINE : PF_NAME_IS_LAST;
    if (!plain->name)
        plain->name = (uint32_t)rest_of(name).len;
    return track.at == track.end;
}

/* The fields that the service adds after the payload, which are the same throughout a sequence. */
struct trailer {
    uint64_t words[2], masks[2];
    ptrdiff_t length; /* or -1 */
    uint32_t sequence_id;
};

__attribute__((noinline)) static bool parse_new_trailer(struct cursor packet,
                                                        struct trailer *trailer)
{
    ptrdiff_t length = packet.end - packet.at;
    for (ptrdiff_t i = 0, left = length; i < 2; i++, left -= 8) {
        trailer->words[i] = tt_wire_load64(packet.at + 8 * i);
        trailer->masks[i] = left >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * TT_MAX(left, 0)) - 1;
    }
    read_number(&packet, PACKET_TRUSTED_UID);
    trailer->sequence_id = (uint32_t)read_number(&packet, PACKET_TRUSTED_PACKET_SEQUENCE_ID);
    read_number(&packet, PACKET_TRUSTED_PID);
    trailer->length = packet.at == packet.end && length <= 16 ? length : -1;
    return packet.at == packet.end;
}

/* Parses the rest of the packet into `latest`, unless that holds the same bytes. */
TT_INLINE bool parse_trailer(struct cursor packet, struct trailer *latest)
{
    uint64_t changed = ((tt_wire_load64(packet.at) ^ latest->words[0]) & latest->masks[0]) |
                       ((tt_wire_load64(packet.at + 8) ^ latest->words[1]) & latest->masks[1]);
    return (packet.end - packet.at == latest->length && !changed) ||
           parse_new_trailer(packet, latest);
}

/* `start` is where the packet's tag is. */
TT_INLINE bool parse_packet(struct tt_preparse_block *block, const uint8_t *start,
                            struct cursor packet, struct trailer *trailer, int *kind)
{
    struct pf_plain_packet *plain = (void *)block->record;
    if (!take_tag(&packet, PACKET_TIMESTAMP))
        return false;
    plain->timestamp = read_long_varint(&packet);
    plain->clock_id = take_tag(&packet, PACKET_TIMESTAMP_CLOCK_ID) ? *packet.at++ : 0;
    if (plain->clock_id >= 0x80 ||
        !take_field(&packet, PACKET_SEQUENCE_FLAGS, SEQUENCE_NEEDS_STATE))
        return false;
    struct cursor payload;
    bool is_event = read_message(&packet, PACKET_TRACK_EVENT, &payload);
    if (!is_event && !read_message(&packet, PACKET_TRACK_DESCRIPTOR, &payload))
        return false;
    if (!parse_trailer(packet, trailer))
        return false;
    plain->sequence_id = trailer->sequence_id;
    plain->traits = 0;
    plain->after_payload = (uint8_t)(packet.end - payload.end);
    plain->before_payload = (uint8_t)(payload.at - start);
    plain->before_details = 0;
    *kind = PF_PLAIN_DESCRIPTOR;
    return is_event ? parse_event(block, payload, plain, kind)
                    : parse_descriptor(block, payload, plain);
}

/* A guess at where a packet starts is soon right, since a wrong one rarely leads to another. */
void tt_perfetto_preparse(struct tt_preparse_block *block)
{
    const uint8_t *bytes = (const uint8_t *)block->bytes.ptr;
    struct trailer trailer = {.length = -1};
    bool is_in_step = false;
    for (struct cursor file = {bytes, bytes + block->bytes.len}, packet;
         file.at < file.end && tt_block_has_room(block);) {
        const uint8_t *start = file.at;
        int kind;
        is_in_step = read_message(&file, TRACE_PACKET, &packet) &&
                     (is_in_step || rest_of(packet).len < LONGEST_GUESS);
        if (!is_in_step)
            file.at = start + 1;
        else if (parse_packet(block, start, packet, &trailer, &kind))
            tt_block_keep(block, rest_of((struct cursor){start, file.at}), kind,
                          sizeof(struct pf_plain_packet));
    }
}
