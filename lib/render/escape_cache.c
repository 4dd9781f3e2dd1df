#include "render/escape_cache.h"

enum { MAX_STRING_BYTES = 1024, MAX_CACHE_BYTES = 16 << 20 };

static void add_entry(struct tt_escape_cache *cache, uint32_t string, struct tt_str escaped)
{
    struct tt_escaped_text entry = {(uint32_t)cache->text.count, (uint32_t)escaped.len};
    if (TT_EXTEND(&cache->entries, (size_t)string + 1) && !cache->entries.items[string].length &&
        TT_RESERVE(&cache->text, cache->text.count + escaped.len + TT_ESCAPE_CACHE_BLOCK) &&
        TT_APPEND(&cache->text, escaped.ptr, escaped.len))
        cache->entries.items[string] = entry;
}

/* With enough room the output is not flushed midway, so the text can be copied from its end. */
void tt_write_and_cache(struct tt_output *out, struct tt_escape_cache *cache, uint32_t string)
{
    enum { MAX_GROWTH = 16 };
    struct tt_str text = tt_trace_text(cache->trace, string);
    bool is_cached = text.len <= MAX_STRING_BYTES && cache->text.count < MAX_CACHE_BYTES &&
                     tt_output_room(out, MAX_GROWTH * (text.len + 1));
    size_t start = out->buffer.count;
    cache->escape(out, text);
    if (is_cached)
        add_entry(cache, string, tt_str_after(tt_output_text(out), start));
}

void tt_escape_cache_release(struct tt_escape_cache *cache)
{
    free(cache->entries.items);
    free(cache->text.items);
}
