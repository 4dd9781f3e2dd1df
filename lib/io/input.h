/* A file, a pipe or a block of memory, read as a stream through a window that is reused. Decoders
 * can be stacked on it, so that a reader sees only the plain bytes. */
#ifndef TT_IO_INPUT_H
#define TT_IO_INPUT_H

#include "base/limits.h"

struct tt_input;

/* Where an input's bytes come from. */
struct tt_source {
    /* Writes up to `size` bytes and returns how many: 0 at the end, or after filling in->err. */
    size_t (*read)(struct tt_input *in, char *to, size_t size);
    void (*close)(void *state);
    /* In place of `read`, for a source that has a window of its own: moves that on. */
    void (*advance)(struct tt_input *in);
};

/* Told how many bytes of a file have been read, of `size`, which is 0 for a pipe. */
struct tt_progress {
    void (*report)(void *context, const char *name, int64_t done, int64_t size);
    void *context;
};

/* Holds an input to its limits. Each layer starts with a copy of the one below's. */
struct tt_input_guard {
    struct tt_limits limits;
    int64_t stored;          /* how many of the file's own bytes have been read */
    int64_t unpacked_before; /* by earlier inputs from the same file */
    const int64_t *events;   /* how many the reader has made so far, or NULL */
};

struct tt_input {
    const char *at, *end; /* the unread part of the window; the reader moves `at` forward */
    const char *name;     /* borrowed, for messages */
    struct tt_error *err; /* filled when a read fails, which also ends the input */
    bool ended;           /* nothing follows the window */
    bool cut_short;       /* the compressed data stops before its own end */
    const char *encoding; /* of the decoder that feeds the window, or NULL */
    /* Of the last block in the window, or NULL. See io/read_ahead.h. */
    struct tt_preparsed_list *preparsed;

    const struct tt_source *source;
    void *state;
    struct tt_input *below; /* what a decoder reads from */
    char *window;
    size_t capacity;
    int64_t end_offset;
    struct tt_input_guard guard;
    bool may_stall;    /* its bytes come from a pipe or the like */
    bool is_abandoned; /* see tt_input_abandon() */
};

/* Opens `path`, or standard input for "-". `progress` may be NULL. Close `in` even if this fails.
 */
bool tt_input_open(struct tt_input *in, const char *path, const struct tt_progress *progress,
                   struct tt_error *err);

/* Reads a copy of `bytes`. */
bool tt_input_open_memory(struct tt_input *in, const char *name, struct tt_str bytes,
                          struct tt_error *err);

/* From here on `in` gives what `decoder` makes of its bytes. Takes `state` even if it fails. */
bool tt_input_stack(struct tt_input *in, const char *encoding, const struct tt_source *decoder,
                    void *state);

/* Reads on, keeping the unread bytes but moving them. False if nothing more came. */
bool tt_input_more(struct tt_input *in);

/* Moves `size` bytes to `to`, and returns how many: fewer only at the end. */
size_t tt_input_read(struct tt_input *in, char *to, size_t size);

/* Fills in->err, with `at` as the position, and ends the input. Returns false. */
bool tt_input_fail_limit(struct tt_input *in, const char *at, enum tt_limit_kind which);

static inline struct tt_str tt_input_unread(const struct tt_input *in)
{
    return (struct tt_str){in->at, (size_t)(in->end - in->at)};
}

/* Reads on until `count` bytes are unread. False if the input ends first. */
static inline bool tt_input_need(struct tt_input *in, size_t count)
{
    while (tt_input_unread(in).len < count)
        if (!tt_input_more(in))
            return false;
    return true;
}

/* The offset of `at`, a pointer into the window, among the decoded bytes. */
static inline int64_t tt_input_offset(const struct tt_input *in, const char *at)
{
    return in->end_offset - (in->end - at);
}

/* Makes a read that waits for a pipe, now or later, end the input. May be called from any thread.
 */
void tt_input_abandon(struct tt_input *in);

void tt_input_close(struct tt_input *in);

#endif
