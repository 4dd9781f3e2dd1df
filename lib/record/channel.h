/* Whole messages to and from a peer: a WebSocket's, or those of a pipe, which end with a NUL. */
#ifndef TT_RECORD_CHANNEL_H
#define TT_RECORD_CHANNEL_H

#include "base/str.h"
#include "base/vector.h"

/* V8 has no string of more than half of this. */
enum { TT_LONGEST_MESSAGE = 1 << 30 };

enum tt_framing { TT_NUL_TERMINATED, TT_WEBSOCKET };

struct tt_channel {
    int input, output;
    enum tt_framing framing;
    size_t longest;      /* message that is accepted */
    const char *problem; /* once it is of no more use, why, as in "the peer ..."; else NULL */

    tt_chars received;
    size_t taken;       /* bytes of `received` that have been dealt with */
    size_t searched;    /* bytes after those that hold no NUL */
    tt_chars fragments; /* of the WebSocket message that is coming */
    bool is_fragmented;
};

/* Takes over the descriptors, which may be the same one, and makes them non-blocking. */
void tt_channel_init(struct tt_channel *channel, int input, int output, enum tt_framing framing);
void tt_channel_release(struct tt_channel *channel);

/* Deadlines are times of tt_now(). */

/* A WebSocket's handshake, which has succeeded unless there is a `problem`. Returns the HTTP
 * status, or 0 if none came. */
int tt_channel_upgrade(struct tt_channel *channel, const char *host, const char *path,
                       int64_t deadline);

/* False if there is a `problem`. */
bool tt_channel_send(struct tt_channel *channel, struct tt_str message, int64_t deadline);

/* The message is valid until the next one is asked for. False if there is a `problem`, or else if
 * the deadline has passed; the part that has come is then kept for the next call. */
bool tt_channel_receive(struct tt_channel *channel, struct tt_str *message, int64_t deadline);

/* Ends a WebSocket, and waits until the peer has closed the connection too. */
void tt_channel_close(struct tt_channel *channel, int64_t deadline);

#endif
