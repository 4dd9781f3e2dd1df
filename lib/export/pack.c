#include "export/pack.h"

struct sink {
    ProtobufCBuffer base;
    struct tt_output *out;
};

static void append(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes)
{
    tt_write(((struct sink *)buffer)->out, (struct tt_str){(const char *)bytes, length});
}

void tt_write_message(struct tt_output *out, const ProtobufCMessage *message)
{
    struct sink sink = {{append}, out};
    protobuf_c_message_pack_to_buffer(message, &sink.base);
}
