/* Which code stands at an address, as a JIT creates, moves and overwrites it. A zeroed map is
 * empty. The functions that change it return false when memory runs out. */
#ifndef TT_READ_TEXT_CODE_MAP_H
#define TT_READ_TEXT_CODE_MAP_H

#include "base/map.h"

enum { TT_LARGEST_CODE = 1 << 26 };

struct tt_code {
    uint64_t start;
    uint32_t size; /* at most TT_LARGEST_CODE; 0 once it is gone */
    uint32_t frame;
};

struct tt_code_link {
    uint32_t code, next;
};

struct tt_code_map {
    TT_VECTOR(struct tt_code) codes;
    TT_VECTOR(struct tt_code_link) links; /* counted from 1 */
    struct tt_map pages;                  /* the first link to the code that touches each */
    uint32_t recent[4096]; /* places in `codes`, by a hash of an address that was found there */
};

/* Removes any code that the new one overlaps. */
bool tt_code_map_add(struct tt_code_map *map, struct tt_code code);
bool tt_code_map_move(struct tt_code_map *map, uint64_t from, uint64_t to);
void tt_code_map_remove(struct tt_code_map *map, uint64_t start);

/* The frame of the code at `address`, or 0. */
uint32_t tt_code_map_frame(struct tt_code_map *map, uint64_t address);

void tt_code_map_release(struct tt_code_map *map);

#endif
