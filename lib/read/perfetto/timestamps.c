#include "read/perfetto/timestamps.h"

#include <inttypes.h>

#include "perfetto.pb-c.h"

struct pf_pending_event {
    uint32_t track, clock;
    size_t index;
    int64_t earliest; /* on the trace's clock, or TT_NONE */
};

/* Linking takes the square of this. Real snapshots have fewer than ten. */
enum { MOST_CLOCKS_A_SNAPSHOT = 32 };

static void choose_primary_clock(struct pf_reader *reader, const Pf__ClockSnapshot *snapshot)
{
    enum { CLOCK_OF_TRACE_FILE = 11 };
    bool has_boottime = false, has_file_clock = false;
    for (size_t i = 0; i < snapshot->n_clocks; i++) {
        has_boottime |= snapshot->clocks[i]->clock_id == TT_CLOCK_BOOTTIME;
        has_file_clock |= snapshot->clocks[i]->clock_id == CLOCK_OF_TRACE_FILE;
    }
    uint32_t primary = snapshot->primary_trace_clock;
    if (!primary && has_boottime && !has_file_clock && !reader->default_clock_id)
        primary = TT_CLOCK_BOOTTIME;
    if (!primary)
        return;
    reader->default_clock_id = primary;
    if (!reader->clocks.routed)
        reader->clocks.trace_clock_id = primary;
}

void pf_handle_clock_snapshot(struct pf_reader *reader, struct pf_sequence *sequence,
                              struct tt_str bytes)
{
    const Pf__ClockSnapshot *snapshot = pf_unpack(reader, &pf__clock_snapshot__descriptor, bytes);
    if (!snapshot)
        return;
    if (snapshot->n_clocks > MOST_CLOCKS_A_SNAPSHOT) {
        pf_warn_broken(reader, "a clock snapshot lists over 32 clocks");
        return;
    }
    choose_primary_clock(reader, snapshot);
    struct tt_clock_reading readings[MOST_CLOCKS_A_SNAPSHOT];
    for (size_t i = 0; i < snapshot->n_clocks; i++) {
        const Pf__Clock *read = snapshot->clocks[i];
        uint32_t index =
            tt_clocks_find(&reader->clocks, sequence->machine, sequence->id, read->clock_id);
        if (!index)
            return;
        struct tt_clock *clock = &reader->clocks.clocks.items[index];
        clock->is_incremental = read->is_incremental;
        clock->unit_ns =
            (int64_t)read->unit_multiplier_ns > 0 ? (int64_t)read->unit_multiplier_ns : 1;
        clock->now_ns = tt_multiply((int64_t)read->timestamp, clock->unit_ns);
        readings[i] = (struct tt_clock_reading){index, clock->now_ns};
    }
    tt_clocks_link(&reader->clocks, readings, snapshot->n_clocks);
}

uint32_t pf_packet_clock(struct pf_reader *reader, const struct pf_sequence *sequence,
                         const struct tt_packet *packet)
{
    if (!packet->clock_id && sequence->state.default_clock)
        return sequence->state.default_clock;
    uint32_t id = packet->clock_id ? packet->clock_id : reader->default_clock_id;
    return id ? tt_clocks_find(&reader->clocks, sequence->machine, sequence->id, id) : 0;
}

static struct pf_time convert(struct pf_reader *reader, uint32_t clock, int64_t ns)
{
    bool converted = !clock || tt_clocks_convert(&reader->clocks, clock, &ns);
    return (struct pf_time){ns, converted ? 0 : clock};
}

struct pf_time pf_packet_time(struct pf_reader *reader, struct pf_sequence *sequence,
                              const struct tt_packet *packet)
{
    if (!packet->has_timestamp)
        return (struct pf_time){TT_NONE, 0};
    uint32_t clock = pf_packet_clock(reader, sequence, packet);
    if (!clock)
        return (struct pf_time){tt_multiply((int64_t)packet->timestamp, 1), 0};
    return convert(reader, clock,
                   tt_clock_advance(&reader->clocks.clocks.items[clock], packet->timestamp));
}

struct pf_time pf_event_time(struct pf_reader *reader, struct pf_sequence *sequence,
                             const struct tt_track_event *event, struct pf_time of_packet)
{
    int64_t us = event->absolute_us;
    if (event->delta_us != TT_NONE) {
        if (!sequence->state.has_reference)
            return (struct pf_time){TT_NONE, 0};
        us = sequence->state.legacy_us = tt_add(sequence->state.legacy_us, event->delta_us);
    }
    if (us == TT_NONE)
        return of_packet;
    uint32_t monotonic = tt_clocks_find(&reader->clocks, sequence->machine, 0, TT_CLOCK_MONOTONIC);
    return (struct pf_time){convert(reader, monotonic, tt_multiply(us, 1000)).ns, 0};
}

void pf_add_pending_event(struct pf_reader *reader, uint32_t track, struct tt_event event,
                          uint32_t clock)
{
    struct tt_track *record = &reader->trace->tracks.items[track];
    tt_track_unpair(reader->trace, record);
    record->state = TT_TRACK_UNSORTED;
    struct pf_pending_event pending = {track, clock, record->events.count, TT_NONE};
    tt_trace_allocated(reader->trace, TT_PUSH(&reader->pending, pending));
    reader->trace->events_read++;
    tt_track_add(reader->trace, track, &event);
}

void pf_add_gap(struct pf_reader *reader, uint32_t track, const struct pf_recovery *recovery)
{
    struct pf_time pending = recovery->last_pending;
    if (!pending.pending_clock) {
        tt_builder_add(reader->builder, track,
                       &(struct tt_event){.ts = recovery->last_ts, .type = TT_GAP});
        return;
    }
    pf_add_pending_event(reader, track, (struct tt_event){.ts = pending.ns, .type = TT_GAP},
                         pending.pending_clock);
    if (!reader->trace->out_of_memory)
        TT_LAST(&reader->pending).earliest = recovery->last_ts;
}

/* Its times were used as they were, so it stays behind when the events around it move. */
static void warn_of_early_profile(struct pf_reader *reader)
{
    struct pf_time time = reader->early_profile;
    if (time.pending_clock && convert(reader, time.pending_clock, time.ns).ns != time.ns)
        tt_warn(&reader->trace->warnings, TT_WARN_UNKNOWN_CLOCK, 1,
                "%s: a CPU profile comes before the first snapshot of clock %" PRIu32,
                reader->builder->path, reader->clocks.clocks.items[time.pending_clock].id);
}

/* A snapshot may come after the events that need it. If none does and all events are on the one
 * clock, that clock is as good as any. */
void pf_convert_pending_events(struct pf_reader *reader)
{
    struct tt_trace *trace = reader->trace;
    int64_t unconverted = 0;
    uint32_t unconverted_clock = 0;
    bool mixed = reader->has_converted_event;
    for (size_t i = 0; i < reader->pending.count; i++) {
        struct pf_pending_event pending = reader->pending.items[i];
        struct tt_event *event = &trace->tracks.items[pending.track].events.items[pending.index];
        if (tt_clocks_convert(&reader->clocks, pending.clock, &event->ts)) {
            mixed = true;
        } else if (event->type != TT_GAP) {
            mixed |= unconverted++ && pending.clock != unconverted_clock;
            unconverted_clock = pending.clock;
        }
        event->ts = TT_MAX(event->ts, pending.earliest);
        tt_builder_pass_time(reader->builder, event->ts, tt_event_end(event));
        for (uint32_t flow = trace->details.items[event->detail].flows; flow;
             flow = trace->flows.items[flow].next)
            trace->flows.items[flow].ts = event->ts;
    }
    if (unconverted && mixed)
        tt_warn(&trace->warnings, TT_WARN_UNKNOWN_CLOCK, unconverted, "%s: clock %" PRIu32,
                reader->builder->path, reader->clocks.clocks.items[unconverted_clock].id);
    warn_of_early_profile(reader);
}

void pf_record_monotonic_offset(struct pf_reader *reader)
{
    const int64_t late = INT64_MAX / 2; /* so that the last snapshot is the one that counts */
    uint32_t clock = tt_clocks_find(&reader->clocks, 0, 0, TT_CLOCK_MONOTONIC);
    int64_t converted = convert(reader, clock, late).ns;
    for (size_t id = reader->builder->file.first_thread; id < reader->trace->threads.count; id++)
        reader->trace->threads.items[id].monotonic_offset = tt_subtract(converted, late);
}
