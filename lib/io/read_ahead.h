/* Reading ahead. A layer on an input takes it in blocks, which other threads read, inflate and
 * scout while the reader is busy with earlier ones.
 *
 * A scout sees one block and nothing else. It guesses where an item starts, decodes what it can,
 * and leaves a note on each. The reader asks for a note wherever it expects an item, and parses the
 * bytes itself if there is none. So a wrong guess is never used, an item that straddles two blocks
 * needs no care, and the result is the same with any number of threads. */
#ifndef TT_IO_READ_AHEAD_H
#define TT_IO_READ_AHEAD_H

#include "base/string_pool.h"
#include "io/input.h"

/* The first member of every note. */
struct tt_scout_note {
    uint32_t at;     /* in its block */
    uint16_t length; /* of the bytes that it stands for */
    uint8_t words;   /* its own size, in units of this header's */
    uint8_t kind;    /* the reader's to choose */
};

enum {
    TT_LARGEST_NOTE = UINT8_MAX * sizeof(struct tt_scout_note),
    TT_BLOCK_PADDING = 64,
};

/* What a scout is given. */
struct tt_scout_block {
    struct tt_str bytes;        /* followed by TT_BLOCK_PADDING zeros */
    struct tt_pool *phrases;    /* notes refer to text by its id here */
    struct tt_scout_note *note; /* room for the next, of up to TT_LARGEST_NOTE bytes */
    const struct tt_scout_note *room_end;
};

typedef void tt_scout_fn(struct tt_scout_block *block);

static inline bool tt_block_has_room(const struct tt_scout_block *block)
{
    return block->note < block->room_end;
}

/* To be called after adding to the phrases. Leaves no more room if the pool has mended invalid
 * text, which is for the reader to count, or if phrases do not recur. */
static inline bool tt_block_check_phrases(struct tt_scout_block *block)
{
    enum { MOST_PHRASES = 1 << 17 };
    if (block->phrases->repaired || block->phrases->strings.count > MOST_PHRASES)
        block->room_end = block->note;
    return tt_block_has_room(block);
}

static inline bool tt_block_phrase(struct tt_scout_block *block, struct tt_str text, uint32_t *id)
{
    *id = tt_pool_find(block->phrases, text);
    return *id || (tt_pool_intern(block->phrases, text, id) && tt_block_check_phrases(block));
}

/* Keeps the `size` bytes at block->note as the note on `item`, unless that is too long. */
static inline void tt_block_keep(struct tt_scout_block *block, struct tt_str item, int kind,
                                 size_t size)
{
    size_t words = (size + sizeof *block->note - 1) / sizeof *block->note;
    if (item.len > UINT16_MAX || !tt_block_has_room(block))
        return;
    *block->note = (struct tt_scout_note){(uint32_t)(item.ptr - block->bytes.ptr),
                                          (uint16_t)item.len, (uint8_t)words, (uint8_t)kind};
    block->note += words;
}

struct tt_ahead_options {
    size_t jobs;        /* how many threads may work, the caller's among them; 0 means 1 */
    size_t block_bytes; /* 0 for the usual size */
};

/* Stacks the layer. `scout` may be NULL. False after filling in->err. */
bool tt_read_ahead(struct tt_input *in, struct tt_ahead_options options, tt_scout_fn *scout);

/* Text that notes refer to. The ids are 0 at first. The reader keeps in them what it has made of
 * the text: a string, or a record that the text describes. */
struct tt_phrase {
    struct tt_str text;
    uint32_t string, record;
};

/* What the reader is given with each block. */
struct tt_scout_notes {
    int64_t offset;                         /* of the block */
    const struct tt_scout_note *next, *end; /* the one at `end` lies past every byte */
    struct tt_phrase *phrases;              /* by id */
};

/* The note on the bytes at `at`, or NULL. It lasts until the input reads on. */
static inline const struct tt_scout_note *tt_input_note(const struct tt_input *in, const char *at)
{
    struct tt_scout_notes *notes = in ? in->notes : NULL;
    if (!notes)
        return NULL;
    int64_t place = tt_input_offset(in, at) - notes->offset;
    while (notes->next->at < place)
        notes->next += notes->next->words;
    return notes->next->at == place ? notes->next : NULL;
}

#endif
