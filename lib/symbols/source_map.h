/* A source map of version 3 (ECMA-426), plain or an index of sections. */
#ifndef TT_SYMBOLS_SOURCE_MAP_H
#define TT_SYMBOLS_SOURCE_MAP_H

#include "base/string_pool.h"
#include "io/output.h"

/* A longer name or URL is cut, since each of many functions may repeat it. */
enum { TT_LONGEST_MAPPED_TEXT = 4096 };

/* Both count from 0, and a column is a UTF-16 unit. */
struct tt_position {
    uint32_t line, column;
};

struct tt_mapping {
    struct tt_position generated, original;
    uint32_t source; /* its index in `sources`, from 1; 0 for code that has none */
    uint32_t name;   /* in `strings` */
};

struct tt_map_source {
    uint32_t root, url; /* in `strings` */
    uint32_t text;      /* in `strings`; 0 if the map does not hold it */
    bool ignored;       /* on the ignore list, as code that is not the user's */
};

struct tt_source_map {
    TT_VECTOR(struct tt_mapping) mappings; /* by generated position */
    TT_VECTOR(struct tt_map_source) sources;
    struct tt_pool strings;
    uint32_t file, debug_id; /* in `strings` */
    char problem[200];       /* why it could not be read */
};

/* Fills a zeroed map; release it either way. If it fails with no `problem`, memory ran out. */
bool tt_source_map_parse(struct tt_str text, struct tt_source_map *map);
void tt_source_map_release(struct tt_source_map *map);

/* Writes a source's URL with its sourceRoot, which is relative to the map. */
void tt_write_source_url(struct tt_output *out, const struct tt_source_map *map,
                         const struct tt_map_source *source);

/* The last mapping on the line that starts at or before `position`, or NULL. */
const struct tt_mapping *tt_source_map_find(const struct tt_source_map *map,
                                            struct tt_position position);

/* The mappings of a generated line: gives the first, and how many there are. */
const struct tt_mapping *tt_source_map_line(const struct tt_source_map *map, uint32_t line,
                                            size_t *count);

#endif
