/* A bounds-checked cursor over protobuf's wire format, which copies and allocates nothing. It is
 * ten times as fast as protobuf-c on a trace's small messages, so every event goes through it. */
#ifndef TT_READ_PERFETTO_WIRE_H
#define TT_READ_PERFETTO_WIRE_H

#include <stdint.h>

#include "base/str.h"

enum tt_wire_type { TT_VARINT = 0, TT_FIXED64 = 1, TT_BYTES = 2, TT_FIXED32 = 5 };

#define TT_TAG(number, type) ((number) << 3 | (type))

/* The cursor stays in registers only if all that touches it is inlined. */
#define TT_WIRE_INLINE static inline __attribute__((always_inline))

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

static inline uint64_t tt_wire_load32(const uint8_t *at)
{
    return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24;
}

TT_WIRE_INLINE bool tt_wire_varint(struct tt_wire *wire, uint64_t *value)
{
    if (__builtin_expect(wire->at < wire->end && *wire->at < 0x80, 1)) {
        *value = *wire->at++;
        return true;
    }
    uint64_t result = 0;
    for (unsigned shift = 0; shift < 64 && wire->at < wire->end; shift += 7) {
        uint64_t byte = *wire->at++;
        result |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            *value = result;
            return true;
        }
    }
    return false;
}

/* Takes a value of the wire type in `field->tag`. */
TT_WIRE_INLINE bool tt_wire_value(struct tt_wire *wire, struct tt_field *field)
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
    field->value = tt_wire_load32(wire->at);
    if (type == TT_FIXED64)
        field->value |= tt_wire_load32(wire->at + 4) << 32;
    wire->at += size;
    return true;
}

/* Takes the next field. False at the end, and at a fault, which sets `broken`. */
TT_WIRE_INLINE bool tt_wire_next(struct tt_wire *wire, struct tt_field *field)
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

/* Takes the next field with this tag. */
static inline bool tt_wire_find(struct tt_wire *wire, uint64_t tag, struct tt_field *field)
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

static inline bool tt_wire_list_next(struct tt_wire_list *list, uint64_t *value)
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
