/* What the files of this folder share. A unit is a script or a module, with its sampled functions.
 */
#ifndef TT_SYMBOLS_CODE_UNITS_H
#define TT_SYMBOLS_CODE_UNITS_H

#include "io/whole_file.h"
#include "model/trace.h"
#include "symbols/source_map.h"
#include "symbols/symbol_path.h"

struct tt_unit {
    uint32_t url;
    tt_ids frames;
    tt_ids line_hits; /* indexes into the trace's list, from 0 */
    bool is_wasm;
    bool renamed;
    uint32_t mismatch; /* a string that says which symbols were the first not to fit, and why */

    /* Strings that the trace holds for a script. */
    uint32_t text, map_url, saved_map;
    tt_ids stored; /* indexes into the trace's list of stored sources, from 0 */
};

typedef TT_VECTOR(struct tt_unit) tt_units;

/* symbols.c: as tt_read_whole_file(), with a warning for one that is too large. */
bool tt_symbols_read(struct tt_trace *trace, const char *path, tt_chars *bytes);

/* symbols.c: for a parser that failed, with no `problem` if it ran out of memory. */
void tt_symbols_warn_broken(struct tt_trace *trace, const char *source, const char *problem);

/* symbols.c: as tt_source_map_parse(), with a warning that names `source` if it fails. */
bool tt_symbols_parse_map(struct tt_trace *trace, struct tt_str text, const char *source,
                          struct tt_source_map *map);

/* symbols.c: the URL of a mapping's source, for a map that is at `map_url`. */
uint32_t tt_intern_source_url(struct tt_trace *trace, struct tt_str map_url,
                              const struct tt_source_map *map, uint32_t source);

/* rename_wasm.c and find_maps.c: each returns whether anything on the symbol path was of use. */
bool tt_rename_wasm(struct tt_trace *trace, const struct tt_symbol_path *symbol_path,
                    const tt_units *units);
bool tt_find_maps(struct tt_trace *trace, const struct tt_symbol_path *symbol_path, bool search,
                  const tt_units *units);

/* A candidate map for a script. */
struct tt_map_candidate {
    const struct tt_source_map *map;
    const char *source; /* where it came from, for warnings */
    struct tt_str url;  /* its own, relative to the script's; may be empty */
    struct tt_str text; /* of the script; may be empty */
};

/* rename_script.c: sets `renamed` if the map fits, and `mismatch` if not. */
void tt_rename_script(struct tt_trace *trace, struct tt_unit *unit,
                      struct tt_map_candidate candidate);

/* unmapped_script.c: names what it can of the user's own functions, or warns. Does nothing for a
 * unit that is renamed. */
void tt_check_unmapped_script(struct tt_trace *trace, const struct tt_unit *unit);

#endif
