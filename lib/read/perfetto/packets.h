/* Splits a Perfetto file into packets, unpacking those that are compressed. */
#ifndef TT_READ_PERFETTO_PACKETS_H
#define TT_READ_PERFETTO_PACKETS_H

#include "base/input.h"
#include "read/perfetto/messages.h"

/* The packet is valid during the call. Returns whether to go on. */
typedef bool tt_packet_fn(void *context, const struct tt_packet *packet);

/* Visits each packet. Sets `cut_at` to where the file is cut short, or to TT_NONE. Returns false if
 * a visit did, or after filling in->err. */
bool tt_packets_each(struct tt_input *in, tt_packet_fn *visit, void *context, int64_t *cut_at);

#endif
