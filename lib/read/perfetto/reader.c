#include "read/perfetto/packets.h"
#include "read/perfetto/perfetto.h"
#include "read/perfetto/stacks.h"

static void *allocate_scratch(void *context, size_t size)
{
    struct pf_reader *reader = context;
    void *room = tt_arena_allocate(&reader->scratch, size);
    tt_trace_allocated(reader->trace, room != NULL);
    return room;
}

static void leave_scratch(void *context, void *room)
{
    (void)context;
    (void)room;
}

void *pf_unpack(struct pf_reader *reader, const ProtobufCMessageDescriptor *type,
                struct tt_str bytes)
{
    ProtobufCAllocator allocator = {allocate_scratch, leave_scratch, reader};
    tt_arena_reset(&reader->scratch);
    void *message =
        protobuf_c_message_unpack(type, &allocator, bytes.len, (const uint8_t *)bytes.ptr);
    if (!message)
        pf_warn_broken(reader, "a descriptor or other shared data is not valid protobuf");
    return message;
}

/* The order here is Perfetto's, whatever the order of the packet's bytes. */
void pf_process_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                       const struct tt_packet *packet)
{
    reader->offset = packet->offset;
    if (packet->clears_state)
        pf_clear_sequence(sequence);
    if (packet->defaults.ptr)
        pf_handle_defaults(reader, sequence, packet->defaults);
    if (packet->interned_data.ptr)
        pf_handle_interned_data(reader, sequence, packet->interned_data);
    if (packet->clock_snapshot.ptr) {
        pf_handle_clock_snapshot(reader, sequence, packet->clock_snapshot);
        return;
    }
    struct pf_time time = pf_packet_time(reader, sequence, packet);
    switch (packet->payload.tag) {
    case 0:
        break;
    case PACKET_TRACK_EVENT:
        pf_handle_track_event(reader, sequence, tt_field_bytes(&packet->payload), time);
        break;
    case PACKET_TRACK_DESCRIPTOR:
    case PACKET_THREAD_DESCRIPTOR:
    case PACKET_PROCESS_DESCRIPTOR:
        pf_handle_descriptor(reader, sequence, &packet->payload);
        break;
    case PACKET_TRANSLATION_TABLE:
        pf_handle_translations(reader, tt_field_bytes(&packet->payload));
        break;
    case PACKET_PERF_SAMPLE:
        pf_handle_perf_sample(reader, sequence, tt_field_bytes(&packet->payload), time);
        break;
    case PACKET_STACK_SAMPLE:
        pf_handle_stack_sample(reader, sequence, tt_field_bytes(&packet->payload), time);
        break;
    case PACKET_STREAMING_PROFILE_PACKET:
        pf_handle_streamed_samples(reader, sequence, tt_field_bytes(&packet->payload));
        break;
    case PACKET_PROFILE_PACKET:
        pf_handle_heap_packet(reader, sequence, tt_field_bytes(&packet->payload));
        break;
    case PACKET_MODULE_SYMBOLS:
        pf_handle_symbols(reader, tt_field_bytes(&packet->payload));
        break;
    default:
        pf_handle_other_packet(reader, &packet->payload, time);
    }
}

static bool visit_packet(void *context, const struct tt_packet *packet)
{
    struct pf_reader *reader = context;
    struct pf_sequence *sequence =
        pf_find_sequence(reader, packet->machine_id, packet->sequence_id);
    if (sequence)
        pf_admit_packet(reader, sequence, packet);
    return !reader->trace->out_of_memory;
}

static void finish(struct pf_reader *reader, int64_t cut_at)
{
    for (size_t i = 0; i < reader->sequences.count; i++)
        pf_admit_held_packets(reader, reader->sequences.items[i], false);
    if (reader->trace->out_of_memory)
        return;
    pf_convert_pending_events(reader);
    pf_finish_names(reader);
    pf_resolve_tracks(reader);
    tt_v8_collector_attach(&reader->profiles);
    pf_finish_heaps(reader);
    pf_attach_samples(reader);
    pf_check_recording(reader, cut_at);
}

static void release(struct pf_reader *reader)
{
    for (size_t i = 0; i < reader->sequences.count; i++)
        pf_free_sequence(reader->sequences.items[i]);
    free(reader->sequences.items);
    tt_map_release(&reader->sequence_indexes);
    tt_clocks_release(&reader->clocks);
    free(reader->pending.items);
    free(reader->tracks.items);
    tt_id_map_release(&reader->described_threads);
    free(reader->locations.items);
    tt_map_release(&reader->joined_categories);
    tt_id_map_release(&reader->slice_translations);
    tt_id_map_release(&reader->track_translations);
    tt_v8_collector_release(&reader->profiles);
    pf_release_stacks(&reader->stacks);
    tt_arena_release(&reader->scratch);
}

const char *tt_perfetto_read(struct tt_builder *builder, struct tt_input *in)
{
    struct pf_reader reader = {
        .builder = builder,
        .trace = builder->trace,
        .clocks.trace = builder->trace,
        .profiles.builder = builder,
        .started_at = TT_NONE,
    };
    struct tt_packet_visitor visitor = {visit_packet, &reader, pf_apply_preparsed};
    int64_t cut_at;
    if (tt_trace_allocated(reader.trace, TT_EXTEND(&reader.tracks, 1)) &&
        tt_packets_each(in, visitor, &cut_at))
        finish(&reader, cut_at);
    release(&reader);
    if (builder->trace->out_of_memory)
        tt_fail_memory(in->err);
    return in->err->code == TT_OK ? "perfetto" : NULL;
}
