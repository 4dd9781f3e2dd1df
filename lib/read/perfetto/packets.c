#include "read/perfetto/packets.h"

#include "base/number.h"
#include "io/decode.h"
#include "read/reader.h"

enum { LONGEST_HEADER = 20 }; /* a tag and a length */

struct walk {
    struct tt_packet_visitor visitor;
    int64_t wrapper_offset; /* of the compressed packet being read, or TT_NONE */
    int64_t cut_at;
    int64_t unpacked; /* from compressed packets, so far */
};

enum framing { FRAMED, INCOMPLETE, MALFORMED };

/* Sets `size` to the length that an incomplete field claims, if it gets that far. */
static enum framing why_not_framed(struct tt_str bytes, size_t *size)
{
    struct tt_wire wire = tt_wire_of(bytes);
    uint64_t tag, length;
    if (!tt_wire_varint(&wire, &tag))
        return bytes.len < LONGEST_HEADER ? INCOMPLETE : MALFORMED;
    uint64_t type = tag & 7;
    if (tag < TT_TAG(1, 0) || (type > TT_BYTES && type != TT_FIXED32))
        return MALFORMED;
    if (type == TT_BYTES && tt_wire_varint(&wire, &length)) {
        *size = (size_t)TT_MIN(length, (uint64_t)PTRDIFF_MAX);
        return INCOMPLETE;
    }
    return bytes.len < LONGEST_HEADER ? INCOMPLETE : MALFORMED;
}

/* Reads one top-level field from the front of `bytes`, and says how long it is, header included. */
TT_INLINE enum framing frame(struct tt_str bytes, struct tt_field *field, size_t *size)
{
    struct tt_wire wire = tt_wire_of(bytes);
    if (!tt_wire_expect(&wire, TRACE_PACKET, field) && !tt_wire_next(&wire, field))
        return why_not_framed(bytes, size);
    *size = (size_t)((const char *)wire.at - bytes.ptr);
    return FRAMED;
}

bool tt_perfetto_sniff(struct tt_str head)
{
    enum { ENOUGH_PACKETS = 4, LARGEST_PACKET = 256 << 20 /* that Perfetto can write */ };
    struct tt_field field = {0};
    size_t size = 0;
    int packets = 0;
    while (packets < ENOUGH_PACKETS && head.len && head.ptr[0] == TRACE_PACKET &&
           frame(head, &field, &size) == FRAMED && tt_wire_is_message(tt_field_bytes(&field))) {
        head = tt_str_after(head, size);
        packets++;
    }
    if (packets)
        return packets > 1 || !head.len || head.ptr[0] == TRACE_PACKET ||
               (unsigned char)head.ptr[0] >= 0x80;
    /* A first packet that is larger than `head` has a length of several bytes, which is not text.
     */
    return head.len > 1 && head.ptr[0] == TRACE_PACKET && (unsigned char)head.ptr[1] >= 0x80 &&
           frame(head, &field, &size) == INCOMPLETE && size <= LARGEST_PACKET;
}

/* A recording starts with its configuration, and a sequence by clearing its state. A thread that
 * is new does that in any file. */
bool tt_perfetto_starts_midway(struct tt_str head)
{
    enum { MOST_NEW_SEQUENCES = 64 };
    uint32_t cleared[MOST_NEW_SEQUENCES];
    size_t count = 0, size = 0;
    struct tt_packet packet;
    for (struct tt_field field = {0};
         count < MOST_NEW_SEQUENCES && frame(head, &field, &size) == FRAMED;
         head = tt_str_after(head, size)) {
        if (field.tag != TRACE_PACKET || !tt_packet_decode(&packet, tt_field_bytes(&field)) ||
            packet.payload.tag == PACKET_TRACE_CONFIG)
            break;
        size_t known = 0;
        while (known < count && cleared[known] != packet.sequence_id)
            known++;
        if (known == count && packet.clears_state)
            cleared[count++] = packet.sequence_id;
        else if (known == count && packet.needs_state)
            return true;
    }
    return false;
}

static bool walk_packets(struct walk *walk, struct tt_input *in);

static bool walk_compressed(struct walk *outer, struct tt_input *in,
                            const struct tt_packet *wrapper)
{
    if (outer->wrapper_offset != TT_NONE)
        return tt_fail_input(in->err, in->name, wrapper->offset,
                             "compressed packets hold more compressed packets");
    struct walk walk = {outer->visitor, wrapper->offset, TT_NONE};
    bool is_zstd = wrapper->payload.tag == PACKET_ZSTD_COMPRESSED_PACKETS;
    struct tt_input inner;
    bool ok = tt_input_open_memory(&inner, in->name, tt_field_bytes(&wrapper->payload), in->err);
    inner.guard = in->guard;
    inner.guard.unpacked_before = outer->unpacked;
    ok = ok && (is_zstd ? tt_decode_zstd(&inner) : tt_decode_gzip(&inner)) &&
         (!walk.visitor.apply_preparsed ||
          tt_read_ahead(&inner, (struct tt_ahead_options){0}, tt_perfetto_preparse)) &&
         walk_packets(&walk, &inner);
    outer->unpacked += tt_input_offset(&inner, inner.end);
    tt_input_close(&inner);
    if (ok && walk.cut_at != TT_NONE && wrapper->payload.value)
        ok = tt_fail_input(in->err, in->name, 0, "compressed packets end early");
    if (in->err->code == TT_ERROR_INPUT)
        in->err->offset = wrapper->offset; /* an offset into the compressed bytes helps no one */
    return ok;
}

static bool read_packet(struct walk *walk, struct tt_input *in, struct tt_str bytes, int64_t offset)
{
    struct tt_packet packet;
    if (!tt_packet_decode(&packet, bytes))
        return tt_fail_input(in->err, in->name, offset,
                             "corrupt packet: its fields are not valid protobuf");
    packet.offset = walk->wrapper_offset == TT_NONE ? offset : walk->wrapper_offset;
    if (packet.payload.tag == PACKET_COMPRESSED_PACKETS ||
        packet.payload.tag == PACKET_ZSTD_COMPRESSED_PACKETS)
        return walk_compressed(walk, in, &packet);
    return walk->visitor.visit(walk->visitor.context, &packet);
}

static bool walk_packets(struct walk *walk, struct tt_input *in)
{
    while (tt_input_need(in, 1)) {
        int64_t offset = tt_input_offset(in, in->at);
        struct tt_field field = {0};
        size_t size = 0;
        enum framing framing = frame(tt_input_unread(in), &field, &size);
        if (framing == MALFORMED)
            return tt_fail_input(in->err, in->name, offset, "corrupt file: no packet starts here");
        if ((int64_t)size > tt_limit(&in->guard.limits, TT_LIMIT_ITEM))
            return tt_input_fail_limit(in, in->at, TT_LIMIT_ITEM);
        if (framing == INCOMPLETE) {
            if (tt_input_more(in))
                continue;
            walk->cut_at = offset;
            break;
        }
        in->at += size;
        if (field.tag == TRACE_PACKET && !read_packet(walk, in, tt_field_bytes(&field), offset))
            return false;
        if (walk->visitor.apply_preparsed)
            walk->visitor.apply_preparsed(walk->visitor.context, in, walk->wrapper_offset);
    }
    if (in->cut_short && walk->cut_at == TT_NONE)
        walk->cut_at = tt_input_offset(in, in->end);
    return in->err->code == TT_OK;
}

bool tt_packets_each(struct tt_input *in, struct tt_packet_visitor visitor, int64_t *cut_at)
{
    struct walk walk = {visitor, TT_NONE, TT_NONE};
    bool ok = walk_packets(&walk, in);
    *cut_at = walk.cut_at;
    if (ok && walk.cut_at == 0)
        return tt_fail_input(in->err, in->name, 0, "the file is cut short inside its first packet");
    return ok;
}
