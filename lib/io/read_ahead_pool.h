/* The threads behind io/read_ahead.h, which read and scout an input's blocks and hand them over in
 * order. */
#ifndef TT_IO_READ_AHEAD_POOL_H
#define TT_IO_READ_AHEAD_POOL_H

#include "io/read_ahead.h"

enum {
    TT_LARGEST_CREW = 4,           /* a reader cannot keep up with more threads */
    TT_BLOCK_HEADROOM = 16 * 1024, /* before a block's bytes, for its taker to use */
};

struct tt_ready_block {
    char *bytes;
    size_t length;  /* if it is 0, there are no notes either */
    int64_t stored; /* see struct tt_input_guard */
    struct tt_scout_note *notes, *notes_end;
    size_t worker; /* whose phrases the notes refer to, and these continue */
    TT_VECTOR(struct tt_phrase) new_phrases;
    bool is_last;
};

struct tt_crew;

/* From here on only the crew touches `in`, and its errors go to tt_crew_error(). NULL when memory
 * runs out. */
struct tt_crew *tt_crew_new(struct tt_input *in, struct tt_ahead_options options,
                            tt_scout_fn *scout);

/* The next block. The one before it stays valid too. */
const struct tt_ready_block *tt_crew_take(struct tt_crew *crew);

/* Why the input ended, once the last block has been taken. */
const struct tt_error *tt_crew_error(const struct tt_crew *crew);

void tt_crew_free(struct tt_crew *crew);

#endif
