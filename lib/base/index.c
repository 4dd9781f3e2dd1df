#include "base/index.h"

#include "base/hash.h"
#include "base/memory.h"

/* Compiled in, since a static libfyaml has its own copy of xxHash under the same names. */
#define XXH_INLINE_ALL
#include <xxhash.h>

const char tt_hash_anchor;

uint64_t tt_hash_str(struct tt_str text)
{
    return XXH3_64bits_withSeed(text.ptr, text.len, tt_hash_secret());
}

static void slot_index(struct tt_index *index, struct tt_index_slot slot)
{
    size_t mask = index->capacity - 1;
    size_t at = slot.hash & mask;
    while (index->slots[at].id)
        at = (at + 1) & mask;
    index->slots[at] = slot;
    index->count++;
}

static bool grow(struct tt_index *index)
{
    struct tt_index grown = {.capacity = index->capacity ? index->capacity * 2 : 16};
    grown.slots = tt_allocate(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].id)
            slot_index(&grown, index->slots[i]);
    free(index->slots);
    *index = grown;
    return true;
}

bool tt_index_add(struct tt_index *index, uint64_t hash, size_t id)
{
    bool crowded = index->count >= index->capacity / 4 * 3;
    if (id > UINT32_MAX || (crowded && !grow(index)))
        return false;
    slot_index(index, (struct tt_index_slot){(uint32_t)hash, (uint32_t)id});
    return true;
}

void tt_index_release(struct tt_index *index)
{
    free(index->slots);
    *index = (struct tt_index){0};
}
