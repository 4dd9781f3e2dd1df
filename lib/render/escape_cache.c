#include "render/escape_cache.h"

enum { LONGEST_KEPT = 1024, MOST_KEPT = 16 << 20 };

static void keep(struct tt_escape_cache *cache, uint32_t string, struct tt_str spelled)
{
    struct tt_escaped_text spelling = {(uint32_t)cache->text.count, (uint32_t)spelled.len};
    if (TT_EXTEND(&cache->entries, (size_t)string + 1) && !cache->entries.items[string].length &&
        TT_RESERVE(&cache->text, cache->text.count + spelled.len + TT_ESCAPE_CACHE_BLOCK) &&
        TT_APPEND(&cache->text, spelled.ptr, spelled.len))
        cache->entries.items[string] = spelling;
}

/* With enough room the output is not flushed midway, so the spelling can be taken from its end. */
void tt_write_and_cache(struct tt_output *out, struct tt_escape_cache *cache, uint32_t string)
{
    enum { MOST_GROWTH = 16 };
    struct tt_str text = tt_trace_text(cache->trace, string);
    bool is_kept = text.len <= LONGEST_KEPT && cache->text.count < MOST_KEPT &&
                   tt_output_room(out, MOST_GROWTH * (text.len + 1));
    size_t start = out->buffer.count;
    cache->escape(out, text);
    if (is_kept)
        keep(cache, string, tt_str_after(tt_output_text(out), start));
}

void tt_escape_cache_release(struct tt_escape_cache *cache)
{
    free(cache->entries.items);
    free(cache->text.items);
}
