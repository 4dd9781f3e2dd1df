#include "read/reader.h"

#include "read/perfetto/dispatch.h"
#include "read/perfetto/fast/plain_packet.h"
#include "read/perfetto/packets.h"
#include "read/perfetto/salvage.h"
#include "read/perfetto/stacks/stacks.h"
#include "read/perfetto/track_events.h"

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
    pf_finish_counters(reader);
    pf_finish_names(reader);
    pf_resolve_tracks(reader);
    tt_v8_collector_attach(&reader->profiles);
    pf_finish_heaps(reader);
    pf_attach_samples(reader);
    pf_record_monotonic_offset(reader);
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
    free(reader->early_values.items);
    tt_id_map_release(&reader->described_threads);
    tt_id_map_release(&reader->process_ranks);
    tt_id_map_release(&reader->thread_ranks);
    free(reader->locations.items);
    tt_map_release(&reader->joined_categories);
    free(reader->namesakes.items);
    tt_map_release(&reader->namesake_frames);
    tt_id_map_release(&reader->slice_translations);
    tt_id_map_release(&reader->track_translations);
    tt_v8_collector_release(&reader->profiles);
    pf_release_stacks(reader->stacks);
    tt_arena_release(&reader->scratch);
}

/* `cut_at` is of the last part. */
static bool read_parts(struct pf_reader *reader, struct tt_input *in, int64_t *cut_at)
{
    struct tt_builder *builder = reader->builder;
    struct tt_packet_visitor visitor = {visit_packet, reader, pf_apply_preparsed};
    const struct tt_error *err = in->err;
    while (tt_packets_each(in, visitor, cut_at)) {
        if (*cut_at != TT_NONE)
            tt_builder_warn_cut(builder, *cut_at);
        if (!builder->next_part || !(in = builder->next_part(builder)))
            return err->code == TT_OK;
    }
    return false;
}

const char *tt_perfetto_read(struct tt_builder *builder, struct tt_input *in)
{
    struct pf_stacks stacks = {0};
    struct pf_reader reader = {
        .builder = builder,
        .trace = builder->trace,
        .clocks.trace = builder->trace,
        .profiles.builder = builder,
        .stacks = &stacks,
        .started_at = TT_NONE,
    };
    int64_t cut_at;
    if (tt_trace_allocated(reader.trace, TT_EXTEND(&reader.tracks, 1)) &&
        read_parts(&reader, in, &cut_at))
        finish(&reader, cut_at);
    release(&reader);
    if (builder->trace->out_of_memory)
        tt_fail_memory(in->err);
    return in->err->code == TT_OK ? "perfetto" : NULL;
}
