/* The fields that are read with the wire cursor, as X(MESSAGE, FIELD, number, wire type). A test
 * holds them to proto/perfetto.proto. */
#ifndef TT_READ_PERFETTO_FIELDS_H
#define TT_READ_PERFETTO_FIELDS_H

#include "read/perfetto/wire.h"

#define TT_PERFETTO_FIELDS(X)                                 \
    X(TRACE, PACKET, 1, TT_BYTES)                             \
    X(PACKET, TIMESTAMP, 8, TT_VARINT)                        \
    X(PACKET, TIMESTAMP_CLOCK_ID, 58, TT_VARINT)              \
    X(PACKET, MACHINE_ID, 98, TT_VARINT)                      \
    X(PACKET, TRUSTED_UID, 3, TT_VARINT)                      \
    X(PACKET, TRUSTED_PID, 79, TT_VARINT)                     \
    X(PACKET, TRUSTED_PACKET_SEQUENCE_ID, 10, TT_VARINT)      \
    X(PACKET, SEQUENCE_FLAGS, 13, TT_VARINT)                  \
    X(PACKET, INCREMENTAL_STATE_CLEARED, 41, TT_VARINT)       \
    X(PACKET, PREVIOUS_PACKET_DROPPED, 42, TT_VARINT)         \
    X(PACKET, FIRST_PACKET_ON_SEQUENCE, 87, TT_VARINT)        \
    X(PACKET, TRACE_PACKET_DEFAULTS, 59, TT_BYTES)            \
    X(PACKET, INTERNED_DATA, 12, TT_BYTES)                    \
    X(PACKET, TRACK_EVENT, 11, TT_BYTES)                      \
    X(PACKET, TRACK_DESCRIPTOR, 60, TT_BYTES)                 \
    X(PACKET, PROCESS_DESCRIPTOR, 43, TT_BYTES)               \
    X(PACKET, THREAD_DESCRIPTOR, 44, TT_BYTES)                \
    X(PACKET, CLOCK_SNAPSHOT, 6, TT_BYTES)                    \
    X(PACKET, TRANSLATION_TABLE, 82, TT_BYTES)                \
    X(PACKET, PERF_SAMPLE, 66, TT_BYTES)                      \
    X(PACKET, STACK_SAMPLE, 135, TT_BYTES)                    \
    X(PACKET, STREAMING_PROFILE_PACKET, 54, TT_BYTES)         \
    X(PACKET, PROFILE_PACKET, 37, TT_BYTES)                   \
    X(PACKET, MODULE_SYMBOLS, 61, TT_BYTES)                   \
    X(PACKET, COMPRESSED_PACKETS, 50, TT_BYTES)               \
    X(PACKET, ZSTD_COMPRESSED_PACKETS, 133, TT_BYTES)         \
    X(PACKET, TRACE_CONFIG, 33, TT_BYTES)                     \
    X(PACKET, TRACE_STATS, 35, TT_BYTES)                      \
    X(PACKET, SYSTEM_INFO, 45, TT_BYTES)                      \
    X(PACKET, SERVICE_EVENT, 69, TT_BYTES)                    \
    X(PACKET, SYNCHRONIZATION_MARKER, 36, TT_BYTES)           \
    X(EVENT, TYPE, 9, TT_VARINT)                              \
    X(EVENT, TRACK_UUID, 11, TT_VARINT)                       \
    X(EVENT, NAME_IID, 10, TT_VARINT)                         \
    X(EVENT, NAME, 23, TT_BYTES)                              \
    X(EVENT, CATEGORY_IIDS, 3, TT_VARINT)                     \
    X(EVENT, CATEGORIES, 22, TT_BYTES)                        \
    X(EVENT, COUNTER_VALUE, 30, TT_VARINT)                    \
    X(EVENT, DOUBLE_COUNTER_VALUE, 44, TT_FIXED64)            \
    X(EVENT, EXTRA_COUNTER_TRACK_UUIDS, 31, TT_VARINT)        \
    X(EVENT, EXTRA_COUNTER_VALUES, 12, TT_VARINT)             \
    X(EVENT, EXTRA_DOUBLE_COUNTER_TRACK_UUIDS, 45, TT_VARINT) \
    X(EVENT, EXTRA_DOUBLE_COUNTER_VALUES, 46, TT_FIXED64)     \
    X(EVENT, FLOW_IDS, 47, TT_FIXED64)                        \
    X(EVENT, TERMINATING_FLOW_IDS, 48, TT_FIXED64)            \
    X(EVENT, FLOW_IDS_OLD, 36, TT_VARINT)                     \
    X(EVENT, TERMINATING_FLOW_IDS_OLD, 42, TT_VARINT)         \
    X(EVENT, DEBUG_ANNOTATIONS, 4, TT_BYTES)                  \
    X(EVENT, TASK_EXECUTION, 5, TT_BYTES)                     \
    X(EVENT, LOG_MESSAGE, 21, TT_BYTES)                       \
    X(EVENT, SOURCE_LOCATION, 33, TT_BYTES)                   \
    X(EVENT, SOURCE_LOCATION_IID, 34, TT_VARINT)              \
    X(EVENT, LEGACY_EVENT, 6, TT_BYTES)                       \
    X(EVENT, TIMESTAMP_DELTA_US, 1, TT_VARINT)                \
    X(EVENT, TIMESTAMP_ABSOLUTE_US, 16, TT_VARINT)            \
    X(EVENT, THREAD_TIME_DELTA_US, 2, TT_VARINT)              \
    X(EVENT, THREAD_TIME_ABSOLUTE_US, 17, TT_VARINT)          \
    X(LEGACY, NAME_IID, 1, TT_VARINT)                         \
    X(LEGACY, PHASE, 2, TT_VARINT)                            \
    X(LEGACY, DURATION_US, 3, TT_VARINT)                      \
    X(LEGACY, THREAD_DURATION_US, 4, TT_VARINT)               \
    X(LEGACY, UNSCOPED_ID, 6, TT_VARINT)                      \
    X(LEGACY, LOCAL_ID, 10, TT_VARINT)                        \
    X(LEGACY, GLOBAL_ID, 11, TT_VARINT)                       \
    X(LEGACY, ID_SCOPE, 7, TT_BYTES)                          \
    X(LEGACY, BIND_ID, 8, TT_VARINT)                          \
    X(LEGACY, FLOW_DIRECTION, 13, TT_VARINT)                  \
    X(LEGACY, INSTANT_EVENT_SCOPE, 14, TT_VARINT)             \
    X(LEGACY, PID_OVERRIDE, 18, TT_VARINT)                    \
    X(LEGACY, TID_OVERRIDE, 19, TT_VARINT)                    \
    X(TRACK, UUID, 1, TT_VARINT)                              \
    X(TRACK, NAME, 2, TT_BYTES)                               \
    X(TRACK, PARENT_UUID, 5, TT_VARINT)                       \
    X(ANNOTATION, NAME_IID, 1, TT_VARINT)                     \
    X(ANNOTATION, NAME, 10, TT_BYTES)                         \
    X(ANNOTATION, BOOL_VALUE, 2, TT_VARINT)                   \
    X(ANNOTATION, UINT_VALUE, 3, TT_VARINT)                   \
    X(ANNOTATION, INT_VALUE, 4, TT_VARINT)                    \
    X(ANNOTATION, DOUBLE_VALUE, 5, TT_FIXED64)                \
    X(ANNOTATION, STRING_VALUE, 6, TT_BYTES)                  \
    X(ANNOTATION, STRING_VALUE_IID, 17, TT_VARINT)            \
    X(ANNOTATION, POINTER_VALUE, 7, TT_VARINT)                \
    X(ANNOTATION, LEGACY_JSON_VALUE, 9, TT_BYTES)             \
    X(ANNOTATION, NESTED_VALUE, 8, TT_BYTES)                  \
    X(ANNOTATION, DICT_ENTRIES, 11, TT_BYTES)                 \
    X(ANNOTATION, ARRAY_VALUES, 12, TT_BYTES)                 \
    X(ANNOTATION, PROTO_TYPE_NAME_IID, 13, TT_VARINT)         \
    X(ANNOTATION, PROTO_TYPE_NAME, 16, TT_BYTES)              \
    X(ANNOTATION, PROTO_VALUE, 14, TT_BYTES)                  \
    X(NESTED, NESTED_TYPE, 1, TT_VARINT)                      \
    X(NESTED, DICT_KEYS, 2, TT_BYTES)                         \
    X(NESTED, DICT_VALUES, 3, TT_BYTES)                       \
    X(NESTED, ARRAY_VALUES, 4, TT_BYTES)                      \
    X(NESTED, INT_VALUE, 5, TT_VARINT)                        \
    X(NESTED, DOUBLE_VALUE, 6, TT_FIXED64)                    \
    X(NESTED, BOOL_VALUE, 7, TT_VARINT)                       \
    X(NESTED, STRING_VALUE, 8, TT_BYTES)                      \
    X(TASK, POSTED_FROM_IID, 1, TT_VARINT)                    \
    X(LOG, SOURCE_LOCATION_IID, 1, TT_VARINT)                 \
    X(LOG, BODY_IID, 2, TT_VARINT)                            \
    X(LOCATION, FILE_NAME, 2, TT_BYTES)                       \
    X(LOCATION, FUNCTION_NAME, 3, TT_BYTES)                   \
    X(LOCATION, LINE_NUMBER, 4, TT_VARINT)

/* Each as a tag: PACKET_TIMESTAMP, EVENT_TYPE and so on. */
#define TT_DECLARE_TAG(message, field, number, type) message##_##field = TT_TAG(number, type),
enum { TT_PERFETTO_FIELDS(TT_DECLARE_TAG) };

#endif
