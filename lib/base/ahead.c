#include "base/ahead.h"

#include "base/parallel.h"

enum {
    BLOCK_BYTES = 128 * 1024, /* which, with its notes, stays in the processor's cache */
    HEADROOM = 16 * 1024,     /* before a block, for what is unread of the one before */
    ALIGNMENT = 64,           /* some processors copy five times slower to a place that lacks it */
    MOST_THREADS = 4,         /* the reader cannot keep up with more */
    SPARE_SLOTS = 3, /* beyond one a thread, so that none waits for the reader's turn to end */
};

/* One thread. The first is the reader's own, which takes a turn whenever it would have to wait. */
struct worker {
    struct ahead *ahead;
    pthread_t thread;
    struct tt_pool pool;
    struct tt_scout_note *draft;
    size_t sent; /* how many of its phrases have gone out with a block */
};

struct slot {
    char *memory, *bytes; /* which lie in it, after the headroom */
    size_t length;
    int64_t stored; /* see struct tt_input_guard */
    struct tt_scout_note *notes, *notes_end;
    size_t worker;
    TT_VECTOR(struct tt_phrase) new_phrases;
    bool is_ready, is_last;
};

struct ahead {
    /* Set before any thread starts. */
    struct tt_input *below;
    tt_scout_fn *scout;
    size_t block_bytes, thread_count, slot_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t claimed, released; /* how many blocks; each has the slot of its number's remainder */
    bool is_reading, has_ended;

    struct tt_error err; /* the layers below fail into this, until the reader gets that far */
    struct worker workers[MOST_THREADS];
    struct slot slots[MOST_THREADS + SPARE_SLOTS];

    /* The reader's. */
    size_t started, taken;
    TT_VECTOR(struct tt_phrase) phrases[MOST_THREADS];
    struct tt_scout_notes notes;
    tt_chars spill; /* the window, while the unread bytes do not fit in the headroom */
    bool is_spilled;
};

static size_t note_room(const struct ahead *ahead)
{
    return 2 * ahead->block_bytes / sizeof(struct tt_scout_note) + 1;
}

static struct tt_scout_note *new_notes(const struct ahead *ahead)
{
    return tt_reallocate(NULL, note_room(ahead) + UINT8_MAX, sizeof(struct tt_scout_note));
}

static bool furnish(const struct ahead *ahead, struct slot *slot)
{
    slot->memory =
        tt_reallocate(NULL, 1, HEADROOM + ALIGNMENT + ahead->block_bytes + TT_BLOCK_PADDING);
    slot->notes = new_notes(ahead);
    if (!slot->memory || !slot->notes)
        return false;
    slot->bytes = slot->memory + HEADROOM + ALIGNMENT - (uintptr_t)slot->memory % ALIGNMENT;
    return true;
}

static void read_block(struct ahead *ahead, struct slot *slot)
{
    bool ok = slot->bytes || furnish(ahead, slot) || tt_fail_memory(&ahead->err);
    slot->length = ok ? tt_input_read(ahead->below, slot->bytes, ahead->block_bytes) : 0;
    slot->stored = ahead->below->guard.stored;
    slot->is_last = slot->length < ahead->block_bytes || ahead->err.code != TT_OK;
}

/* The reader's processor still has the slot's last notes, and each small store there would wait
 * for it to give them up. So notes are drafted elsewhere, and copied in one go. */
static size_t draft_notes(struct worker *worker, const struct slot *slot)
{
    const struct ahead *ahead = worker->ahead;
    if (!ahead->scout || (!worker->draft && !(worker->draft = new_notes(ahead))))
        return 0;
    memset(slot->bytes + slot->length, 0, TT_BLOCK_PADDING);
    struct tt_scout_block block = {{slot->bytes, slot->length},
                                   &worker->pool,
                                   worker->draft,
                                   worker->draft + note_room(ahead)};
    if (tt_block_check_phrases(&block))
        ahead->scout(&block);
    return (size_t)(block.note - worker->draft);
}

static bool send_phrases(struct worker *worker, struct slot *slot)
{
    size_t count = worker->pool.strings.count;
    slot->worker = (size_t)(worker - worker->ahead->workers);
    slot->new_phrases.count = 0;
    if (!TT_RESERVE(&slot->new_phrases, count - worker->sent))
        return false;
    while (worker->sent < count)
        slot->new_phrases.items[slot->new_phrases.count++] =
            (struct tt_phrase){worker->pool.strings.items[worker->sent++]};
    return true;
}

/* Short of memory, the reader does without notes. */
static void scout_block(struct worker *worker, struct slot *slot)
{
    size_t words = draft_notes(worker, slot);
    if (!send_phrases(worker, slot))
        words = 0;
    if (words)
        memcpy(slot->notes, worker->draft, words * sizeof *slot->notes);
    slot->notes_end = slot->notes + words;
    *slot->notes_end = (struct tt_scout_note){.at = UINT32_MAX};
}

/* With the lock held: prepares the next block if that can be done now, and otherwise waits. */
static void work_or_wait(struct worker *worker)
{
    struct ahead *ahead = worker->ahead;
    if (ahead->is_reading || ahead->has_ended ||
        ahead->claimed - ahead->released == ahead->slot_count) {
        pthread_cond_wait(&ahead->changed, &ahead->lock);
        return;
    }
    struct slot *slot = &ahead->slots[ahead->claimed++ % ahead->slot_count];
    ahead->is_reading = true;
    pthread_mutex_unlock(&ahead->lock);
    read_block(ahead, slot);

    pthread_mutex_lock(&ahead->lock);
    ahead->is_reading = false;
    ahead->has_ended |= slot->is_last;
    pthread_cond_broadcast(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    if (slot->length)
        scout_block(worker, slot);

    pthread_mutex_lock(&ahead->lock);
    slot->is_ready = true;
    pthread_cond_broadcast(&ahead->changed);
}

static void *run_worker(void *context)
{
    struct worker *worker = context;
    pthread_mutex_lock(&worker->ahead->lock);
    while (!worker->ahead->has_ended)
        work_or_wait(worker);
    pthread_mutex_unlock(&worker->ahead->lock);
    return NULL;
}

/* If the system has no thread to give, there is just more for the reader to do. */
static void start_threads(struct ahead *ahead)
{
    for (; ahead->started < ahead->thread_count; ahead->started++) {
        struct worker *worker = &ahead->workers[ahead->started];
        if (!tt_thread_start(&worker->thread, run_worker, worker))
            break;
    }
}

/* Takes the next block. The one taken last stays, and all before it are released. */
static struct slot *take_block(struct ahead *ahead)
{
    if (ahead->taken == 1) /* so a small file starts none */
        start_threads(ahead);
    struct slot *slot = &ahead->slots[ahead->taken % ahead->slot_count];
    pthread_mutex_lock(&ahead->lock);
    ahead->released = ahead->taken ? ahead->taken - 1 : 0;
    pthread_cond_broadcast(&ahead->changed);
    while (!slot->is_ready)
        if (ahead->below->may_stall &&
            ahead->claimed > ahead->taken) /* a later block may never come */
            pthread_cond_wait(&ahead->changed, &ahead->lock);
        else
            work_or_wait(&ahead->workers[0]);
    slot->is_ready = false;
    pthread_mutex_unlock(&ahead->lock);
    ahead->taken++;
    return slot;
}

static bool adopt_notes(struct ahead *ahead, const struct slot *slot, int64_t offset)
{
    size_t from = slot->worker;
    if ((!ahead->phrases[from].count &&
         !TT_PUSH(&ahead->phrases[from], (struct tt_phrase){{"", 0}, 0})) ||
        !TT_APPEND(&ahead->phrases[from], slot->new_phrases.items, slot->new_phrases.count))
        return false;
    ahead->notes =
        (struct tt_scout_notes){offset, slot->notes, slot->notes_end, ahead->phrases[from].items};
    return true;
}

/* Makes the window the unread bytes and then the block's. */
static bool join_to_window(struct tt_input *in, const struct slot *slot)
{
    struct ahead *ahead = in->state;
    struct tt_str unread = tt_input_unread(in);
    if (unread.len <= HEADROOM) {
        in->at = memcpy(slot->bytes - unread.len, unread.ptr, unread.len);
        ahead->is_spilled = false;
    } else {
        tt_chars *spill = &ahead->spill;
        size_t skipped = ahead->is_spilled ? (size_t)(unread.ptr - spill->items) : 0;
        if (!TT_RESERVE(spill, unread.len + slot->length))
            return false;
        if (skipped || !ahead->is_spilled)
            memmove(spill->items, ahead->is_spilled ? spill->items + skipped : unread.ptr,
                    unread.len);
        memcpy(spill->items + unread.len, slot->bytes, slot->length);
        in->at = spill->items;
        ahead->is_spilled = true;
    }
    in->end = in->at + unread.len + slot->length;
    in->end_offset += (int64_t)slot->length;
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
        const struct slot *slot = take_block(ahead);
        bool ok =
            !slot->length || (adopt_notes(ahead, slot, in->end_offset) && join_to_window(in, slot));
        in->notes = ok && slot->length ? &ahead->notes : NULL;
        in->guard.stored = slot->stored;
        in->ended = slot->is_last || !ok;
        if (!ok)
            tt_fail_memory(in->err);
        else if (slot->is_last && in->err->code == TT_OK && ahead->err.code != TT_OK)
            *in->err = ahead->err;
        in->cut_short = slot->is_last && ahead->below->cut_short;
    } while (!in->ended && tt_input_unread(in).len <= wanted);
}

static void close_ahead(void *state)
{
    struct ahead *ahead = state;
    pthread_mutex_lock(&ahead->lock);
    ahead->has_ended = true;
    pthread_cond_broadcast(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    tt_input_abandon(ahead->below);
    for (size_t i = 1; i < ahead->started; i++)
        pthread_join(ahead->workers[i].thread, NULL);

    for (size_t i = 0; i < ahead->thread_count; i++) {
        tt_pool_release(&ahead->workers[i].pool);
        free(ahead->workers[i].draft);
        free(ahead->phrases[i].items);
    }
    for (size_t i = 0; i < ahead->slot_count; i++) {
        free(ahead->slots[i].memory);
        free(ahead->slots[i].notes);
        free(ahead->slots[i].new_phrases.items);
    }
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead->spill.items);
    free(ahead);
}

bool tt_read_ahead(struct tt_input *in, struct tt_ahead_options options, tt_scout_fn *scout)
{
    static const struct tt_source source = {.advance = advance, .close = close_ahead};
    struct ahead *ahead = tt_allocate(1, sizeof *ahead);
    if (!ahead)
        return tt_fail_memory(in->err);
    size_t threads = TT_MIN(TT_MAX(options.jobs, 1), MOST_THREADS);
    *ahead = (struct ahead){
        .scout = scout,
        .block_bytes = options.block_bytes ? options.block_bytes : BLOCK_BYTES,
        .thread_count = threads,
        .slot_count = threads > 1 ? threads + SPARE_SLOTS : 2,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .started = 1,
    };
    for (size_t i = 0; i < threads; i++)
        ahead->workers[i].ahead = ahead;
    if (!tt_input_stack(in, in->encoding, &source, ahead))
        return false;
    ahead->below = in->below;
    in->end_offset = tt_input_offset(in->below, in->below->at);
    for (struct tt_input *layer = in->below; layer; layer = layer->below)
        layer->err = &ahead->err;
    return true;
}
