/* Writes protobuf into memory, with fields in the order given, which protobuf-c cannot do. */
#ifndef CLI_DEV_BENCH_PROTOBUF_WRITER_H
#define CLI_DEV_BENCH_PROTOBUF_WRITER_H

#include "io/output.h"
#include "read/perfetto/wire.h"

/* The tag of a field that holds a number, or else text or a message. */
#define NUMBER_AT(field) TT_TAG(field, TT_VARINT)
#define BYTES_AT(field) TT_TAG(field, TT_BYTES)

void put_varint(struct tt_output *out, uint64_t value);

/* As a varint or as eight bytes, whichever the tag says. */
void put_number(struct tt_output *out, unsigned tag, uint64_t value);
void put_bytes(struct tt_output *out, unsigned tag, struct tt_str bytes);

/* Starts a nested message, and gives the mark with which to close it. */
size_t open_message(struct tt_output *out, unsigned tag);
void close_message(struct tt_output *out, size_t mark);

/* Appends what `from` holds to `to`, and empties it. */
void move_fields(struct tt_output *to, struct tt_output *from);

#endif
