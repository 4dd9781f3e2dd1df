/* Getting a sequence across a gap. Perfetto drops what follows one until the producer sends its
 * state again, which workerd never does. But names interned earlier still hold, and so do the
 * deltas between packets: only the time at which the stretch starts is lost. So the packets after a
 * gap are held back until they show what happened, and when. */
#ifndef TT_READ_PERFETTO_SALVAGE_H
#define TT_READ_PERFETTO_SALVAGE_H

#include "read/perfetto/sequence.h"

/* Repeats come from one chunk of the buffer, whose 32 KiB hold fewer packets than this. */
enum { PF_RECENT_PACKETS = 4096 };

/* Passes a packet on to pf_process_packet(): now, later or, if it is lost or a repeat, never. */
void pf_admit_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                     const struct tt_packet *packet);
void pf_admit_held_packets(struct pf_reader *reader, struct pf_sequence *sequence,
                           bool before_clear);

/* For telling repeats. Every packet that is passed on must be remembered. */
static inline uint32_t pf_fingerprint(uint64_t timestamp, uint64_t payload_size)
{
    return (uint32_t)tt_scramble(payload_size << 48 ^ timestamp);
}

void pf_forget_old_packets(struct pf_recovery *recovery);

static inline void pf_remember_packet(struct pf_reader *reader, struct pf_recovery *recovery,
                                      uint32_t fingerprint)
{
    if (recovery->recent.count == 2 * (size_t)PF_RECENT_PACKETS)
        pf_forget_old_packets(recovery);
    if (!TT_PUSH(&recovery->recent, fingerprint))
        tt_trace_allocated(reader->trace, false);
}

#endif
