/* Takes the place of base/memory.c in test programs. */
#include "testing/testing.h"

/* Allocations until one fails; 0 if none will. tt_allocate() has no argument to carry it. */
static size_t countdown;

static bool fails_now(void)
{
    return countdown && --countdown == 0;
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

void tt_test_each_allocation(bool (*attempt)(const void *context), const void *context)
{
    size_t failures = 0;
    for (size_t failing = 1;; failing++) {
        countdown = failing;
        bool succeeded = attempt(context);
        bool met_failure = countdown == 0;
        countdown = 0;
        failures += !succeeded;
        if (!met_failure) {
            ck_assert_msg(succeeded, "it fails even when no allocation does");
            ck_assert_msg(failures > 0, "no failed allocation made it fail");
            return;
        }
    }
}
