#define _DEFAULT_SOURCE /* NOLINT(*-reserved-identifier,cert-dcl*): for madvise() */

#include "base/memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Faulting memory in by small pages takes a quarter of the time that a large trace needs. Linux
 * gives huge pages to a mapping that asks for them, and aligns one whose size is a multiple. */
enum { HUGE_PAGE = 2 << 20, LARGE_BLOCK = 2 * HUGE_PAGE, MALLOC_OVERHEAD = 32 };

static size_t round_up(size_t bytes)
{
    if (bytes < LARGE_BLOCK || bytes > SIZE_MAX / 2)
        return bytes ? bytes : 1;
    return (bytes + MALLOC_OVERHEAD + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - MALLOC_OVERHEAD;
}

/* The advice covers malloc()'s own header: a mapping that is split could not be moved. */
static void *ask_for_huge_pages(char *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    if (block && bytes >= LARGE_BLOCK) {
        size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise(block - before, before + bytes, MADV_HUGEPAGE);
    }
#endif
    (void)bytes;
    return block;
}

void *tt_allocate(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return ask_for_huge_pages(calloc(1, round_up(bytes)), round_up(bytes));
}

void *tt_reallocate(void *items, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return ask_for_huge_pages(realloc(items, round_up(bytes)), round_up(bytes));
}
