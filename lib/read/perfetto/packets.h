/* Splits a Perfetto file into packets, unpacking those that are compressed. */
#ifndef TT_READ_PERFETTO_PACKETS_H
#define TT_READ_PERFETTO_PACKETS_H

#include "base/input.h"
#include "read/perfetto/messages.h"

struct tt_packet_visitor {
    /* The packet is valid during the call. Returns whether to go on. */
    bool (*visit)(void *context, const struct tt_packet *packet);

    /* May be NULL. Deals with as many whole packets at the start of `bytes` as it likes, in place
     * of `visit`, and returns their length. */
    size_t (*skim)(void *context, struct tt_str bytes);

    void *context;
};

/* Visits each packet. Sets `cut_at` to where the file is cut short, or to TT_NONE. Returns false if
 * a visit did, or after filling in->err. */
bool tt_packets_each(struct tt_input *in, struct tt_packet_visitor visitor, int64_t *cut_at);

#endif
