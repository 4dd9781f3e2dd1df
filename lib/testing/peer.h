/* Stand-ins for the programs that a recorder talks to. They say their lines whatever they hear. */
#ifndef TT_TESTING_PEER_H
#define TT_TESTING_PEER_H

#include "record/inspector.h"
#include "testing/testing.h"

#define TT_TEST_UPGRADE                                                                 \
    "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" \
    "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n"

/* A server on a free loopback port, which sends each of its connections the next response. It
 * lasts until the test ends. */
struct tt_address tt_test_serve(const struct tt_str *responses, size_t count);

/* An HTTP response of status 200. */
struct tt_str tt_test_http_ok(struct tt_str body);

/* An inspector whose peer sends `messages`, in which each ' stands for " and each | ends one. The
 * ids of calls count from 1. */
struct tt_inspector *tt_test_inspector(const char *messages);

/* What the peer of either kind has heard so far, written in the same way. */
const char *tt_test_heard(void);

#endif
