/* Splits a Perfetto file into packets, unpacking those that are compressed. */
#ifndef TT_READ_PERFETTO_PACKETS_H
#define TT_READ_PERFETTO_PACKETS_H

#include "io/input.h"
#include "read/perfetto/messages.h"

struct tt_packet_visitor {
    /* The packet is valid during the call. Returns whether to go on. */
    bool (*visit)(void *context, const struct tt_packet *packet);
    void *context;

    /* May be NULL. Applies as many of the next packets as are preparsed, in place of
     * `visit`. `wrapper_offset` is that of the compressed packet that holds them, or TT_NONE. */
    void (*apply_preparsed)(void *context, struct tt_input *in, int64_t wrapper_offset);
};

/* Visits each packet. Sets `cut_at` to where the file is cut short, or to TT_NONE. Returns false if
 * a visit did, or after filling in->err. */
bool tt_packets_each(struct tt_input *in, struct tt_packet_visitor visitor, int64_t *cut_at);

#endif
