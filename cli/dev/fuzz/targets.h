/* What is fuzzed. A new target is a row in targets.c, and its seeds in rules.mk. */
#ifndef CLI_DEV_FUZZ_TARGETS_H
#define CLI_DEV_FUZZ_TARGETS_H

#include "read/reader.h"
#include "testing/syntax.h"

struct fuzz_command {
    const char *line; /* FILE is the input, COPY is a copy of it, and FOLDER holds them */
    enum tt_syntax syntax;
};

struct fuzz_target {
    const char *name;
    const struct fuzz_command *commands; /* ending with a blank one */

    /* If set, an input in another format goes no further than the sniffers. */
    const char *(*read)(struct tt_builder *builder, struct tt_input *in);

    /* What the input is called, if that matters. What follows its first NUL goes to `companion`. */
    const char *file, *companion;

    /* In place of commands. Aborts on a fault. */
    void (*check)(struct tt_str bytes, size_t chunk);
};

/* NULL if there is none. */
const struct fuzz_target *fuzz_find_target(const char *name);

void fuzz_inspector(struct tt_str bytes, size_t chunk);
void fuzz_json_parser(struct tt_str bytes, size_t chunk);

#endif
