/* The functions of a WebAssembly module: where each one's body starts, and what it is called. */
#ifndef TT_SYMBOLS_WASM_H
#define TT_SYMBOLS_WASM_H

#include "base/str.h"
#include "base/vector.h"

struct tt_wasm_function {
    size_t offset, end; /* of its body in the module; 0 for an import */
    size_t code;        /* where its first instruction is, after the locals */
    struct tt_str name; /* in the module's bytes; empty if it has none */
};

struct tt_wasm_module {
    TT_VECTOR(struct tt_wasm_function) functions; /* by index, which counts imports */
    bool has_names;
    struct tt_str map_url; /* in the module's bytes; empty if it names no source map */
    const char *problem;   /* why it could not be read */
};

bool tt_is_wasm(struct tt_str bytes);

/* Fills a zeroed module, which free(functions.items) releases. If it fails with no `problem`,
 * memory ran out. */
bool tt_wasm_parse(struct tt_str bytes, struct tt_wasm_module *module);

/* The function whose body has the byte at `offset`, or NULL. */
const struct tt_wasm_function *tt_wasm_function_at(const struct tt_wasm_module *module,
                                                   size_t offset);

#endif
