/* Which code stands at an address, as a JIT creates, moves and overwrites it. A zeroed map is
 * empty. The functions that change it return false when memory runs out. */
#ifndef TT_READ_TEXT_CODE_MAP_H
#define TT_READ_TEXT_CODE_MAP_H

#include <stdint.h>

#include "base/vector.h"

struct tt_code {
    uint64_t start;
    uint64_t size; /* 0 once it is gone */
    uint32_t frame;
    uint32_t children[2]; /* in the tree: the code below it, and above */
};

struct tt_code_map {
    TT_VECTOR(struct tt_code) codes; /* from 1 */
    uint32_t root;
    uint32_t recent[4096]; /* indexes into `codes`, by a hash of an address that was found there */
};

/* Removes any code that the new one overlaps. */
bool tt_code_map_add(struct tt_code_map *map, uint64_t start, uint64_t size, uint32_t frame);
bool tt_code_map_move(struct tt_code_map *map, uint64_t from, uint64_t to);
void tt_code_map_remove(struct tt_code_map *map, uint64_t start);

/* The frame of the code at `address`, or 0. */
uint32_t tt_code_map_frame(struct tt_code_map *map, uint64_t address);

void tt_code_map_release(struct tt_code_map *map);

#endif
