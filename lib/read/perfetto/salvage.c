#include "read/perfetto/salvage.h"

#include <inttypes.h>

#include "read/perfetto/dispatch.h"
#include "read/perfetto/recovery.h"
#include "read/perfetto/timestamps.h"

static struct tt_packet held_packet(const struct pf_recovery *recovery, size_t index)
{
    const struct pf_held_packet *held = &recovery->held.items[index];
    struct tt_packet packet;
    tt_packet_decode(&packet, (struct tt_str){recovery->held_bytes.items + held->at, held->size});
    packet.offset = held->offset;
    return packet;
}

static uint32_t fingerprint(const struct tt_packet *packet)
{
    return pf_fingerprint(packet->timestamp, packet->payload.value);
}

static void pass_on(struct pf_reader *reader, struct pf_sequence *sequence,
                    const struct tt_packet *packet)
{
    pf_remember_packet(reader, &sequence->recovery, fingerprint(packet));
    if (!sequence->recovery.lost || !packet->needs_state || packet->clears_state)
        pf_process_packet(reader, sequence, packet);
}

static bool held_match_recent(const struct pf_recovery *recovery, size_t from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i == recovery->held.count)
            return false;
        struct tt_packet packet = held_packet(recovery, i);
        if (fingerprint(&packet) != recovery->recent.items[from + i])
            return false;
    }
    return true;
}

/* The service copies a slow writer's unfinished chunk at every flush, and flags each copy as coming
 * after a loss. So a segment may start by repeating the latest packets. If those have a regular
 * rhythm, a match proves nothing, and the gap is taken as real. */
static size_t count_repeats(const struct pf_recovery *recovery)
{
    enum { FEWEST = 2, OPENING = 4 };
    size_t count = recovery->recent.count, start = 0, matches = 0;
    if (recovery->held.count < FEWEST)
        return 0;
    struct tt_packet first = held_packet(recovery, 0);
    uint32_t opening = fingerprint(&first);
    for (size_t from = 0; from + FEWEST <= count && matches < 2; from++) {
        if (recovery->recent.items[from] == opening &&
            held_match_recent(recovery, from, TT_MIN(count - from, OPENING))) {
            start = from;
            matches++;
        }
    }
    return matches == 1 && held_match_recent(recovery, start, count - start) ? count - start : 0;
}

static void count_gap(struct pf_reader *reader, int64_t offset)
{
    if (!reader->gaps++)
        reader->first_gap_offset = offset;
}

static void mark_gap(struct pf_reader *reader, struct pf_recovery *recovery)
{
    for (size_t i = 0; i < recovery->open_on.count; i++)
        pf_add_gap(reader, recovery->open_on.items[i], recovery);
    recovery->last_pending = (struct pf_time){0};
    recovery->open_on.count = 0;
    recovery->segment = ++reader->segments;
}

static bool timestamps_are_deltas(const struct pf_reader *reader,
                                  const struct pf_recovery *recovery)
{
    int64_t previous = reader->started_at;
    for (size_t i = 0; i < recovery->held.count; i++) {
        struct tt_packet packet = held_packet(recovery, i);
        if (!packet.has_timestamp || packet.clock_id)
            continue;
        if ((int64_t)packet.timestamp < previous)
            return true;
        previous = (int64_t)packet.timestamp;
    }
    return false;
}

/* A sequence that lost its very start lost its clock and its thread too. The clock is taken to tick
 * like those of other sequences, and to start with the recording. */
static void invent_defaults(struct pf_reader *reader, struct pf_sequence *sequence)
{
    struct tt_builder *builder = reader->builder;
    struct tt_clocks *clocks = &reader->clocks;
    sequence->state.has_defaults = true;
    if (!sequence->thread) {
        struct tt_os_id id = {
            TT_NONE, tt_trace_intern_format(reader->trace, "(sequence %" PRIu32 ")", sequence->id),
            0};
        sequence->thread = tt_builder_new_thread(builder, 0, id);
    }
    if (!timestamps_are_deltas(reader, &sequence->recovery))
        return;
    int64_t unit_ns = 1, start = TT_MAX(reader->started_at, 0);
    for (size_t index = 1; index < clocks->clocks.count; index++)
        if (clocks->clocks.items[index].is_incremental)
            unit_ns = clocks->clocks.items[index].unit_ns;
    uint32_t target_id = tt_clocks_trace_id(clocks);
    struct tt_clock_reading readings[] = {
        {tt_clocks_find(clocks, sequence->machine, sequence->id, TT_CLOCK_FIRST_SCOPED), start},
        {tt_clocks_find(clocks, sequence->machine, sequence->id, target_id), start},
    };
    if (!readings[0].clock)
        return;
    struct tt_clock *clock = &clocks->clocks.items[readings[0].clock];
    clock->is_incremental = true;
    clock->unit_ns = unit_ns;
    clock->now_ns = start;
    tt_clocks_link(clocks, readings, TT_COUNT(readings));
    sequence->state.default_clock = readings[0].clock;
}

struct held_time {
    uint64_t timestamp;
    uint32_t clock; /* or 0 */
    bool is_snapshot;
};

/* `other` is the last clock that a packet named. */
static struct held_time held_time(struct pf_reader *reader, const struct pf_sequence *sequence,
                                  size_t index, struct pf_recent *other)
{
    const struct pf_plain_packet *plain = &sequence->recovery.held.items[index].plain;
    if (plain->header.length)
        return (struct held_time){plain->timestamp, pf_plain_clock(reader, sequence, plain, other)};
    struct tt_packet packet = held_packet(&sequence->recovery, index);
    if (packet.clock_snapshot.ptr || !packet.has_timestamp)
        return (struct held_time){.is_snapshot = packet.clock_snapshot.ptr != NULL};
    return (struct held_time){packet.timestamp, pf_packet_clock(reader, sequence, &packet)};
}

/* Moves the sequence's incremental clock on by the time that the gap took. A packet with an
 * absolute time may be back-dated, but cannot lie after the packet that follows it, so each gives a
 * least length for the gap. In workerd the greatest of those is within microseconds of the truth.
 */
static void anchor_clock(struct pf_reader *reader, struct pf_sequence *sequence)
{
    struct tt_clocks *clocks = &reader->clocks;
    uint32_t own = sequence->state.default_clock;
    if (!own || !clocks->clocks.items[own].is_incremental)
        return;
    struct tt_clock replay = clocks->clocks.items[own];
    int64_t latest_absolute = TT_NONE, gap_ns = 0;
    struct pf_recent other = {0};
    for (size_t i = 0; i < sequence->recovery.held.count; i++) {
        struct held_time time = held_time(reader, sequence, i, &other);
        if (time.is_snapshot)
            break;
        uint32_t index = time.clock;
        if (!index || (index != own && clocks->clocks.items[index].is_incremental))
            continue;
        int64_t ns =
            tt_clock_advance(index == own ? &replay : &clocks->clocks.items[index], time.timestamp);
        if (!tt_clocks_convert(clocks, index, &ns))
            continue;
        if (index != own)
            latest_absolute = TT_MAX(latest_absolute, ns);
        else if (latest_absolute > ns)
            gap_ns = TT_MAX(gap_ns, tt_subtract(latest_absolute, ns));
    }
    clocks->clocks.items[own].now_ns = tt_add(clocks->clocks.items[own].now_ns, gap_ns);
}

/* A producer that clears its state now and then, as Chrome does, may have done so inside the gap.
 * Its ids would then have new meanings, so its packets are dropped until it clears again. */
static void cross_gap(struct pf_reader *reader, struct pf_sequence *sequence, bool before_clear)
{
    struct pf_recovery *recovery = &sequence->recovery;
    struct tt_packet first = held_packet(recovery, 0);
    count_gap(reader, first.offset);
    mark_gap(reader, recovery);
    if (first.clears_state)
        return;
    recovery->lost |= before_clear || sequence->clears > 1 || reader->clears_periodically;
    recovery->salvaged = !recovery->lost;
    if (recovery->lost)
        return;
    if (!sequence->clears && !sequence->state.has_defaults && !first.defaults.ptr)
        invent_defaults(reader, sequence);
    anchor_clock(reader, sequence);
}

/* Keeps the memory in which they were held. */
static void pass_on_held_packets(struct pf_reader *reader, struct pf_sequence *sequence,
                                 bool before_clear)
{
    struct pf_recovery *recovery = &sequence->recovery;
    size_t repeats = count_repeats(recovery);
    tt_note(&reader->trace->warnings, TT_NOTE_REPEATS, (int64_t)repeats);
    if (!repeats)
        cross_gap(reader, sequence, before_clear);
    for (size_t i = repeats; (i = pf_apply_held(reader, sequence, i)) < recovery->held.count; i++) {
        struct tt_packet packet = held_packet(recovery, i);
        pass_on(reader, sequence, &packet);
    }
    recovery->held.count = recovery->held_bytes.count = recovery->held_size = 0;
}

void pf_admit_held_packets(struct pf_reader *reader, struct pf_sequence *sequence,
                           bool before_clear)
{
    struct pf_recovery *recovery = &sequence->recovery;
    if (!recovery->held.count)
        return;
    pass_on_held_packets(reader, sequence, before_clear);
    free(recovery->held.items);
    free(recovery->held_bytes.items);
    recovery->held.items = NULL;
    recovery->held.capacity = 0;
    recovery->held_bytes = (tt_chars){0};
}

/* The first packet of a healthy sequence says that it follows a loss, too. */
static bool follows_gap(const struct pf_sequence *sequence, const struct tt_packet *packet)
{
    const struct pf_recovery *recovery = &sequence->recovery;
    if (packet->follows_loss && (recovery->recent.count || recovery->held.count))
        return true;
    return packet->needs_state && !packet->clears_state && !sequence->clears &&
           !recovery->held.count && !recovery->lost && !recovery->salvaged;
}

void pf_admit_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                     const struct tt_packet *packet)
{
    struct pf_recovery *recovery = &sequence->recovery;
    bool gap = follows_gap(sequence, packet);
    if (gap && !reader->builder->salvage) {
        count_gap(reader, packet->offset);
        recovery->lost = true;
        gap = false;
    }
    if (recovery->held.count && gap)
        pass_on_held_packets(reader, sequence, packet->clears_state);
    else if (packet->clears_state || pf_holds_enough(recovery))
        pf_admit_held_packets(reader, sequence, packet->clears_state);
    if (gap || recovery->held.count)
        pf_hold_packet(reader, recovery, packet->bytes, packet->offset);
    else
        pass_on(reader, sequence, packet);
}
