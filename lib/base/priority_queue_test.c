#include "base/priority_queue.h"

#include "testing/testing.h"

START_TEST(items_come_out_by_key_and_then_by_value)
{
    enum { COUNT = 1000, KEYS = 10 };
    tt_priority_queue heap = {0};
    for (size_t i = 0; i < COUNT; i++) {
        size_t value = i * 377 % COUNT;
        ck_assert(tt_priority_queue_push(&heap, (int64_t)(value % KEYS), value));
    }
    for (size_t i = 0; i < COUNT; i++)
        ck_assert_uint_eq(tt_priority_queue_pop(&heap),
                          i % (COUNT / KEYS) * KEYS + i / (COUNT / KEYS));
    ck_assert_uint_eq(heap.count, 0);
    free(heap.items);
}
END_TEST

TT_RUN_TESTS(items_come_out_by_key_and_then_by_value)
