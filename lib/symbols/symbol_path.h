/* The files that --symbols offers. */
#ifndef TT_SYMBOLS_SYMBOL_PATH_H
#define TT_SYMBOLS_SYMBOL_PATH_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

enum tt_symbol_type { TT_SYMBOLS_MAP, TT_SYMBOLS_SCRIPT, TT_SYMBOLS_WASM };

struct tt_symbol_file {
    const char *path;
    enum tt_symbol_type type;
    bool named; /* by the user, and not just found in a directory */
};

/* A zeroed symbol path is empty. */
struct tt_symbol_path {
    TT_VECTOR(struct tt_symbol_file) files; /* as given, and by path within a directory */
    const char *first_path;
    struct tt_arena text;
};

/* Adds a file, or the maps, scripts and modules under a directory. Borrows `path`, which must exist
 * and be readable. */
bool tt_symbol_path_add(struct tt_symbol_path *symbol_path, const char *path, struct tt_error *err);
void tt_symbol_path_release(struct tt_symbol_path *symbol_path);

#endif
