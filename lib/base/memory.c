#define _DEFAULT_SOURCE /* NOLINT(*-reserved-identifier,cert-dcl*): for madvise() */

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Faulting memory in by small pages takes a quarter of the time that a large trace needs. Linux
 * gives huge pages to a mapping that asks for them, and aligns one whose size is a multiple. */
#ifdef MADV_HUGEPAGE
#include <malloc.h>

enum { HUGE_PAGE = 2 << 20, MAPPED_BLOCK = 1 << 20, MALLOC_OVERHEAD = 256 };

static size_t round_up(size_t bytes)
{
    return (bytes + MALLOC_OVERHEAD + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - MALLOC_OVERHEAD;
}

/* The advice covers all of a mapping that begins with the block: one that is split could not be
 * moved, and would have to be copied. */
static void *ask_for_huge_pages(char *block)
{
    size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (block)
        madvise(block - before, before + malloc_usable_size(block), MADV_HUGEPAGE);
    return block;
}

static void *allocate_large(size_t bytes)
{
    return ask_for_huge_pages(calloc(1, round_up(bytes)));
}

/* malloc() writes its header before we can ask, so the pages around that stay small. A block that
 * is new or was small therefore starts on the next huge page. That splits its mapping, so if it
 * grows again it is copied once more, to a plain one. */
static void *reallocate_large(void *items, size_t bytes)
{
    size_t had = malloc_usable_size(items), room = round_up(bytes);
    bool is_aligned = (uintptr_t)items % HUGE_PAGE == 0;
    if (had >= room || (had >= MAPPED_BLOCK && !is_aligned))
        return ask_for_huge_pages(realloc(items, room));
    void *block = ask_for_huge_pages(had < MAPPED_BLOCK ? memalign(HUGE_PAGE, room) : malloc(room));
    if (block && items) {
        memcpy(block, items, had);
        free(items);
    }
    return block;
}

/* By default, glibc comes to put large blocks in its heap, where growing one copies it. It also
 * reserves 64 MB for each thread, which counts against `ulimit -v`. The start of the heap is set
 * aside first, so that the smaller blocks can share huge pages. That saves 5% of the time of a
 * server's trace, and costs a tiny one 2 MB. */
void tt_tune_heap(void)
{
#ifdef __GLIBC__
    enum { HEAP_START = 4 * HUGE_PAGE };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_START);
    mallopt(M_MMAP_THRESHOLD, 2 * HEAP_START);
    free(ask_for_huge_pages(malloc(HEAP_START)));
    mallopt(M_MMAP_THRESHOLD, MAPPED_BLOCK);
#endif
}

#else

static void *allocate_large(size_t bytes)
{
    return calloc(1, bytes);
}

static void *reallocate_large(void *items, size_t bytes)
{
    return realloc(items, bytes);
}

void tt_tune_heap(void)
{
}

#endif

void *tt_allocate(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    return bytes < TT_LARGE_BLOCK ? calloc(1, TT_MAX(bytes, 1)) : allocate_large(bytes);
}

void *tt_reallocate(void *items, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    return bytes < TT_LARGE_BLOCK ? realloc(items, TT_MAX(bytes, 1))
                                  : reallocate_large(items, bytes);
}
