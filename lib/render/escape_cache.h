/* Writes a trace's strings, escaped for one format. A dump repeats a few thousand strings millions
 * of times, so each is escaped once, and copied from then on. */
#ifndef TT_RENDER_ESCAPE_CACHE_H
#define TT_RENDER_ESCAPE_CACHE_H

#include "io/output.h"
#include "model/trace.h"

/* Must write fewer than 16 bytes for each byte of `text`, plus 16. */
typedef void tt_escape_fn(struct tt_output *out, struct tt_str text);

struct tt_escaped_text {
    uint32_t at, length; /* in `text`; a length of 0 if it is not cached */
};

/* Set the first two members and zero the rest. If memory runs out, it only gets slower. */
struct tt_escape_cache {
    const struct tt_trace *trace;
    tt_escape_fn *escape;
    TT_VECTOR(struct tt_escaped_text) entries; /* by string */
    tt_chars text;
};

/* Text is copied in whole blocks, which needs no call. Both buffers have room for the excess. */
enum { TT_ESCAPE_CACHE_BLOCK = 32 };

/* The slow path of tt_write_cached(). */
void tt_write_and_cache(struct tt_output *out, struct tt_escape_cache *cache, uint32_t string);

static inline void tt_write_cached(struct tt_output *out, struct tt_escape_cache *cache,
                                   uint32_t string)
{
    size_t length = string < cache->entries.count ? cache->entries.items[string].length : 0;
    if (!length || length + TT_ESCAPE_CACHE_BLOCK > out->buffer.capacity - out->buffer.count) {
        tt_write_and_cache(out, cache, string);
        return;
    }
    const char *from = cache->text.items + cache->entries.items[string].at;
    char *to = out->buffer.items + out->buffer.count;
    out->buffer.count += length;
    for (size_t done = 0; done < length; done += TT_ESCAPE_CACHE_BLOCK)
        memcpy(to + done, from + done, TT_ESCAPE_CACHE_BLOCK);
}

/* The same for tt_frame_name(). */
static inline void tt_write_cached_frame(struct tt_output *out, struct tt_escape_cache *cache,
                                         uint32_t frame)
{
    uint32_t name = cache->trace->frames.items[frame].name;
    if (name)
        tt_write_cached(out, cache, name);
    else
        cache->escape(out, tt_frame_name(cache->trace, frame));
}

void tt_escape_cache_release(struct tt_escape_cache *cache);

#endif
