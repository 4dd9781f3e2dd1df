#include "base/decode.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"

struct gzip {
    z_stream stream;
    bool between_members;
};

/* Tape and block devices pad a file with zeros, which gzip(1) ignores too. */
static bool find_next_member(struct tt_input *compressed)
{
    while (tt_input_need(compressed, 1) && *compressed->at == 0)
        compressed->at++;
    return tt_input_need(compressed, 1);
}

static size_t read_gzip(struct tt_input *in, char *to, size_t size)
{
    struct gzip *gzip = in->state;
    struct tt_input *compressed = in->below;
    z_stream *stream = &gzip->stream;
    uInt room = (uInt)TT_MIN(size, UINT_MAX);
    stream->next_out = (Bytef *)to;
    stream->avail_out = room;
    while (stream->avail_out == room) {
        if (gzip->between_members && !find_next_member(compressed))
            break;
        tt_input_need(compressed, 1);
        stream->next_in = (const Bytef *)compressed->at;
        stream->avail_in = (uInt)TT_MIN(tt_input_unread(compressed).len, UINT_MAX);
        int status = inflate(stream, Z_NO_FLUSH);
        compressed->at = (const char *)stream->next_in;
        gzip->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            status = inflateReset(stream);
        if (status == Z_OK)
            continue;
        if (status == Z_BUF_ERROR)
            in->cut_short = true;
        else if (status == Z_MEM_ERROR)
            tt_fail_memory(in->err);
        else
            tt_fail_input(in->err, in->name, tt_input_offset(compressed, compressed->at),
                          "corrupt gzip data: %s", stream->msg ? stream->msg : zError(status));
        break;
    }
    return room - stream->avail_out;
}

static void close_gzip(void *state)
{
    struct gzip *gzip = state;
    inflateEnd(&gzip->stream);
    free(gzip);
}

bool tt_decode_gzip(struct tt_input *in)
{
    enum { EITHER_HEADER = 32 };
    static const struct tt_source decoder = {read_gzip, close_gzip};
    struct gzip *gzip = tt_allocate(1, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->stream, MAX_WBITS + EITHER_HEADER) != Z_OK) {
        free(gzip);
        return tt_fail_memory(in->err);
    }
    return tt_input_stack(in, "gzip", &decoder, gzip);
}
