#include "render/escape_cache.h"

enum { LONGEST_KEPT = 1024, MOST_KEPT = 16 << 20 };

static void keep(struct tt_speller *speller, uint32_t string, struct tt_str spelled)
{
    struct tt_spelling spelling = {(uint32_t)speller->text.count, (uint32_t)spelled.len};
    if (TT_EXTEND(&speller->spellings, (size_t)string + 1) &&
        !speller->spellings.items[string].length &&
        TT_RESERVE(&speller->text, speller->text.count + spelled.len + TT_SPELLING_BLOCK) &&
        TT_APPEND(&speller->text, spelled.ptr, spelled.len))
        speller->spellings.items[string] = spelling;
}

/* With enough room the output is not flushed midway, so the spelling can be taken from its end. */
void tt_spell_slowly(struct tt_output *out, struct tt_speller *speller, uint32_t string)
{
    enum { MOST_GROWTH = 16 };
    struct tt_str text = tt_trace_text(speller->trace, string);
    bool is_kept = text.len <= LONGEST_KEPT && speller->text.count < MOST_KEPT &&
                   tt_output_room(out, MOST_GROWTH * (text.len + 1));
    size_t start = out->buffer.count;
    speller->escape(out, text);
    if (is_kept)
        keep(speller, string, tt_str_after(tt_output_text(out), start));
}

void tt_speller_release(struct tt_speller *speller)
{
    free(speller->spellings.items);
    free(speller->text.items);
}
