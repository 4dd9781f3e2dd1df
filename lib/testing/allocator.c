/* Takes the place of base/memory.c in test programs. */
#include <stdatomic.h>

#include "testing/testing.h"

/* tt_allocate() has no argument to carry this. Allocations count from 1, on any thread. */
static struct {
    atomic_size_t count;
    size_t first_to_fail, last_to_fail;
} plan;

static bool fails_now(void)
{
    size_t number = ++plan.count;
    return number >= plan.first_to_fail && number <= plan.last_to_fail;
}

void *tt_allocate(size_t count, size_t size)
{
    return fails_now() ? NULL : calloc(count ? count : 1, size);
}

void *tt_reallocate(void *items, size_t count, size_t size)
{
    size_t bytes;
    if (fails_now() || __builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return realloc(items, bytes ? bytes : 1);
}

void tt_tune_heap(void)
{
}

static void fail_in_turn(bool (*attempt)(const void *context), const void *context, bool for_good)
{
    size_t failures = 0;
    for (size_t failing = 1;; failing++) {
        plan.count = 0;
        plan.first_to_fail = failing;
        plan.last_to_fail = for_good ? SIZE_MAX : failing;
        bool succeeded = attempt(context);
        plan.last_to_fail = 0;
        failures += !succeeded;
        if (plan.count < failing) {
            ck_assert_msg(succeeded, "it fails even when no allocation does");
            ck_assert_msg(failures > 0, "no failed allocation made it fail");
            return;
        }
    }
}

void tt_test_each_allocation(bool (*attempt)(const void *context), const void *context)
{
    fail_in_turn(attempt, context, false);
    fail_in_turn(attempt, context, true);
}
