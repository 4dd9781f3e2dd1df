/* From the timestamps of packets and events to times on the trace's clock. */
#ifndef TT_READ_PERFETTO_TIMESTAMPS_H
#define TT_READ_PERFETTO_TIMESTAMPS_H

#include "read/perfetto/sequence.h"

void pf_handle_clock_snapshot(struct pf_reader *reader, struct pf_sequence *sequence,
                              struct tt_str bytes);

/* The clock of a packet's timestamp, or 0 if the trace names none. */
uint32_t pf_packet_clock(struct pf_reader *reader, const struct pf_sequence *sequence,
                         const struct tt_packet *packet);
struct pf_time pf_packet_time(struct pf_reader *reader, struct pf_sequence *sequence,
                              const struct tt_packet *packet);

/* Applies the event's legacy microsecond fields, which outrank the packet's time. */
struct pf_time pf_event_time(struct pf_reader *reader, struct pf_sequence *sequence,
                             const struct tt_track_event *event, struct pf_time of_packet);

/* Adds an event whose time is still on `clock`. */
void pf_add_pending_event(struct pf_reader *reader, uint32_t track, struct tt_event event,
                          uint32_t clock);
void pf_convert_pending_events(struct pf_reader *reader);

/* Marks a gap after the latest event of a sequence, on whichever clock that still is. */
void pf_add_gap(struct pf_reader *reader, uint32_t track, const struct pf_recovery *recovery);

/* Sets the event's `ts`. */
TT_INLINE void pf_add_event(struct pf_reader *reader, uint32_t track, struct tt_event *event,
                            struct pf_time time)
{
    event->ts = time.ns;
    if (time.pending_clock) {
        pf_add_pending_event(reader, track, *event, time.pending_clock);
    } else {
        reader->has_converted_event = true;
        tt_builder_add(reader->builder, track, event);
    }
}

/* Tells the file's threads how to take a time from CLOCK_MONOTONIC, which V8's profiles use. */
void pf_record_monotonic_offset(struct pf_reader *reader);

#endif
