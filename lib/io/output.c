#include "io/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/digits.h"
#include "base/number.h"

enum { BUFFER_BYTES = 64 * 1024 };

static void send_all(struct tt_output *out, struct tt_str text)
{
    while (text.len && !out->failure) {
        ssize_t count = write(out->descriptor, text.ptr, text.len);
        if (count >= 0)
            text = tt_str_after(text, (size_t)count);
        else if (errno != EINTR)
            out->failure = errno;
    }
}

bool tt_output_flush(struct tt_output *out)
{
    if (out->descriptor != TT_TO_MEMORY) {
        send_all(out, tt_output_text(out));
        out->buffer.count = 0;
    }
    return !out->failure;
}

char *tt_output_make_room(struct tt_output *out, size_t count)
{
    if (count > out->buffer.capacity - out->buffer.count && !tt_output_flush(out))
        return NULL;
    size_t least = out->descriptor == TT_TO_MEMORY ? 1 : BUFFER_BYTES;
    size_t total = TT_MAX(out->buffer.count + count, least);
    if (out->is_fixed ? count <= out->buffer.capacity - out->buffer.count
                      : TT_RESERVE(&out->buffer, total))
        return out->buffer.items + out->buffer.count;
    out->failure = ENOMEM;
    return NULL;
}

void tt_write_slowly(struct tt_output *out, struct tt_str text)
{
    if (text.len > BUFFER_BYTES && out->descriptor != TT_TO_MEMORY && tt_output_flush(out)) {
        send_all(out, text);
        return;
    }
    char *room = text.len ? tt_output_make_room(out, text.len) : NULL;
    if (room) {
        memcpy(room, text.ptr, text.len);
        out->buffer.count += text.len;
    }
}

void tt_write_spaces(struct tt_output *out, size_t count)
{
    enum { BLOCK = 16 }; /* a fixed size needs no call */
    char *room = tt_output_room(out, count + BLOCK);
    if (!room)
        return;
    memset(room, ' ', BLOCK);
    if (count > BLOCK)
        memset(room, ' ', count);
    out->buffer.count += count;
}

void tt_write_unsigned(struct tt_output *out, uint64_t value)
{
    char *room = tt_output_room(out, TT_MOST_DIGITS);
    if (!room)
        return;
    size_t count = tt_digit_count(value);
    out->buffer.count += count;
    tt_put_digits(room, value, count);
}

void tt_write_integer(struct tt_output *out, int64_t value)
{
    if (value < 0)
        tt_write_char(out, '-');
    tt_write_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void tt_write_double(struct tt_output *out, double value)
{
    struct tt_digits digits;
    tt_write(out, tt_double_text(value, &digits));
}

void tt_write_format(struct tt_output *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *room = length > 0 ? tt_output_make_room(out, (size_t)length + 1) : NULL;
    if (!room)
        return;
    va_start(args, format);
    vsnprintf(room, (size_t)length + 1, format, args);
    va_end(args);
    out->buffer.count += (size_t)length;
}

void tt_output_release(struct tt_output *out)
{
    free(out->buffer.items);
    *out = (struct tt_output){.descriptor = out->descriptor};
}
