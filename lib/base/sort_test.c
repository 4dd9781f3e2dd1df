#include "base/sort.h"

#include "testing/testing.h"

struct item {
    int64_t key;
    size_t position;
};

START_TEST(sorts_stably_at_every_length)
{
    enum { LONGEST = 300 };
    uint64_t seed = 1;
    for (size_t count = 0; count <= LONGEST; count++) {
        struct item items[LONGEST];
        size_t sum = 0;
        for (size_t i = 0; i < count; i++)
            items[i] = (struct item){(int64_t)(tt_test_random(&seed) % 20) - 10, i};
        ck_assert(tt_sort_by_key(items, count, sizeof *items));
        for (size_t i = 0; i < count; i++) {
            sum += items[i].position + 1;
            if (i &&
                (items[i - 1].key > items[i].key ||
                 (items[i - 1].key == items[i].key && items[i - 1].position >= items[i].position)))
                ck_abort_msg("item %zu of %zu is out of order", i, count);
        }
        ck_assert_uint_eq(sum, count * (count + 1) / 2);
    }
}
END_TEST

static int in_direction(const void *a, const void *b, const void *direction)
{
    return TT_COMPARE(*(const char *)a, *(const char *)b) * *(const int *)direction;
}

START_TEST(passes_the_context_to_the_comparison)
{
    char letters[] = "trace";
    ck_assert(tt_sort(letters, strlen(letters), 1, in_direction, &(int){-1}));
    ck_assert_str_eq(letters, "treca");
}
END_TEST

START_TEST(integers_of_any_size_and_sign_sort_as_keys_do)
{
    enum { COUNT = 1000 };
    uint64_t seed = 1;
    for (int shift = 0; shift < 64; shift += 7) {
        int64_t values[COUNT], expected[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            uint64_t bits = tt_test_random(&seed) * 0x9E3779B97F4A7C15U;
            values[i] = expected[i] = (int64_t)(bits >> shift) - (shift % 2 ? 100 : 0);
        }
        ck_assert(tt_sort_integers(values, COUNT));
        ck_assert(tt_sort_by_key(expected, COUNT, sizeof *expected));
        ck_assert_mem_eq(values, expected, sizeof values);
        ck_assert_uint_eq(tt_count_up_to(values, COUNT, sizeof *values, values[COUNT - 1]), COUNT);
    }
}
END_TEST

static int by_key(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(((const struct item *)a)->key, ((const struct item *)b)->key);
}

START_TEST(the_first_few_are_those_of_a_whole_sort_and_none_is_lost)
{
    enum { COUNT = 100 };
    uint64_t seed = 1;
    for (size_t limit = 0; limit <= COUNT; limit++) {
        struct item some[COUNT], all[COUNT];
        size_t sum = 0;
        for (size_t i = 0; i < COUNT; i++)
            some[i] = all[i] = (struct item){(int64_t)(tt_test_random(&seed) % 20), i};
        ck_assert(tt_sort_by_key(all, COUNT, sizeof *all) &&
                  tt_sort_first(some, COUNT, limit, sizeof *some, by_key, NULL));
        ck_assert_mem_eq(some, all, (limit ? limit : COUNT) * sizeof *all);
        for (size_t i = 0; i < COUNT; i++)
            sum += some[i].position;
        ck_assert_uint_eq(sum, COUNT * (COUNT - 1) / 2);
    }
}
END_TEST

TT_RUN_TESTS(the_first_few_are_those_of_a_whole_sort_and_none_is_lost, sorts_stably_at_every_length,
             passes_the_context_to_the_comparison, integers_of_any_size_and_sign_sort_as_keys_do)
