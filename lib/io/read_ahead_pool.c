#include "io/read_ahead_pool.h"

#include "base/parallel.h"

enum {
    BLOCK_BYTES = 128 * 1024, /* which, with its notes, stays in the processor's cache */
    ALIGNMENT = 64,           /* some processors copy five times slower to a place that lacks it */
    SPARE_SLOTS = 6,          /* beyond one a thread */
};

/* One thread. The first is the reader's own, which takes a turn whenever it would have to wait. */
struct worker {
    struct tt_crew *crew;
    pthread_t thread;
    struct tt_pool pool;
    struct tt_scout_note *draft;
    size_t sent; /* how many of its phrases have gone out with a block */
};

struct slot {
    struct tt_ready_block block;
    char *memory; /* that holds its bytes */
    bool is_ready;
};

struct tt_crew {
    /* Set before any thread starts. */
    struct tt_input *in;
    tt_scout_fn *scout;
    size_t block_bytes, thread_count, slot_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t claimed, released; /* how many blocks; each has the slot of its number's remainder */
    bool is_reading, has_ended;

    struct tt_error err; /* the input fails into this, until the reader gets that far */
    struct worker workers[TT_LARGEST_CREW];
    struct slot slots[TT_LARGEST_CREW + SPARE_SLOTS];

    /* The reader's. */
    size_t started, taken;
};

static size_t note_room(const struct tt_crew *crew)
{
    return 2 * crew->block_bytes / sizeof(struct tt_scout_note) + 1;
}

static struct tt_scout_note *new_notes(const struct tt_crew *crew)
{
    return tt_reallocate(NULL, note_room(crew) + UINT8_MAX, sizeof(struct tt_scout_note));
}

static bool furnish(const struct tt_crew *crew, struct slot *slot)
{
    slot->memory = tt_reallocate(
        NULL, 1, TT_BLOCK_HEADROOM + ALIGNMENT + crew->block_bytes + TT_BLOCK_PADDING);
    slot->block.notes = new_notes(crew);
    if (!slot->memory || !slot->block.notes)
        return false;
    slot->block.bytes =
        slot->memory + TT_BLOCK_HEADROOM + ALIGNMENT - (uintptr_t)slot->memory % ALIGNMENT;
    return true;
}

static void read_block(struct tt_crew *crew, struct slot *slot)
{
    bool ok = slot->block.bytes || furnish(crew, slot) || tt_fail_memory(&crew->err);
    slot->block.length = ok ? tt_input_read(crew->in, slot->block.bytes, crew->block_bytes) : 0;
    slot->block.stored = crew->in->guard.stored;
    slot->block.is_last = slot->block.length < crew->block_bytes || crew->err.code != TT_OK;
}

/* The reader's processor still has the slot's last notes, and each small store there would wait
 * for it to give them up. So notes are drafted elsewhere, and copied in one go. */
static size_t draft_notes(struct worker *worker, const struct tt_ready_block *ready)
{
    const struct tt_crew *crew = worker->crew;
    if (!crew->scout || (!worker->draft && !(worker->draft = new_notes(crew))))
        return 0;
    memset(ready->bytes + ready->length, 0, TT_BLOCK_PADDING);
    struct tt_scout_block block = {{ready->bytes, ready->length},
                                   &worker->pool,
                                   worker->draft,
                                   worker->draft + note_room(crew)};
    if (tt_block_check_phrases(&block))
        crew->scout(&block);
    return (size_t)(block.note - worker->draft);
}

static bool send_phrases(struct worker *worker, struct tt_ready_block *ready)
{
    size_t count = worker->pool.strings.count;
    ready->worker = (size_t)(worker - worker->crew->workers);
    ready->new_phrases.count = 0;
    if (!TT_RESERVE(&ready->new_phrases, count - worker->sent))
        return false;
    while (worker->sent < count)
        ready->new_phrases.items[ready->new_phrases.count++] =
            (struct tt_phrase){worker->pool.strings.items[worker->sent++]};
    return true;
}

/* Short of memory, the reader does without notes. */
static void scout_block(struct worker *worker, struct tt_ready_block *ready)
{
    size_t words = draft_notes(worker, ready);
    if (!send_phrases(worker, ready))
        words = 0;
    if (words)
        memcpy(ready->notes, worker->draft, words * sizeof *ready->notes);
    ready->notes_end = ready->notes + words;
    *ready->notes_end = (struct tt_scout_note){.at = UINT32_MAX};
}

/* With the lock held: prepares the next block if that can be done now, and otherwise waits. */
static void work_or_wait(struct worker *worker)
{
    struct tt_crew *crew = worker->crew;
    if (crew->is_reading || crew->has_ended || crew->claimed - crew->released == crew->slot_count) {
        pthread_cond_wait(&crew->changed, &crew->lock);
        return;
    }
    struct slot *slot = &crew->slots[crew->claimed++ % crew->slot_count];
    crew->is_reading = true;
    pthread_mutex_unlock(&crew->lock);
    read_block(crew, slot);

    pthread_mutex_lock(&crew->lock);
    crew->is_reading = false;
    crew->has_ended |= slot->block.is_last;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    if (slot->block.length)
        scout_block(worker, &slot->block);

    pthread_mutex_lock(&crew->lock);
    slot->is_ready = true;
    pthread_cond_broadcast(&crew->changed);
}

static void *run_worker(void *context)
{
    struct worker *worker = context;
    pthread_mutex_lock(&worker->crew->lock);
    while (!worker->crew->has_ended)
        work_or_wait(worker);
    pthread_mutex_unlock(&worker->crew->lock);
    return NULL;
}

/* If the system has no thread to give, there is just more for the reader to do. */
static void start_threads(struct tt_crew *crew)
{
    for (; crew->started < crew->thread_count; crew->started++) {
        struct worker *worker = &crew->workers[crew->started];
        if (!tt_thread_start(&worker->thread, run_worker, worker))
            break;
    }
}

const struct tt_ready_block *tt_crew_take(struct tt_crew *crew)
{
    if (crew->taken == 1) /* so a small file starts none */
        start_threads(crew);
    struct slot *slot = &crew->slots[crew->taken % crew->slot_count];
    pthread_mutex_lock(&crew->lock);
    crew->released = crew->taken ? crew->taken - 1 : 0;
    /* Waking a thread is slow, above all in a virtual machine, so it gets several blocks to do. */
    if (crew->claimed - crew->released <= crew->slot_count / 2)
        pthread_cond_broadcast(&crew->changed);
    while (!slot->is_ready) {
        /* From a pipe, a block after the one that is wanted may never come. */
        if (crew->in->may_stall && crew->claimed > crew->taken)
            pthread_cond_wait(&crew->changed, &crew->lock);
        else
            work_or_wait(&crew->workers[0]);
    }
    slot->is_ready = false;
    pthread_mutex_unlock(&crew->lock);
    crew->taken++;
    return &slot->block;
}

const struct tt_error *tt_crew_error(const struct tt_crew *crew)
{
    return &crew->err;
}

struct tt_crew *tt_crew_new(struct tt_input *in, struct tt_ahead_options options,
                            tt_scout_fn *scout)
{
    struct tt_crew *crew = tt_allocate(1, sizeof *crew);
    if (!crew)
        return NULL;
    size_t threads = TT_MIN(TT_MAX(options.jobs, 1), TT_LARGEST_CREW);
    *crew = (struct tt_crew){
        .in = in,
        .scout = scout,
        .block_bytes = options.block_bytes ? options.block_bytes : BLOCK_BYTES,
        .thread_count = threads,
        .slot_count = threads > 1 ? threads + SPARE_SLOTS : 2,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .started = 1,
    };
    for (size_t i = 0; i < threads; i++)
        crew->workers[i].crew = crew;
    for (struct tt_input *layer = in; layer; layer = layer->below)
        layer->err = &crew->err;
    return crew;
}

void tt_crew_free(struct tt_crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->has_ended = true;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    tt_input_abandon(crew->in);
    for (size_t i = 1; i < crew->started; i++)
        pthread_join(crew->workers[i].thread, NULL);

    for (size_t i = 0; i < crew->thread_count; i++) {
        tt_pool_release(&crew->workers[i].pool);
        free(crew->workers[i].draft);
    }
    for (size_t i = 0; i < crew->slot_count; i++) {
        free(crew->slots[i].memory);
        free(crew->slots[i].block.notes);
        free(crew->slots[i].block.new_phrases.items);
    }
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}
