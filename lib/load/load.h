/* From paths to a finished trace: input, reader, builder, and what lib/runtime adds. */
#ifndef TT_LOAD_LOAD_H
#define TT_LOAD_LOAD_H

#include "io/read_ahead.h"
#include "load/paths.h"
#include "model/builder.h"

struct tt_load_options {
    struct tt_needs needs;
    bool as_recorded; /* no repair, no salvage, and no symbols that were not asked for */
    struct tt_progress progress;
    const char *const *symbols; /* paths of source maps, Wasm modules and directories of them */
    size_t symbol_count;
    /* If set, is offered each file that was named itself, and returns whether it has read it. */
    bool (*claim)(void *context, struct tt_input *in);
    void *context;
    struct tt_ahead_options ahead;
    struct tt_limits limits;
};

/* Reads the files into one trace, which the caller frees. NULL after filling `err`. */
struct tt_trace *tt_load(const struct tt_paths *paths, const struct tt_load_options *options,
                         struct tt_error *err);

#endif
