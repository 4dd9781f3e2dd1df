/* What a source map says of a sampled function, and whether it seems to be about that function. */
#ifndef TT_SYMBOLS_ORIGIN_H
#define TT_SYMBOLS_ORIGIN_H

#include "symbols/javascript.h"

enum tt_fit { TT_FIT_UNKNOWN, TT_FITS, TT_DOES_NOT_FIT };

struct tt_origin {
    const struct tt_mapping *mapping; /* NULL if the map gives the function no source */
    const struct tt_mapping *name;    /* the one that has its name; NULL if it keeps its own */
    enum tt_fit fit;
};

/* `name` is as the profile has it. `script` is NULL if its text is not at hand. */
struct tt_origin tt_origin_of(const struct tt_source_map *map, const struct tt_script *script,
                              struct tt_position function, struct tt_str name);

#endif
