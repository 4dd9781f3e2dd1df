#include "base/map.h"

#include "testing/testing.h"

START_TEST(map_tells_keys_apart_by_every_word)
{
    struct tt_map map = {0};
    for (uint32_t i = 0; i < 1000; i++)
        ck_assert(tt_map_put(&map, (struct tt_key){i % 10, i / 10 % 10, i / 100}, i + 1));
    ck_assert(tt_map_put(&map, (struct tt_key){0, 0, 0}, 5000));
    ck_assert_uint_eq(tt_map_get(&map, (struct tt_key){3, 2, 1}), 124);
    ck_assert_uint_eq(tt_map_get(&map, (struct tt_key){0, 0, 0}), 5000);
    ck_assert_uint_eq(tt_map_get(&map, (struct tt_key){10, 0, 0}), 0);
    tt_map_release(&map);
}
END_TEST

START_TEST(huge_id_costs_no_more_than_a_small_one)
{
    struct tt_id_map map = {0};
    ck_assert(tt_id_map_put(&map, UINT64_MAX, 7) && tt_id_map_put(&map, 4000000000, 8) &&
              tt_id_map_put(&map, 1, 9));
    ck_assert_uint_eq(tt_id_map_get(&map, UINT64_MAX), 7);
    ck_assert_uint_eq(tt_id_map_get(&map, 4000000000), 8);
    ck_assert_uint_eq(tt_id_map_get(&map, 1), 9);
    ck_assert_uint_le(map.dense.capacity, 16);
    tt_id_map_release(&map);
}
END_TEST

START_TEST(id_that_came_early_is_found_once_the_array_passes_it)
{
    struct tt_id_map map = {0};
    ck_assert(tt_id_map_put(&map, 50, 1));
    for (uint32_t id = 0; id < 100; id += 3)
        ck_assert(tt_id_map_put(&map, id, 2));
    ck_assert_uint_eq(tt_id_map_get(&map, 50), 1);
    ck_assert(tt_id_map_put(&map, 50, 3));
    ck_assert_uint_eq(tt_id_map_get(&map, 50), 3);
    tt_id_map_release(&map);
}
END_TEST

START_TEST(ids_that_came_early_leave_the_hash_and_keep_their_last_value)
{
    struct tt_id_map map = {0};
    ck_assert(tt_id_map_put(&map, 900, 1));
    for (uint32_t key = 1000; key > 0; key--)
        ck_assert(tt_id_map_put(&map, key, key + 1));
    ck_assert_uint_eq(map.sparse.entries.count, 0);
    for (uint32_t key = 1; key <= 1000; key++)
        ck_assert_uint_eq(tt_id_map_get(&map, key), key + 1);
    tt_id_map_release(&map);
}
END_TEST

TT_RUN_TESTS(map_tells_keys_apart_by_every_word, huge_id_costs_no_more_than_a_small_one,
             id_that_came_early_is_found_once_the_array_passes_it,
             ids_that_came_early_leave_the_hash_and_keep_their_last_value)
