#include "base/map.h"

#include "base/hash.h"

TT_INLINE uint64_t hash_key(struct tt_key key)
{
    return tt_hash_word(tt_hash_word(tt_hash_word(0, key.a), key.b), key.c);
}

TT_INLINE struct tt_map_entry *find(const struct tt_map *map, struct tt_key key, uint64_t hash)
{
    struct tt_probe probe = tt_index_probe(&map->index, hash);
    for (uint32_t id; (id = tt_probe_next(&probe));) {
        struct tt_map_entry *entry = &map->entries.items[id - 1];
        if (entry->key.a == key.a && entry->key.b == key.b && entry->key.c == key.c)
            return entry;
    }
    return NULL;
}

uint32_t tt_map_get(const struct tt_map *map, struct tt_key key)
{
    const struct tt_map_entry *entry = find(map, key, hash_key(key));
    return entry ? entry->value : 0;
}

void tt_map_expect(const struct tt_map *map, struct tt_key key)
{
    if (map->index.count)
        __builtin_prefetch(&map->index.slots[(uint32_t)hash_key(key) & (map->index.capacity - 1)]);
}

uint32_t *tt_map_value(struct tt_map *map, struct tt_key key)
{
    uint64_t hash = hash_key(key);
    struct tt_map_entry *entry = find(map, key, hash);
    if (entry)
        return &entry->value;
    bool ok = TT_PUSH(&map->entries, (struct tt_map_entry){key}) &&
              tt_index_add(&map->index, hash, map->entries.count);
    return ok ? &TT_LAST(&map->entries).value : NULL;
}

bool tt_map_put(struct tt_map *map, struct tt_key key, uint32_t value)
{
    uint32_t *stored = tt_map_value(map, key);
    if (stored)
        *stored = value;
    return stored != NULL;
}

void tt_map_release(struct tt_map *map)
{
    free(map->entries.items);
    tt_index_release(&map->index);
    *map = (struct tt_map){0};
}

static bool put_id(struct tt_id_map *map, uint64_t key, uint32_t value)
{
    enum { SLOTS_A_KEY = 8 };
    if (key >= map->puts * SLOTS_A_KEY)
        return tt_map_put(&map->sparse, (struct tt_key){.a = key}, value);
    if (!TT_EXTEND(&map->dense, key + 1))
        return false;
    map->dense.items[key] = value;
    return true;
}

/* Keys that came early move to the array once it may reach them, so that the hash empties. */
static bool move_to_array(struct tt_id_map *map)
{
    struct tt_map early = map->sparse;
    map->sparse = (struct tt_map){0};
    bool ok = true;
    for (size_t i = 0; ok && i < early.entries.count; i++) {
        struct tt_map_entry entry = early.entries.items[i];
        ok = tt_id_map_get(map, entry.key.a) || put_id(map, entry.key.a, entry.value);
    }
    tt_map_release(&early);
    return ok;
}

bool tt_id_map_put(struct tt_id_map *map, uint64_t key, uint32_t value)
{
    bool has_doubled = (map->puts & (map->puts + 1)) == 0;
    map->puts++;
    return put_id(map, key, value) && (!has_doubled || move_to_array(map));
}

void tt_id_map_release(struct tt_id_map *map)
{
    free(map->dense.items);
    tt_map_release(&map->sparse);
    *map = (struct tt_id_map){0};
}
