#include "read/perfetto/dispatch.h"

#include "read/perfetto/stacks/stacks.h"
#include "read/perfetto/track_events.h"

static void handle_defaults(struct pf_reader *reader, struct pf_sequence *sequence,
                            struct tt_str bytes)
{
    const Pf__TracePacketDefaults *defaults =
        pf_unpack(reader, &pf__trace_packet_defaults__descriptor, bytes);
    if (!defaults)
        return;
    struct pf_incremental *state = &sequence->state;
    uint32_t clock_id = defaults->timestamp_clock_id;
    state->has_defaults = true;
    state->default_clock =
        clock_id ? tt_clocks_find(&reader->clocks, sequence->machine, sequence->id, clock_id) : 0;
    state->default_track = 0;
    state->counter_uuids.count = state->double_counter_uuids.count = 0;
    pf_set_sample_defaults(reader, sequence, defaults);

    const Pf__TrackEventDefaults *event = defaults->track_event_defaults;
    if (!event)
        return;
    if (event->track_uuid)
        state->default_track = pf_uuid_track(reader, sequence->machine, event->track_uuid);
    tt_trace_allocated(reader->trace,
                       TT_APPEND(&state->counter_uuids, event->extra_counter_track_uuids,
                                 event->n_extra_counter_track_uuids) &&
                           TT_APPEND(&state->double_counter_uuids,
                                     event->extra_double_counter_track_uuids,
                                     event->n_extra_double_counter_track_uuids));
}

static void handle_interned_data(struct pf_reader *reader, struct pf_sequence *sequence,
                                 struct tt_str bytes)
{
    const Pf__InternedData *data = pf_unpack(reader, &pf__interned_data__descriptor, bytes);
    if (!data)
        return;
    pf_define_interned(reader, sequence, data);
    pf_define_interned_stacks(reader, &sequence->state.stack_tables, data);
    pf_define_sample_contexts(reader, sequence, data);
}

/* The order here is Perfetto's, whatever the order of the packet's bytes. */
void pf_process_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                       const struct tt_packet *packet)
{
    reader->offset = packet->offset;
    if (packet->clears_state)
        pf_clear_sequence(sequence);
    if (packet->defaults.ptr)
        handle_defaults(reader, sequence, packet->defaults);
    if (packet->interned_data.ptr)
        handle_interned_data(reader, sequence, packet->interned_data);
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
