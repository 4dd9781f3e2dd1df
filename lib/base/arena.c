#include "base/arena.h"

#include <stdio.h>

#include <stdint.h>

#include "base/memory.h"

/* Blocks grow fast, since a large one gets huge pages. */
enum { ALIGNMENT = 8, FIRST_BLOCK = 64 << 10, LARGEST_BLOCK = 16 << 20 };

struct tt_arena_block {
    struct tt_arena_block *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

void *tt_arena_allocate(struct tt_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->block || size > arena->block->size - arena->used) {
        size_t usual = arena->block ? TT_MIN(4 * arena->block->size, LARGEST_BLOCK) : FIRST_BLOCK;
        size_t room = TT_MAX(size, usual);
        struct tt_arena_block *block = tt_reallocate(NULL, 1, sizeof *block + room);
        if (!block)
            return NULL;
        block->older = arena->block;
        block->size = room;
        *arena = (struct tt_arena){.block = block};
    }
    void *room = arena->block->bytes + arena->used;
    arena->used += size;
    return room;
}

static void free_blocks(struct tt_arena_block *block)
{
    while (block) {
        struct tt_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

struct tt_str tt_arena_format(struct tt_arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, args);
    char *text = length >= 0 ? tt_arena_allocate(arena, (size_t)length + 1) : NULL;
    if (text)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return (struct tt_str){text, text ? (size_t)length : 0};
}

void tt_arena_reset(struct tt_arena *arena)
{
    if (arena->block) {
        free_blocks(arena->block->older);
        arena->block->older = NULL;
    }
    arena->used = 0;
}

void tt_arena_release(struct tt_arena *arena)
{
    free_blocks(arena->block);
    *arena = (struct tt_arena){0};
}
