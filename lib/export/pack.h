/* Packing with protobuf-c, a small message at a time. Messages of one type that follow each other
 * read as one, with their lists joined, so a file of any size needs little memory. */
#ifndef TT_EXPORT_PACK_H
#define TT_EXPORT_PACK_H

#include <protobuf-c/protobuf-c.h>

#include "io/output.h"

/* Sets an optional field that is no message. */
#define TT_SET_FIELD(message, field, value) ((message)->has_##field = 1, (message)->field = (value))

/* protobuf-c only reads what it packs, but its type has no const. */
static inline ProtobufCBinaryData tt_protobuf_bytes(struct tt_str text)
{
    union {
        const char *given;
        uint8_t *taken;
    } bytes = {text.ptr};
    return (ProtobufCBinaryData){text.len, bytes.taken};
}

void tt_write_message(struct tt_output *out, const ProtobufCMessage *message);

#endif
