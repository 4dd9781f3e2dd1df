/* A splay tree, so that the work depends on neither the sizes of the code nor its order. */
#include "read/text/code_map.h"

enum { BELOW, ABOVE };

static bool holds(const struct tt_code *code, uint64_t address)
{
    return address - code->start < code->size;
}

/* Gives the tree a new root: the code that starts at `address`, or else one next to that address.
 */
static uint32_t splay(struct tt_code *codes, uint32_t root, uint64_t address)
{
    if (!root)
        return 0;
    uint32_t passed[2] = {0}, *ends[2] = {&passed[BELOW], &passed[ABOVE]};
    while (address != codes[root].start) {
        int way = address > codes[root].start;
        uint32_t next = codes[root].children[way];
        if (next && address != codes[next].start && (address > codes[next].start) == way) {
            codes[root].children[way] = codes[next].children[!way];
            codes[next].children[!way] = root;
            root = next;
            next = codes[root].children[way];
        }
        if (!next)
            break;
        *ends[!way] = root;
        ends[!way] = &codes[root].children[way];
        root = next;
    }
    for (int way = BELOW; way <= ABOVE; way++) {
        *ends[way] = codes[root].children[way];
        codes[root].children[way] = passed[way];
    }
    return root;
}

/* The last code that starts at or before `address`, or NULL. */
static struct tt_code *find_through(struct tt_code_map *map, uint64_t address)
{
    struct tt_code *codes = map->codes.items;
    uint32_t found = map->root = splay(codes, map->root, address);
    if (found && codes[found].start > address) {
        uint32_t *below = &codes[found].children[BELOW];
        found = *below = splay(codes, *below, address);
    }
    return found ? &codes[found] : NULL;
}

/* Gives the code that was there, whose size is 0 if there was none. */
static struct tt_code remove_code(struct tt_code_map *map, uint64_t start)
{
    struct tt_code *codes = map->codes.items;
    map->root = splay(codes, map->root, start);
    if (!map->root || codes[map->root].start != start)
        return (struct tt_code){0};
    struct tt_code taken = codes[map->root];
    codes[map->root].size = 0;
    uint32_t below = splay(codes, taken.children[BELOW], start);
    if (below)
        codes[below].children[ABOVE] = taken.children[ABOVE];
    map->root = below ? below : taken.children[ABOVE];
    return taken;
}

bool tt_code_map_add(struct tt_code_map *map, uint64_t start, uint64_t size, uint32_t frame)
{
    struct tt_code added = {start, TT_MIN(size, UINT64_MAX - start), frame};
    if (!added.size)
        return true;
    size_t index = TT_MAX(map->codes.count, 1);
    if (index == UINT32_MAX || !TT_EXTEND(&map->codes, index + 1))
        return false;
    for (const struct tt_code *old;
         (old = find_through(map, start + added.size - 1)) && old->start + old->size > start;)
        remove_code(map, old->start);

    struct tt_code *codes = map->codes.items;
    uint32_t neighbour = splay(codes, map->root, start);
    int way = start > codes[neighbour].start;
    added.children[!way] = neighbour;
    added.children[way] = codes[neighbour].children[way];
    codes[neighbour].children[way] = 0;
    codes[index] = added;
    map->root = (uint32_t)index;
    return true;
}

bool tt_code_map_move(struct tt_code_map *map, uint64_t from, uint64_t to)
{
    struct tt_code code = remove_code(map, from);
    return tt_code_map_add(map, to, code.size, code.frame);
}

void tt_code_map_remove(struct tt_code_map *map, uint64_t start)
{
    remove_code(map, start);
}

/* Stacks hold the same few return addresses again and again. */
uint32_t tt_code_map_frame(struct tt_code_map *map, uint64_t address)
{
    uint32_t *recent = &map->recent[(address ^ address >> 12) % TT_COUNT(map->recent)];
    if (*recent && holds(&map->codes.items[*recent], address))
        return map->codes.items[*recent].frame;
    const struct tt_code *code = find_through(map, address);
    if (!code || !holds(code, address))
        return 0;
    *recent = (uint32_t)(code - map->codes.items);
    return code->frame;
}

void tt_code_map_release(struct tt_code_map *map)
{
    free(map->codes.items);
}
