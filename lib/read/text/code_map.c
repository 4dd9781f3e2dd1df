#include "read/text/code_map.h"

enum { PAGE_BITS = 12 };

static bool holds(const struct tt_code *code, uint64_t address)
{
    return address - code->start < code->size;
}

static struct tt_code *find(const struct tt_code_map *map, uint64_t address)
{
    uint32_t link = tt_map_get(&map->pages, (struct tt_key){.a = address >> PAGE_BITS});
    for (; link; link = map->links.items[link - 1].next) {
        struct tt_code *code = &map->codes.items[map->links.items[link - 1].code];
        if (holds(code, address))
            return code;
    }
    return NULL;
}

/* Drops the links to code that is gone, so that a page's list stays as short as the page. */
static bool enter_in_page(struct tt_code_map *map, uint64_t page, const struct tt_code *added)
{
    struct tt_key key = {.a = page};
    uint32_t first = tt_map_get(&map->pages, key);
    for (uint32_t *link = &first; *link;) {
        struct tt_code_link *at = &map->links.items[*link - 1];
        struct tt_code *old = &map->codes.items[at->code];
        if (holds(old, added->start) || holds(added, old->start))
            old->size = 0;
        if (old->size)
            link = &at->next;
        else
            *link = at->next;
    }
    struct tt_code_link link = {(uint32_t)(added - map->codes.items), first};
    return TT_PUSH(&map->links, link) && tt_map_put(&map->pages, key, (uint32_t)map->links.count);
}

bool tt_code_map_add(struct tt_code_map *map, struct tt_code code)
{
    if (!code.size)
        return true;
    bool ok = TT_PUSH(&map->codes, code);
    uint64_t last = (code.start + code.size - 1) >> PAGE_BITS;
    for (uint64_t page = code.start >> PAGE_BITS; ok && page <= last; page++)
        ok = enter_in_page(map, page, &TT_LAST(&map->codes));
    return ok;
}

bool tt_code_map_move(struct tt_code_map *map, uint64_t from, uint64_t to)
{
    struct tt_code *code = find(map, from);
    if (!code || code->start != from)
        return true;
    struct tt_code moved = {to, code->size, code->frame};
    code->size = 0;
    return tt_code_map_add(map, moved);
}

void tt_code_map_remove(struct tt_code_map *map, uint64_t start)
{
    struct tt_code *code = find(map, start);
    if (code && code->start == start)
        code->size = 0;
}

/* Stacks hold the same few return addresses again and again. */
uint32_t tt_code_map_frame(struct tt_code_map *map, uint64_t address)
{
    uint32_t *recent = &map->recent[(address ^ address >> PAGE_BITS) % TT_COUNT(map->recent)];
    if (*recent < map->codes.count && holds(&map->codes.items[*recent], address))
        return map->codes.items[*recent].frame;
    const struct tt_code *code = find(map, address);
    if (code)
        *recent = (uint32_t)(code - map->codes.items);
    return code ? code->frame : 0;
}

void tt_code_map_release(struct tt_code_map *map)
{
    free(map->codes.items);
    free(map->links.items);
    tt_map_release(&map->pages);
}
