/* Heap snapshots of a made-up service, which adds entries to a Map in its variable `cache`. */
#ifndef TT_TESTING_SERVICE_HEAP_H
#define TT_TESTING_SERVICE_HEAP_H

#include "testing/testing.h"

/* Each entry has a key of 40 bytes, "secret". A Session has 40, and holds an Item of 24. */
enum tt_test_entry {
    TT_TEST_SESSIONS,
    TT_TEST_LISTENERS,  /* a function that has a Session in a variable */
    TT_TEST_LIST,       /* a Session that the one before it holds, and not the Map */
    TT_TEST_KEYS,       /* nothing more */
    TT_TEST_PROPERTIES, /* a Session, as a property whose name is the key */
    TT_TEST_DIALOGS,    /* a detached <div> of 40 bytes, with a <p> of 24 */
};

struct tt_test_service {
    enum tt_test_entry entry;
    int batch;        /* entries that are added before each snapshot */
    int capacity;     /* the oldest entries beyond so many are dropped; or 0 */
    int table_growth; /* bytes that the Map's table gains each time */
};

/* Writes 1.heapsnapshot and so on in the test's directory. Compiled code grows in each. */
void tt_test_write_service_heaps(struct tt_test_service service, int count);

#endif
