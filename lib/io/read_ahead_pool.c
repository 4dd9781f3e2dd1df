#include "io/read_ahead_pool.h"

#include "base/parallel.h"

enum {
    BLOCK_BYTES = 128 * 1024, /* which, with its records, stays in the processor's cache */
    ALIGNMENT = 64,           /* some processors copy five times slower to an unaligned address */
    SPARE_SLOTS = 6,          /* beyond one a thread */
};

/* One thread. The first is the reader's own, which takes a turn whenever it would have to wait. */
struct worker {
    struct tt_ahead_pool *pool;
    pthread_t thread;
    struct tt_pool texts;
    struct tt_preparsed *draft;
    size_t sent; /* how many of its texts have gone out with a block */
};

struct slot {
    struct tt_ready_block block;
    char *memory; /* that holds its bytes */
    bool is_ready;
};

struct tt_ahead_pool {
    /* Set before any thread starts. */
    struct tt_input *in;
    tt_preparse_fn *preparse;
    size_t block_bytes, thread_count, slot_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t claimed, released; /* how many blocks; each has the slot of its number's remainder */
    bool is_reading, has_ended;

    struct tt_error err; /* the input fails into this, until the reader gets that far */
    struct worker workers[TT_MOST_AHEAD_THREADS];
    struct slot slots[TT_MOST_AHEAD_THREADS + SPARE_SLOTS];

    /* The reader's. */
    size_t started, taken;
};

static size_t record_room(const struct tt_ahead_pool *pool)
{
    return 2 * pool->block_bytes / sizeof(struct tt_preparsed) + 1;
}

static struct tt_preparsed *new_records(const struct tt_ahead_pool *pool)
{
    return tt_reallocate(NULL, record_room(pool) + UINT8_MAX, sizeof(struct tt_preparsed));
}

static bool allocate_slot(const struct tt_ahead_pool *pool, struct slot *slot)
{
    slot->memory = tt_reallocate(
        NULL, 1, TT_BLOCK_HEADROOM + ALIGNMENT + pool->block_bytes + TT_BLOCK_PADDING);
    slot->block.preparsed = new_records(pool);
    if (!slot->memory || !slot->block.preparsed)
        return false;
    slot->block.bytes =
        slot->memory + TT_BLOCK_HEADROOM + ALIGNMENT - (uintptr_t)slot->memory % ALIGNMENT;
    return true;
}

static void read_block(struct tt_ahead_pool *pool, struct slot *slot)
{
    bool ok = slot->block.bytes || allocate_slot(pool, slot) || tt_fail_memory(&pool->err);
    slot->block.length = ok ? tt_input_read(pool->in, slot->block.bytes, pool->block_bytes) : 0;
    slot->block.stored = pool->in->guard.stored;
    slot->block.is_last = slot->block.length < pool->block_bytes || pool->err.code != TT_OK;
}

/* The reader's processor still has the slot's last records, and each small store there would wait
 * for it to give them up. So records are drafted elsewhere, and copied in one go. */
static size_t draft_records(struct worker *worker, const struct tt_ready_block *ready)
{
    const struct tt_ahead_pool *pool = worker->pool;
    if (!pool->preparse || (!worker->draft && !(worker->draft = new_records(pool))))
        return 0;
    memset(ready->bytes + ready->length, 0, TT_BLOCK_PADDING);
    struct tt_preparse_block block = {{ready->bytes, ready->length},
                                      &worker->texts,
                                      worker->draft,
                                      worker->draft + record_room(pool)};
    if (tt_block_check_texts(&block))
        pool->preparse(&block);
    return (size_t)(block.record - worker->draft);
}

static bool send_texts(struct worker *worker, struct tt_ready_block *ready)
{
    size_t count = worker->texts.strings.count;
    ready->worker = (size_t)(worker - worker->pool->workers);
    ready->new_texts.count = 0;
    if (!TT_RESERVE(&ready->new_texts, count - worker->sent))
        return false;
    while (worker->sent < count)
        ready->new_texts.items[ready->new_texts.count++] =
            (struct tt_preparsed_text){worker->texts.strings.items[worker->sent++]};
    return true;
}

/* If memory runs out, the reader does without preparsed records. */
static void preparse_block(struct worker *worker, struct tt_ready_block *ready)
{
    size_t words = draft_records(worker, ready);
    if (!send_texts(worker, ready))
        words = 0;
    if (words)
        memcpy(ready->preparsed, worker->draft, words * sizeof *ready->preparsed);
    ready->preparsed_end = ready->preparsed + words;
    *ready->preparsed_end = (struct tt_preparsed){.at = UINT32_MAX};
}

/* With the lock held: prepares the next block if that can be done now, and otherwise waits. */
static void work_or_wait(struct worker *worker)
{
    struct tt_ahead_pool *pool = worker->pool;
    if (pool->is_reading || pool->has_ended || pool->claimed - pool->released == pool->slot_count) {
        pthread_cond_wait(&pool->changed, &pool->lock);
        return;
    }
    struct slot *slot = &pool->slots[pool->claimed++ % pool->slot_count];
    pool->is_reading = true;
    pthread_mutex_unlock(&pool->lock);
    read_block(pool, slot);

    pthread_mutex_lock(&pool->lock);
    pool->is_reading = false;
    pool->has_ended |= slot->block.is_last;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    if (slot->block.length)
        preparse_block(worker, &slot->block);

    pthread_mutex_lock(&pool->lock);
    slot->is_ready = true;
    pthread_cond_broadcast(&pool->changed);
}

static void *run_worker(void *context)
{
    struct worker *worker = context;
    pthread_mutex_lock(&worker->pool->lock);
    while (!worker->pool->has_ended)
        work_or_wait(worker);
    pthread_mutex_unlock(&worker->pool->lock);
    return NULL;
}

/* If the system has no thread to give, there is just more for the reader to do. */
static void start_threads(struct tt_ahead_pool *pool)
{
    for (; pool->started < pool->thread_count; pool->started++) {
        struct worker *worker = &pool->workers[pool->started];
        if (!tt_thread_start(&worker->thread, run_worker, worker))
            break;
    }
}

const struct tt_ready_block *tt_ahead_pool_next(struct tt_ahead_pool *pool)
{
    if (pool->taken == 1) /* so a small file starts none */
        start_threads(pool);
    struct slot *slot = &pool->slots[pool->taken % pool->slot_count];
    pthread_mutex_lock(&pool->lock);
    pool->released = pool->taken ? pool->taken - 1 : 0;
    /* Waking a thread is slow, above all in a virtual machine, so it gets several blocks to do. */
    if (pool->claimed - pool->released <= pool->slot_count / 2)
        pthread_cond_broadcast(&pool->changed);
    while (!slot->is_ready) {
        /* From a pipe, a block after the one that is wanted may never come. */
        if (pool->in->may_stall && pool->claimed > pool->taken)
            pthread_cond_wait(&pool->changed, &pool->lock);
        else
            work_or_wait(&pool->workers[0]);
    }
    slot->is_ready = false;
    pthread_mutex_unlock(&pool->lock);
    pool->taken++;
    return &slot->block;
}

const struct tt_error *tt_ahead_pool_error(const struct tt_ahead_pool *pool)
{
    return &pool->err;
}

struct tt_ahead_pool *tt_ahead_pool_new(struct tt_input *in, struct tt_ahead_options options,
                                        tt_preparse_fn *preparse)
{
    struct tt_ahead_pool *pool = tt_allocate(1, sizeof *pool);
    if (!pool)
        return NULL;
    size_t threads = TT_MIN(TT_MAX(options.jobs, 1), TT_MOST_AHEAD_THREADS);
    *pool = (struct tt_ahead_pool){
        .in = in,
        .preparse = preparse,
        .block_bytes = options.block_bytes ? options.block_bytes : BLOCK_BYTES,
        .thread_count = threads,
        .slot_count = threads > 1 ? threads + SPARE_SLOTS : 2,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .started = 1,
    };
    for (size_t i = 0; i < threads; i++)
        pool->workers[i].pool = pool;
    for (struct tt_input *layer = in; layer; layer = layer->below)
        layer->err = &pool->err;
    return pool;
}

void tt_ahead_pool_free(struct tt_ahead_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->has_ended = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    tt_input_abandon(pool->in);
    for (size_t i = 1; i < pool->started; i++)
        pthread_join(pool->workers[i].thread, NULL);

    for (size_t i = 0; i < pool->thread_count; i++) {
        tt_pool_release(&pool->workers[i].texts);
        free(pool->workers[i].draft);
    }
    for (size_t i = 0; i < pool->slot_count; i++) {
        free(pool->slots[i].memory);
        free(pool->slots[i].block.preparsed);
        free(pool->slots[i].block.new_texts.items);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
