#include "base/arena.h"

#include <stdint.h>

#include "base/memory.h"

enum { ALIGNMENT = 8, BLOCK_BYTES = 64 * 1024 };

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
        size_t room = TT_MAX(size, BLOCK_BYTES);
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
