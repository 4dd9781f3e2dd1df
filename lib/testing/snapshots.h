/* Small heap snapshots, written as tables of nodes. */
#ifndef TT_TESTING_SNAPSHOTS_H
#define TT_TESTING_SNAPSHOTS_H

#include "testing/testing.h"

/* The node at index N has the id 2N + 1. Names go into the JSON as they are. */
struct tt_test_node {
    const char *type, *name;
    int size;
    const char *edges; /* such as "property:next>3|element:0>4", or NULL */
    int detachedness;
    int line; /* if it has a location, which is in script 7 */
};

struct tt_str tt_test_snapshot(const struct tt_test_node *nodes, size_t count);

#define TT_TEST_SNAPSHOT(...)                                    \
    tt_test_snapshot((const struct tt_test_node[]){__VA_ARGS__}, \
                     TT_COUNT(((const struct tt_test_node[]){__VA_ARGS__})))

#endif
