/* A bounds-checked cursor over protobuf's wire format, which copies and allocates nothing. It is
 * ten times as fast as protobuf-c on a trace's small messages, so every event goes through it. */
#ifndef TT_READ_PERFETTO_WIRE_H
#define TT_READ_PERFETTO_WIRE_H

#include <stdint.h>

#include "base/memory.h"
#include "base/str.h"

enum tt_wire_type { TT_VARINT = 0, TT_FIXED64 = 1, TT_BYTES = 2, TT_FIXED32 = 5 };

#define TT_TAG(number, type) ((number) << 3 | (type))

struct tt_wire {
    const uint8_t *at, *end;
    bool broken; /* a field was malformed, or ran past the end */
};

struct tt_field {
    uint64_t tag;   /* the number and the wire type, so that one comparison checks both */
    uint64_t value; /* of a number; or the length of `data` */
    const char *data;
};

static inline struct tt_wire tt_wire_of(struct tt_str message)
{
    const uint8_t *start = (const uint8_t *)(message.len ? message.ptr : "");
    return (struct tt_wire){start, start + message.len, false};
}

TT_INLINE uint64_t tt_wire_load32(const uint8_t *at)
{
    return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24;
}

TT_INLINE uint64_t tt_wire_load64(const uint8_t *at)
{
    return tt_wire_load32(at) | tt_wire_load32(at + 4) << 32;
}

/* Squeezes the top bit out of each of eight bytes. */
TT_INLINE uint64_t tt_wire_septets(uint64_t bytes)
{
    bytes = (bytes & 0x007F007F007F007F) | (bytes & 0x7F007F007F007F00) >> 1;
    bytes = (bytes & 0x00003FFF00003FFF) | (bytes & 0x3FFF00003FFF0000) >> 2;
    return (bytes & 0x000000000FFFFFFF) | (bytes & 0x0FFFFFFF00000000) >> 4;
}

/* The length of a time or a uuid cannot be predicted, so eight bytes are decoded without a branch.
 */
TT_INLINE bool tt_wire_long_varint(struct tt_wire *wire, uint64_t *value)
{
    uint64_t result = 0;
    unsigned shift = 0;
    if (wire->end - wire->at >= 8) {
        uint64_t bytes = tt_wire_load64(wire->at), last = ~bytes & 0x8080808080808080;
        result = tt_wire_septets(bytes & (last ^ (last - 1)));
        if (last) {
            wire->at += __builtin_ctzll(last) / 8 + 1;
            *value = result;
            return true;
        }
        wire->at += 8;
        shift = 56;
    }
    for (; shift < 64 && wire->at < wire->end; shift += 7) {
        uint64_t byte = *wire->at++;
        result |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            *value = result;
            return true;
        }
    }
    return false;
}

TT_INLINE bool tt_wire_varint(struct tt_wire *wire, uint64_t *value)
{
    if (__builtin_expect(wire->at == wire->end || *wire->at >= 0x80, 0))
        return tt_wire_long_varint(wire, value);
    *value = *wire->at++;
    return true;
}

/* Reads a value of the wire type in `field->tag`. */
TT_INLINE bool tt_wire_value(struct tt_wire *wire, struct tt_field *field)
{
    uint64_t type = field->tag & 7;
    if (type == TT_VARINT)
        return tt_wire_varint(wire, &field->value);
    if (type == TT_BYTES) {
        if (!tt_wire_varint(wire, &field->value) || field->value > (uint64_t)(wire->end - wire->at))
            return false;
        field->data = (const char *)wire->at;
        wire->at += field->value;
        return true;
    }
    ptrdiff_t size = type == TT_FIXED64 ? 8 : 4;
    if ((type != TT_FIXED64 && type != TT_FIXED32) || wire->end - wire->at < size)
        return false;
    field->value = type == TT_FIXED64 ? tt_wire_load64(wire->at) : tt_wire_load32(wire->at);
    wire->at += size;
    return true;
}

/* Reads the next field. False at the end, and at a fault, which sets `broken`. */
TT_INLINE bool tt_wire_next(struct tt_wire *wire, struct tt_field *field)
{
    if (wire->at == wire->end)
        return false;
    if (tt_wire_varint(wire, &field->tag) && field->tag >= TT_TAG(1, 0) &&
        tt_wire_value(wire, field))
        return true;
    wire->broken = true;
    wire->at = wire->end;
    return false;
}

/* Reads the next field if it has this tag, a constant of one or two bytes. Writers put their fields
 * in a fixed order, and trying each in turn is three times as fast as a switch on the tag. */
TT_INLINE bool tt_wire_expect(struct tt_wire *wire, unsigned tag, struct tt_field *field)
{
    const uint8_t *at = wire->at;
    bool found = tag < 0x80
                     ? at < wire->end && at[0] == tag
                     : wire->end - at >= 2 && at[0] == (uint8_t)(tag | 0x80) && at[1] == tag >> 7;
    if (!found)
        return false;
    wire->at += tag < 0x80 ? 1 : 2;
    field->tag = tag;
    if (tt_wire_value(wire, field))
        return true;
    wire->at = at; /* for tt_wire_next() to report */
    return false;
}

/* Reads the next field with this tag. */
TT_INLINE bool tt_wire_find(struct tt_wire *wire, uint64_t tag, struct tt_field *field)
{
    while (tt_wire_next(wire, field))
        if (field->tag == tag)
            return true;
    return false;
}

static inline struct tt_str tt_field_bytes(const struct tt_field *field)
{
    return (struct tt_str){field->data, (size_t)field->value};
}

static inline double tt_wire_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool tt_wire_is_message(struct tt_str bytes)
{
    struct tt_wire wire = tt_wire_of(bytes);
    for (struct tt_field field = {0}; tt_wire_next(&wire, &field);)
        continue;
    return !wire.broken;
}

/* The values of a repeated number, packed or not. */
struct tt_wire_list {
    struct tt_wire fields, packed;
    uint64_t tag;
};

static inline struct tt_wire_list tt_wire_list_of(struct tt_str message, uint64_t tag)
{
    return (struct tt_wire_list){.fields = tt_wire_of(message), .tag = tag};
}

TT_INLINE bool tt_wire_list_next(struct tt_wire_list *list, uint64_t *value)
{
    struct tt_field field = {.tag = list->tag};
    while (list->packed.at == list->packed.end || !tt_wire_value(&list->packed, &field)) {
        if (!tt_wire_next(&list->fields, &field))
            return false;
        if (field.tag == list->tag)
            break;
        bool packs = field.tag == TT_TAG(list->tag >> 3, TT_BYTES);
        list->packed = packs ? tt_wire_of(tt_field_bytes(&field)) : (struct tt_wire){0};
        field.tag = list->tag;
    }
    *value = field.value;
    return true;
}

#endif
