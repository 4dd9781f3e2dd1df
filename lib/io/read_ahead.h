/* Reading ahead. A layer on an input takes it in blocks, which other threads read, inflate and
 * preparse while the reader is busy with earlier ones.
 *
 * A preparser sees one block and nothing else. It guesses where an item starts, decodes what it
 * can, and leaves a preparsed record for each. The reader asks for a record wherever it expects an
 * item, and parses the bytes itself if there is none. So a wrong guess is never used, an item that
 * straddles two blocks needs no care, and the result is the same with any number of threads. */
#ifndef TT_IO_READ_AHEAD_H
#define TT_IO_READ_AHEAD_H

#include "base/string_pool.h"
#include "io/input.h"

/* The first member of every preparsed record. */
struct tt_preparsed {
    uint32_t at;     /* in its block */
    uint16_t length; /* of the bytes that it stands for */
    uint8_t words;   /* its own size, in units of this header's */
    uint8_t kind;    /* the reader's to choose */
};

enum {
    TT_LARGEST_PREPARSED = UINT8_MAX * sizeof(struct tt_preparsed),
    TT_BLOCK_PADDING = 64,
};

/* What a preparser is given. */
struct tt_preparse_block {
    struct tt_str bytes;         /* followed by TT_BLOCK_PADDING zeros */
    struct tt_pool *texts;       /* records refer to text by its id here */
    struct tt_preparsed *record; /* room for the next, of up to TT_LARGEST_PREPARSED bytes */
    const struct tt_preparsed *room_end;
};

typedef void tt_preparse_fn(struct tt_preparse_block *block);

static inline bool tt_block_has_room(const struct tt_preparse_block *block)
{
    return block->record < block->room_end;
}

/* To be called after adding to `texts`. Ends preparsing if the pool has repaired invalid text,
 * which the reader must count, or if the texts rarely repeat. */
static inline bool tt_block_check_texts(struct tt_preparse_block *block)
{
    enum { MOST_TEXTS = 1 << 17 };
    if (block->texts->repaired || block->texts->strings.count > MOST_TEXTS)
        block->room_end = block->record;
    return tt_block_has_room(block);
}

static inline bool tt_block_intern(struct tt_preparse_block *block, struct tt_str text,
                                   uint32_t *id)
{
    *id = tt_pool_find(block->texts, text);
    return *id || (tt_pool_intern(block->texts, text, id) && tt_block_check_texts(block));
}

/* Keeps the `size` bytes at block->record as the record of `item`, unless that is too long. */
static inline void tt_block_keep(struct tt_preparse_block *block, struct tt_str item, int kind,
                                 size_t size)
{
    size_t words = (size + sizeof *block->record - 1) / sizeof *block->record;
    if (item.len > UINT16_MAX || !tt_block_has_room(block))
        return;
    *block->record = (struct tt_preparsed){(uint32_t)(item.ptr - block->bytes.ptr),
                                           (uint16_t)item.len, (uint8_t)words, (uint8_t)kind};
    block->record += words;
}

struct tt_ahead_options {
    size_t jobs;        /* how many threads may work, the caller's among them; 0 means 1 */
    size_t block_bytes; /* 0 for the usual size */
};

/* Stacks the layer. `preparse` may be NULL. False after filling in->err. */
bool tt_read_ahead(struct tt_input *in, struct tt_ahead_options options, tt_preparse_fn *preparse);

/* Text that preparsed records refer to. The ids are 0 at first. The reader keeps in them what it
 * has made of the text: a string, or the frame that the text describes. */
struct tt_preparsed_text {
    struct tt_str text;
    uint32_t string, frame;
};

/* What the reader is given with each block. */
struct tt_preparsed_list {
    int64_t offset;                        /* of the block */
    const struct tt_preparsed *next, *end; /* the one at `end` lies past every byte */
    struct tt_preparsed_text *texts;       /* by id */
};

/* The preparsed record of the bytes at `at`, or NULL. It lasts until the input reads on. */
static inline const struct tt_preparsed *tt_input_preparsed(const struct tt_input *in,
                                                            const char *at)
{
    struct tt_preparsed_list *preparsed = in ? in->preparsed : NULL;
    if (!preparsed)
        return NULL;
    int64_t offset = tt_input_offset(in, at) - preparsed->offset;
    while (preparsed->next->at < offset)
        preparsed->next += preparsed->next->words;
    return preparsed->next->at == offset ? preparsed->next : NULL;
}

#endif
