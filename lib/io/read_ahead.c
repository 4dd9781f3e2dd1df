#include "io/read_ahead.h"

#include "io/read_ahead_pool.h"

struct ahead {
    struct tt_ahead_pool *pool;
    TT_VECTOR(struct tt_preparsed_text) texts[TT_MOST_AHEAD_THREADS];
    struct tt_preparsed_list preparsed;
    tt_chars spill; /* the window, while the unread bytes do not fit in the headroom */
    bool is_spilled;
};

static bool adopt_records(struct ahead *ahead, const struct tt_ready_block *block, int64_t offset)
{
    size_t from = block->worker;
    if ((!ahead->texts[from].count &&
         !TT_PUSH(&ahead->texts[from], (struct tt_preparsed_text){{"", 0}, 0})) ||
        !TT_APPEND(&ahead->texts[from], block->new_texts.items, block->new_texts.count))
        return false;
    ahead->preparsed = (struct tt_preparsed_list){offset, block->preparsed, block->preparsed_end,
                                                  ahead->texts[from].items};
    return true;
}

/* Makes the window the unread bytes and then the block's. */
static bool join_to_window(struct tt_input *in, const struct tt_ready_block *block)
{
    struct ahead *ahead = in->state;
    struct tt_str unread = tt_input_unread(in);
    if (unread.len <= TT_BLOCK_HEADROOM) {
        in->at = memcpy(block->bytes - unread.len, unread.ptr, unread.len);
        ahead->is_spilled = false;
    } else {
        tt_chars *spill = &ahead->spill;
        size_t skipped = ahead->is_spilled ? (size_t)(unread.ptr - spill->items) : 0;
        if (!TT_RESERVE(spill, unread.len + block->length))
            return false;
        if (skipped || !ahead->is_spilled)
            memmove(spill->items, ahead->is_spilled ? spill->items + skipped : unread.ptr,
                    unread.len);
        memcpy(spill->items + unread.len, block->bytes, block->length);
        in->at = spill->items;
        ahead->is_spilled = true;
    }
    in->end = in->at + unread.len + block->length;
    in->end_offset += (int64_t)block->length;
    return true;
}

/* The window at least doubles, so a parser that starts a long token again after each read still
 * does linear work. */
static void advance(struct tt_input *in)
{
    struct ahead *ahead = in->state;
    size_t wanted =
        (size_t)TT_MIN(2 * (in->end - in->at), tt_limit(&in->guard.limits, TT_LIMIT_ITEM));
    do {
        const struct tt_ready_block *block = tt_ahead_pool_next(ahead->pool);
        bool ok = !block->length ||
                  (adopt_records(ahead, block, in->end_offset) && join_to_window(in, block));
        in->preparsed = ok && block->length ? &ahead->preparsed : NULL;
        in->guard.stored = block->stored;
        in->ended = block->is_last || !ok;
        if (!ok)
            tt_fail_memory(in->err);
        else if (block->is_last && in->err->code == TT_OK)
            *in->err = *tt_ahead_pool_error(ahead->pool);
        in->cut_short = block->is_last && in->below->cut_short;
    } while (!in->ended && tt_input_unread(in).len <= wanted);
}

static void close_ahead(void *state)
{
    struct ahead *ahead = state;
    if (ahead->pool)
        tt_ahead_pool_free(ahead->pool);
    for (size_t i = 0; i < TT_COUNT(ahead->texts); i++)
        free(ahead->texts[i].items);
    free(ahead->spill.items);
    free(ahead);
}

bool tt_read_ahead(struct tt_input *in, struct tt_ahead_options options, tt_preparse_fn *preparse)
{
    static const struct tt_source source = {.advance = advance, .close = close_ahead};
    struct ahead *ahead = tt_allocate(1, sizeof *ahead);
    if (!ahead)
        return tt_fail_memory(in->err);
    if (!tt_input_stack(in, in->encoding, &source, ahead))
        return false;
    in->end_offset = tt_input_offset(in->below, in->below->at);
    ahead->pool = tt_ahead_pool_new(in->below, options, preparse);
    return ahead->pool || tt_fail_memory(in->err);
}
