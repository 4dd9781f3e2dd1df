#include "read/text/code_map.h"

#include "testing/testing.h"

enum { ADDRESSES = 300 };

/* The plain way: what stands at each address. */
typedef struct tt_code memory[2 * ADDRESSES];

static struct tt_code erase(memory bytes, uint64_t start)
{
    struct tt_code code = bytes[start].start == start ? bytes[start] : (struct tt_code){0};
    memset(&bytes[start], 0, code.size * sizeof *bytes);
    return code;
}

static void put(memory bytes, uint64_t start, struct tt_code code)
{
    for (uint64_t at = start; at < start + code.size; at++) {
        if (bytes[at].size)
            erase(bytes, bytes[at].start);
        bytes[at] = (struct tt_code){start, code.size, code.frame};
    }
}

START_TEST(agrees_with_an_array_through_random_changes)
{
    struct tt_code_map map = {0};
    memory bytes = {0};
    uint64_t seed = 1;
    for (uint32_t frame = 1; frame < 5000; frame++) {
        uint64_t bits = tt_test_random(&seed), start = (bits >> 8) % ADDRESSES;
        uint64_t other = (bits >> 24) % ADDRESSES, size = other % (bits >> 60 ? 6 : 90);
        bool ok = true;
        if (bits % 4 == 0) {
            tt_code_map_remove(&map, start);
            erase(bytes, start);
        } else if (bits % 4 == 1) {
            ok = tt_code_map_move(&map, start, other);
            put(bytes, other, erase(bytes, start));
        } else {
            ok = tt_code_map_add(&map, start, size, frame);
            put(bytes, start, (struct tt_code){start, size, frame});
        }
        for (int i = 0; ok && i < 20; i++) {
            uint64_t address = tt_test_random(&seed) % TT_COUNT(bytes);
            ok = tt_code_map_frame(&map, address) == bytes[address].frame;
        }
        if (!ok)
            ck_abort_msg("they differ after change %u", (unsigned)frame);
    }
    tt_code_map_release(&map);
}
END_TEST

START_TEST(code_of_any_size_takes_one_record)
{
    struct tt_code_map map = {0};
    ck_assert(tt_code_map_add(&map, 16, UINT64_MAX, 1) && tt_code_map_add(&map, 0, 16, 2));
    ck_assert_uint_eq(tt_code_map_frame(&map, UINT64_MAX - 1), 1);
    ck_assert_uint_eq(tt_code_map_frame(&map, 15), 2);
    ck_assert_uint_eq(map.codes.count, 3);
    tt_code_map_release(&map);
}
END_TEST

TT_RUN_TESTS(agrees_with_an_array_through_random_changes, code_of_any_size_takes_one_record)
