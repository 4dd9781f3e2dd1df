/* The source map of a Wasm module. It has one line, whose columns are offsets in the module. */
#ifndef TT_SYMBOLS_WASM_MAP_H
#define TT_SYMBOLS_WASM_MAP_H

#include "symbols/source_map.h"
#include "symbols/wasm.h"

/* Whether the map seems to be from the module's build. */
bool tt_wasm_map_fits(const struct tt_source_map *map, const struct tt_wasm_module *module);

/* Where the function starts in its source. NULL if the map does not say, as for a library that was
 * built without debug information. */
const struct tt_mapping *tt_wasm_origin(const struct tt_source_map *map,
                                        const struct tt_wasm_function *function);

#endif
