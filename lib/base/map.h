/* Maps from integers to 32-bit ids, in which 0 means absent. A zeroed map is empty. The `put`
 * functions replace an earlier value, and return false when memory runs out. */
#ifndef TT_BASE_MAP_H
#define TT_BASE_MAP_H

#include "base/index.h"
#include "base/vector.h"

struct tt_key {
    uint64_t a, b, c;
};

struct tt_map_entry {
    struct tt_key key;
    uint32_t value;
};

struct tt_map {
    TT_VECTOR(struct tt_map_entry) entries; /* in the order of their first put */
    struct tt_index index;
};

uint32_t tt_map_get(const struct tt_map *map, struct tt_key key);
bool tt_map_put(struct tt_map *map, struct tt_key key, uint32_t value);
void tt_map_release(struct tt_map *map);

/* Where the value of `key` is kept until the next key is added. A key that is new gets the value 0.
 * NULL when memory runs out. */
uint32_t *tt_map_value(struct tt_map *map, struct tt_key key);

/* Says that `key` will be looked for soon, so that memory has time to answer. */
void tt_map_expect(const struct tt_map *map, struct tt_key key);

/* For keys that a producer counts up from 1, such as interning ids: an array while they stay
 * small, and a hash for the rest, so a huge key costs no more than a small one. */
struct tt_id_map {
    tt_ids dense;
    struct tt_map sparse;
    size_t puts;
};

static inline uint32_t tt_id_map_get(const struct tt_id_map *map, uint64_t key)
{
    uint32_t value = key < map->dense.count ? map->dense.items[key] : 0;
    if (value || !map->sparse.entries.count)
        return value;
    return tt_map_get(&map->sparse, (struct tt_key){.a = key});
}

/* `value` must not be 0. */
bool tt_id_map_put(struct tt_id_map *map, uint64_t key, uint32_t value);
void tt_id_map_release(struct tt_id_map *map);

#endif
