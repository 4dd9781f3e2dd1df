/* Hands each part of a packet to the code that reads it. */
#ifndef TT_READ_PERFETTO_DISPATCH_H
#define TT_READ_PERFETTO_DISPATCH_H

#include "read/perfetto/sequence.h"

void pf_process_packet(struct pf_reader *reader, struct pf_sequence *sequence,
                       const struct tt_packet *packet);

/* service_packets.c */

/* Reads a packet about the recording itself, and counts one of a kind that is not read. */
void pf_handle_other_packet(struct pf_reader *reader, const struct tt_field *payload,
                            struct pf_time time);
void pf_check_recording(struct pf_reader *reader, int64_t cut_at);

#endif
