#include "base/string_pool.h"

#include "base/hash.h"
#include "base/utf8.h"

uint32_t tt_pool_find(const struct tt_pool *pool, struct tt_str text)
{
    struct tt_probe probe = tt_index_probe(&pool->index, tt_hash_str(text));
    for (uint32_t id; (id = tt_probe_next(&probe));)
        if (tt_str_equal(pool->strings.items[id - 1], text))
            return id;
    return 0;
}

static bool add(struct tt_pool *pool, struct tt_str text, uint32_t *id)
{
    char *copy = tt_arena_allocate(&pool->text, text.len + 1);
    if (!copy)
        return false;
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    if (!TT_PUSH(&pool->strings, (struct tt_str){copy, text.len}) ||
        !tt_index_add(&pool->index, tt_hash_str(text), pool->strings.count))
        return false;
    *id = (uint32_t)pool->strings.count;
    return true;
}

static bool add_repaired(struct tt_pool *pool, struct tt_str text, uint32_t *id)
{
    char *bytes = tt_allocate(text.len, TT_UTF8_MAX_BYTES);
    if (!bytes)
        return false;
    struct tt_str repaired = {bytes, 0};
    while (text.len)
        repaired.len += tt_utf8_encode(tt_utf8_next(&text), bytes + repaired.len);
    *id = tt_pool_find(pool, repaired);
    pool->repaired += !*id;
    bool ok = *id || add(pool, repaired, id);
    free(bytes);
    return ok;
}

bool tt_pool_intern(struct tt_pool *pool, struct tt_str text, uint32_t *id)
{
    *id = text.len ? tt_pool_find(pool, text) : 0;
    if (*id || !text.len)
        return true;
    return tt_utf8_is_valid(text) ? add(pool, text, id) : add_repaired(pool, text, id);
}

void tt_pool_release(struct tt_pool *pool)
{
    free(pool->strings.items);
    tt_index_release(&pool->index);
    tt_arena_release(&pool->text);
    *pool = (struct tt_pool){0};
}
