/* The threads behind io/read_ahead.h, which read and preparse an input's blocks and hand them over
 * in order. */
#ifndef TT_IO_READ_AHEAD_POOL_H
#define TT_IO_READ_AHEAD_POOL_H

#include "io/read_ahead.h"

enum {
    TT_MOST_AHEAD_THREADS = 4,     /* a reader cannot keep up with more threads */
    TT_BLOCK_HEADROOM = 16 * 1024, /* before a block's bytes, for the reader to use */
};

struct tt_ready_block {
    char *bytes;
    size_t length;  /* if it is 0, there are no records either */
    int64_t stored; /* see struct tt_input_guard */
    struct tt_preparsed *preparsed, *preparsed_end;
    size_t worker; /* whose texts the records refer to; `new_texts` adds to those */
    TT_VECTOR(struct tt_preparsed_text) new_texts;
    bool is_last;
};

struct tt_ahead_pool;

/* From here on only the pool touches `in`, and its errors go to tt_ahead_pool_error(). NULL when
 * memory runs out. */
struct tt_ahead_pool *tt_ahead_pool_new(struct tt_input *in, struct tt_ahead_options options,
                                        tt_preparse_fn *preparse);

/* The next block. The one before it stays valid too. */
const struct tt_ready_block *tt_ahead_pool_next(struct tt_ahead_pool *pool);

/* Why the input ended, once the last block has been taken. */
const struct tt_error *tt_ahead_pool_error(const struct tt_ahead_pool *pool);

void tt_ahead_pool_free(struct tt_ahead_pool *pool);

#endif
