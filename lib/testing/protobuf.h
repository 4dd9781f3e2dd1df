/* Writes protobuf for tests, from a terse form of its text format:
 *
 *     packet { timestamp: 5  track_event { type: 1  name: 'parse' }  900: 7 }
 *
 * A field is named as proto/ names it, or by its number. A value is an integer, a double, 'text'
 * with no escapes, or a { message }. */
#ifndef TT_TESTING_PROTOBUF_H
#define TT_TESTING_PROTOBUF_H

#include <protobuf-c/protobuf-c.h>

#include "testing/testing.h"

/* A Perfetto trace. The memory lasts until the test ends. */
struct tt_str tt_test_perfetto(const char *text);

struct tt_str tt_test_protobuf(const ProtobufCMessageDescriptor *type, const char *text);

/* One length-delimited field. */
struct tt_str tt_test_field(uint64_t number, struct tt_str bytes);

/* A Perfetto trace without `count` packets in every `period`, from `first` on, as the tracing
 * service would write it. */
struct tt_str tt_test_lose_packets(struct tt_str trace, size_t first, size_t count, size_t period);

#endif
