/* What a source map says of a sampled function, and whether it seems to be about that function. */
#ifndef TT_SYMBOLS_ORIGIN_H
#define TT_SYMBOLS_ORIGIN_H

#include "symbols/javascript.h"

enum { TT_LONGEST_MINIFIED_NAME = 3 };

enum tt_fit {
    TT_FIT_UNKNOWN,
    TT_FITS,
    TT_FIT_DOUBTFUL, /* the map has something at the function, but not its name */
    TT_FIT_UNLIKELY, /* without the script, where a name that V8 inferred can look like this */
    TT_DOES_NOT_FIT,
    TT_FIT_KINDS
};

struct tt_origin {
    const struct tt_mapping *mapping; /* NULL if the map gives the function no source */
    const struct tt_mapping *name;    /* the one that has its name; NULL if it keeps its own */
    enum tt_fit fit;
    struct tt_str plain_name; /* what one of the texts calls an anonymous function, or empty */
};

/* Either text is NULL if it is not available. */
struct tt_sampled_function {
    struct tt_position position;
    struct tt_str name;             /* as the profile has it */
    const struct tt_script *script; /* the generated one */
    const struct tt_script *source; /* the one that the map gives for `position` */
};

struct tt_origin tt_find_origin(const struct tt_source_map *map,
                                struct tt_sampled_function function);

/* For a sample that has a generated line but no column: a mapping on the line of the source that it
 * stands for, or NULL if it could be one of many. `function` is the sampled one's, or NULL. */
const struct tt_mapping *tt_origin_of_line(const struct tt_source_map *map, uint32_t line,
                                           const struct tt_mapping *function);

#endif
