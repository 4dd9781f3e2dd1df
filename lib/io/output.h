/* Buffered output to a file descriptor or to memory. The first failure sticks and later writes are
 * dropped, so a writer checks once, when it flushes. */
#ifndef TT_IO_OUTPUT_H
#define TT_IO_OUTPUT_H

#include "base/error.h"
#include "base/str.h"
#include "base/vector.h"

enum { TT_TO_MEMORY = -1 };

/* Set `descriptor` and zero the rest. */
struct tt_output {
    int descriptor; /* or TT_TO_MEMORY, which keeps everything in `buffer` */
    int failure;    /* an errno value, or 0 */
    tt_chars buffer;
    bool is_fixed; /* the buffer is the caller's, so one write must fit in it */
};

/* Output that needs no memory from the heap, and no release. */
static inline struct tt_output tt_output_through(int descriptor, char *bytes, size_t size)
{
    return (struct tt_output){descriptor, .buffer = {bytes, 0, size}, .is_fixed = true};
}

void tt_write_slowly(struct tt_output *out, struct tt_str text);
char *tt_output_make_room(struct tt_output *out, size_t count);

/* Room for `count` more bytes, or NULL. The caller adds those that it keeps to `buffer.count`. */
static inline char *tt_output_room(struct tt_output *out, size_t count)
{
    return count < out->buffer.capacity - out->buffer.count ? out->buffer.items + out->buffer.count
                                                            : tt_output_make_room(out, count);
}

static inline void tt_write(struct tt_output *out, struct tt_str text)
{
    if (text.len && text.len <= out->buffer.capacity - out->buffer.count) {
        out->buffer.count += text.len; /* first, as the copy might change it for all C knows */
        memcpy(out->buffer.items + out->buffer.count - text.len, text.ptr, text.len);
    } else {
        tt_write_slowly(out, text);
    }
}

static inline void tt_write_text(struct tt_output *out, const char *text)
{
    tt_write(out, tt_str_of(text));
}

static inline void tt_write_char(struct tt_output *out, char c)
{
    tt_write(out, (struct tt_str){&c, 1});
}

void tt_write_spaces(struct tt_output *out, size_t count);
void tt_write_unsigned(struct tt_output *out, uint64_t value);
void tt_write_integer(struct tt_output *out, int64_t value);
void tt_write_double(struct tt_output *out, double value);

TT_PRINTF(2) void tt_write_format(struct tt_output *out, const char *format, ...);

/* What has been written to memory. Valid until the next write. */
static inline struct tt_str tt_output_text(const struct tt_output *out)
{
    return (struct tt_str){out->buffer.items ? out->buffer.items : "", out->buffer.count};
}

/* False if anything written so far was lost; `failure` says why. */
bool tt_output_flush(struct tt_output *out);

/* Frees the buffer. Neither flushes it nor closes the descriptor. */
void tt_output_release(struct tt_output *out);

#endif
