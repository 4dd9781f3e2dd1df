/* Getting a sequence across a gap. Perfetto drops what follows one until the producer sends its
 * state again, which workerd never does. But names interned earlier still hold, and so do the
 * deltas between packets: only the time at which the segment starts is lost. So the packets after a
 * gap are held back until they show what happened, and when. */
#ifndef TT_READ_PERFETTO_SALVAGE_H
#define TT_READ_PERFETTO_SALVAGE_H

#include "read/perfetto/sequence.h"

/* Passes a packet on to pf_process_packet(): now, later or, if it is lost or a repeat, never. */
void pf_admit_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                     const struct tt_packet *packet);
void pf_admit_held_packets(struct pf_reader *reader, struct pf_sequence *sequence,
                           bool before_clear);

#endif
