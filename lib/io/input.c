#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"

/* Small enough to stay in the processor's cache between read() and the parser. */
enum { WINDOW_BYTES = 128 * 1024 };

static bool start(struct tt_input *in, size_t capacity)
{
    in->window = tt_reallocate(NULL, 1, capacity);
    if (!in->window)
        return tt_fail_memory(in->err);
    in->capacity = capacity;
    in->at = in->end = in->window;
    return true;
}

struct file {
    int descriptor;
    int64_t done, size;
    struct tt_progress progress;
};

void tt_input_abandon(struct tt_input *in)
{
    for (; in; in = in->below)
        __atomic_store_n(&in->is_abandoned, true, __ATOMIC_RELAXED);
}

static bool wait_for_bytes(const struct tt_input *in, int descriptor)
{
    enum { POLL_MS = 20 };
    while (poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, POLL_MS) == 0)
        if (__atomic_load_n(&in->is_abandoned, __ATOMIC_RELAXED))
            return false;
    return true;
}

static size_t read_file(struct tt_input *in, char *to, size_t size)
{
    struct file *file = in->state;
    if (in->may_stall && !wait_for_bytes(in, file->descriptor))
        return 0;
    ssize_t count;
    do
        count = read(file->descriptor, to, size);
    while (count < 0 && errno == EINTR);
    if (count < 0) {
        tt_fail_input(in->err, in->name, file->done, "%s", strerror(errno));
        return 0;
    }
    struct stat status;
    if (!count && fstat(file->descriptor, &status) == 0 && status.st_size < file->size)
        tt_fail_input(in->err, in->name, file->done, "the file shrank while it was being read");
    in->guard.stored = file->done += count;
    if (file->progress.report)
        file->progress.report(file->progress.context, in->name, file->done, file->size);
    return (size_t)count;
}

static void close_file(void *state)
{
    struct file *file = state;
    if (file->descriptor > STDIN_FILENO)
        close(file->descriptor);
    free(file);
}

bool tt_input_open(struct tt_input *in, const char *path, const struct tt_progress *progress,
                   struct tt_error *err)
{
    static const struct tt_source source = {read_file, close_file};
    bool standard = strcmp(path, "-") == 0;
    *in = (struct tt_input){.name = standard ? "standard input" : path, .err = err};
    struct file *file = tt_allocate(1, sizeof *file);
    if (!file)
        return tt_fail_memory(err);
    in->source = &source;
    in->state = file;
    if (progress)
        file->progress = *progress;
    file->descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return tt_fail_errno(err, TT_ERROR_INPUT, in->name, errno);
    in->may_stall = !S_ISREG(status.st_mode);
    file->size = in->may_stall ? 0 : status.st_size;
    return start(in, WINDOW_BYTES);
}

bool tt_input_open_memory(struct tt_input *in, const char *name, struct tt_str bytes,
                          struct tt_error *err)
{
    *in = (struct tt_input){.name = name, .err = err, .ended = true};
    if (!start(in, bytes.len))
        return false;
    if (bytes.len)
        memcpy(in->window, bytes.ptr, bytes.len);
    in->end += bytes.len;
    in->end_offset = (int64_t)bytes.len;
    return true;
}

bool tt_input_stack(struct tt_input *in, const char *encoding, const struct tt_source *decoder,
                    void *state)
{
    struct tt_input *below = tt_allocate(1, sizeof *below);
    if (!below) {
        decoder->close(state);
        return tt_fail_memory(in->err);
    }
    *below = *in;
    *in = (struct tt_input){.name = below->name,
                            .err = below->err,
                            .encoding = encoding,
                            .source = decoder,
                            .state = state,
                            .below = below,
                            .guard = below->guard,
                            .may_stall = below->may_stall};
    return start(in, WINDOW_BYTES);
}

/* Moves the unread bytes to the front. The window doubles while they take over half of it, so a
 * parser that starts a long token again after each read still does linear work. */
static bool make_room(struct tt_input *in)
{
    size_t unread = tt_input_unread(in).len;
    memmove(in->window, in->at, unread);
    bool crowded = unread > in->capacity / 2;
    char *window = crowded ? tt_reallocate(in->window, 2, in->capacity) : NULL;
    if (window) {
        in->window = window;
        in->capacity *= 2;
    }
    in->at = in->window;
    in->end = in->window + unread;
    return window || !crowded || tt_fail_memory(in->err);
}

bool tt_input_fail_limit(struct tt_input *in, const char *at, enum tt_limit_kind which)
{
    in->ended = true;
    return tt_fail_limit(in->err, in->name, tt_input_offset(in, at), &in->guard.limits, which);
}

/* A small file may be as repetitive as it likes. */
static void guard_decoder(struct tt_input *in)
{
    enum { SMALL_FILE = 64000 };
    struct tt_input_guard *guard = &in->guard;
    int64_t unpacked = guard->unpacked_before + in->end_offset;
    guard->stored = in->below->guard.stored;
    if (unpacked > tt_limit(&guard->limits, TT_LIMIT_UNPACKED))
        tt_input_fail_limit(in, in->end, TT_LIMIT_UNPACKED);
    else if (unpacked > tt_multiply(TT_MAX(guard->stored, SMALL_FILE),
                                    tt_limit(&guard->limits, TT_LIMIT_RATIO)))
        tt_input_fail_limit(in, in->end, TT_LIMIT_RATIO);
}

static size_t fill(struct tt_input *in, char *to, size_t size)
{
    size_t filled = 0;
    while (filled < size && !in->ended) {
        size_t count = in->source->read(in, to + filled, size - filled);
        in->ended = count == 0 || in->err->code != TT_OK;
        in->end_offset += (int64_t)count;
        filled += count;
        if (in->below)
            guard_decoder(in);
    }
    in->cut_short |= in->ended && in->below && in->below->cut_short;
    return filled;
}

bool tt_input_more(struct tt_input *in)
{
    if (in->ended)
        return false;
    size_t unread = tt_input_unread(in).len;
    const struct tt_input_guard *guard = &in->guard;
    if ((int64_t)unread > tt_limit(&guard->limits, TT_LIMIT_ITEM))
        return tt_input_fail_limit(in, in->at, TT_LIMIT_ITEM);
    if (guard->events && *guard->events > tt_limit(&guard->limits, TT_LIMIT_EVENTS))
        return tt_input_fail_limit(in, in->at, TT_LIMIT_EVENTS);
    if (in->source->advance) {
        in->source->advance(in);
    } else {
        in->ended = !make_room(in);
        in->end += fill(in, in->window + unread, in->capacity - unread);
    }
    return tt_input_unread(in).len > unread;
}

size_t tt_input_read(struct tt_input *in, char *to, size_t size)
{
    size_t count = TT_MIN(size, tt_input_unread(in).len);
    memcpy(to, in->at, count);
    in->at += count;
    return count + fill(in, to + count, size - count);
}

static void close_layer(const struct tt_input *layer)
{
    if (layer->source)
        layer->source->close(layer->state);
    free(layer->window);
}

void tt_input_close(struct tt_input *in)
{
    close_layer(in);
    for (struct tt_input *layer = in->below, *below; layer; layer = below) {
        below = layer->below;
        close_layer(layer);
        free(layer);
    }
    *in = (struct tt_input){0};
}
