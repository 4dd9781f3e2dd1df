#include "io/inflate.h"

#ifndef TT_HAVE_ISAL
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"

struct tt_inflater {
    z_stream stream;
};

struct tt_inflater *tt_inflater_new(void)
{
    enum { EITHER_HEADER = 32 };
    struct tt_inflater *inflater = tt_allocate(1, sizeof *inflater);
    if (inflater && inflateInit2(&inflater->stream, MAX_WBITS + EITHER_HEADER) == Z_OK)
        return inflater;
    free(inflater);
    return NULL;
}

void tt_inflater_free(struct tt_inflater *inflater)
{
    if (inflater)
        inflateEnd(&inflater->stream);
    free(inflater);
}

enum tt_inflate_status tt_inflate(struct tt_inflater *inflater, struct tt_inflation *step)
{
    z_stream *stream = &inflater->stream;
    stream->next_in = (const Bytef *)step->from.ptr;
    stream->avail_in = (uInt)step->from.len;
    stream->next_out = (Bytef *)step->to;
    stream->avail_out = (uInt)step->room;
    int status = inflate(stream, Z_NO_FLUSH);
    step->from = tt_str_after(step->from, step->from.len - stream->avail_in);
    step->to = (char *)stream->next_out;
    step->room = stream->avail_out;
    step->problem = stream->msg ? stream->msg : zError(status);
    if (status == Z_STREAM_END && inflateReset(stream) == Z_OK)
        return TT_INFLATED;
    if (status == Z_OK || status == Z_BUF_ERROR)
        return TT_INFLATING;
    return status == Z_MEM_ERROR ? TT_INFLATE_NO_MEMORY : TT_INFLATE_CORRUPT;
}
#endif
