/* Readable names for the symbols of C++ and Rust, without the hashes that change between builds. */
#ifndef TT_SYMBOLS_DEMANGLE_H
#define TT_SYMBOLS_DEMANGLE_H

#include "base/map.h"
#include "model/trace.h"

/* A quick test of a string from a pool. tt_demangle() may still leave one that passes as it is. */
bool tt_looks_mangled(struct tt_str name);

/* Puts into `names` the readable name of each of `symbols` that has one. Both are ids in `strings`.
 * Warns if the demangler gave up. False when memory runs out. */
bool tt_demangle(struct tt_pool *strings, const tt_ids *symbols, struct tt_id_map *names,
                 struct tt_warnings *warnings);

/* Renames the frames, and keeps what each was called as its `symbol`. */
void tt_demangle_frames(struct tt_trace *trace);

#endif
