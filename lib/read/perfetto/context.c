#include "read/perfetto/context.h"

static void *allocate_scratch(void *context, size_t size)
{
    struct pf_reader *reader = context;
    void *room = tt_arena_allocate(&reader->scratch, size);
    tt_trace_allocated(reader->trace, room != NULL);
    return room;
}

static void free_nothing(void *context, void *room)
{
    (void)context;
    (void)room;
}

void *pf_unpack(struct pf_reader *reader, const ProtobufCMessageDescriptor *type,
                struct tt_str bytes)
{
    ProtobufCAllocator allocator = {allocate_scratch, free_nothing, reader};
    tt_arena_reset(&reader->scratch);
    void *message =
        protobuf_c_message_unpack(type, &allocator, bytes.len, (const uint8_t *)bytes.ptr);
    if (!message)
        pf_warn_broken(reader, "a descriptor or other shared data is not valid protobuf");
    return message;
}
