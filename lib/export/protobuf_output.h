/* Packing with protobuf-c, a small message at a time. Messages of one type that follow each other
 * read as one, with their lists joined, so a file of any size needs little memory. */
#ifndef TT_EXPORT_PROTOBUF_OUTPUT_H
#define TT_EXPORT_PROTOBUF_OUTPUT_H

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"
#include "io/output.h"
#include "model/trace.h"
#include "perfetto.pb-c.h"

/* Sets an optional field that is not a message. */
#define TT_SET_FIELD(message, field, value) ((message)->has_##field = 1, (message)->field = (value))

/* protobuf-c only reads what it packs, but its type has no const. */
static inline ProtobufCBinaryData tt_protobuf_bytes(struct tt_str text)
{
    union {
        const char *read_only;
        uint8_t *writable;
    } bytes = {text.ptr};
    return (ProtobufCBinaryData){text.len, bytes.writable};
}

struct tt_protobuf_sink {
    ProtobufCBuffer base;
    struct tt_output *out;
};

static inline void tt_protobuf_append(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes)
{
    tt_write(((struct tt_protobuf_sink *)buffer)->out,
             (struct tt_str){(const char *)bytes, length});
}

static inline void tt_write_message(struct tt_output *out, const ProtobufCMessage *message)
{
    struct tt_protobuf_sink sink = {{tt_protobuf_append}, out};
    protobuf_c_message_pack_to_buffer(message, &sink.base);
}

/* Gives `event` the list that starts at `first`, built in `arena`. False when memory runs out. */
bool tt_annotate_event(Pf__TrackEvent *event, const struct tt_trace *trace, uint32_t first,
                       struct tt_arena *arena);

#endif
