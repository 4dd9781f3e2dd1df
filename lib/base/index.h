/* A hash index over records that the caller keeps: it maps a hash to the ids of the records that
 * may have it, and the caller compares them. Ids are never 0. A zeroed index is empty.
 *
 *     struct tt_probe probe = tt_index_probe(&index, hash);
 *     for (uint32_t id; (id = tt_probe_next(&probe));)
 *         if (equal(records[id], wanted))
 *             return id;
 */
#ifndef TT_BASE_INDEX_H
#define TT_BASE_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tt_index_slot {
    uint32_t hash, id;
};

struct tt_index {
    struct tt_index_slot *slots;
    size_t count, capacity; /* the capacity is 0 or a power of two */
};

struct tt_probe {
    const struct tt_index *index;
    uint32_t hash;
    size_t at;
};

static inline struct tt_probe tt_index_probe(const struct tt_index *index, uint64_t hash)
{
    return (struct tt_probe){index, (uint32_t)hash, (uint32_t)hash};
}

/* The next candidate, or 0. */
static inline uint32_t tt_probe_next(struct tt_probe *probe)
{
    const struct tt_index *index = probe->index;
    while (index->count) {
        struct tt_index_slot slot = index->slots[probe->at++ & (index->capacity - 1)];
        if (!slot.id || slot.hash == probe->hash)
            return slot.id;
    }
    return 0;
}

/* False when memory runs out, or `id` passes 32 bits. */
bool tt_index_add(struct tt_index *index, uint64_t hash, size_t id);

void tt_index_release(struct tt_index *index);

#endif
