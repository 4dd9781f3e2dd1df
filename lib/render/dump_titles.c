/* The track column of a dump. A title that is too wide is shortened, so that the columns stay
 * aligned, but two different titles never come to look the same. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "analyze/label.h"
#include "base/map.h"
#include "io/escape.h"
#include "render/dump_record.h"

#define ELLIPSIS "\xE2\x80\xA6"

enum {
    WIDEST_TITLE = 48,
    NARROWEST_TITLE = 12,
    SHORTEST_ID = 20, /* hexadecimal digits; more than any address has */
    ID_DIGITS_KEPT = 8,
    NARROWEST_WORD = 5,
};

struct shortener {
    struct tt_trace *trace;
    size_t width;
    struct tt_output without_ids, fitted, result;
    struct tt_id_map shown_as; /* by title */
    struct tt_id_map taken;    /* the texts that are shown */
    uint32_t last_number;
};

static void write_with_short_ids(struct tt_output *out, struct tt_str text)
{
    while (text.len) {
        size_t digits = 0;
        while (digits < text.len && isxdigit((unsigned char)text.ptr[digits]))
            digits++;
        size_t length = TT_MAX(digits, 1);
        tt_write(out, (struct tt_str){text.ptr, digits < SHORTEST_ID ? length : ID_DIGITS_KEPT});
        tt_write_text(out, digits < SHORTEST_ID ? "" : ELLIPSIS);
        text = tt_str_after(text, length);
    }
}

/* Replaces the middle of `text` if it is wider than `width`, and keeps `head` columns before it. */
static void write_cut(struct tt_output *out, struct tt_str text, size_t width, size_t head)
{
    if (tt_plain_width(text) <= width) {
        tt_write(out, text);
        return;
    }
    struct tt_str start = tt_plain_head(text, head), end = tt_plain_tail(text, width - head - 1);
    tt_write(out, start);
    if (!tt_str_ends_with(start, ELLIPSIS) && !tt_str_starts_with(end, ELLIPSIS))
        tt_write_text(out, ELLIPSIS);
    tt_write(out, end);
}

/* How wide a word may be for `text` to fit in `width`. */
static size_t widest_word(struct tt_str text, size_t width)
{
    size_t words_of_width[WIDEST_TITLE + 1] = {0}, total = 0, widest = WIDEST_TITLE;
    for (struct tt_str word; tt_str_split(&text, ' ', &word);) {
        size_t columns = tt_plain_width(word);
        columns = TT_MIN(columns, WIDEST_TITLE);
        words_of_width[columns]++;
        total += columns + 1;
    }
    for (size_t cut = 0; total > width + 1 && widest > NARROWEST_WORD; widest--) {
        cut += words_of_width[widest];
        total -= cut;
    }
    return widest;
}

/* Ids go first, and then the middles of the longest words, because short words such as a number
 * are what tells most tracks apart. */
static uint32_t shorten(struct shortener *shortener, uint32_t title, const char *suffix)
{
    size_t width = shortener->width - TT_MIN(strlen(suffix), shortener->width - 1);
    shortener->without_ids.buffer.count = shortener->fitted.buffer.count = 0;
    shortener->result.buffer.count = 0;
    write_with_short_ids(&shortener->without_ids, tt_trace_text(shortener->trace, title));

    struct tt_str rest = tt_output_text(&shortener->without_ids), word;
    size_t widest = widest_word(rest, width);
    for (const char *space = ""; tt_str_split(&rest, ' ', &word); space = " ") {
        tt_write_text(&shortener->fitted, space);
        write_cut(&shortener->fitted, word, widest, widest / 2);
    }
    write_cut(&shortener->result, tt_output_text(&shortener->fitted), width, width / 4);
    tt_write_text(&shortener->result, suffix);
    tt_trace_allocated(shortener->trace, !shortener->without_ids.failure &&
                                             !shortener->fitted.failure &&
                                             !shortener->result.failure);
    return tt_trace_intern(shortener->trace, tt_output_text(&shortener->result));
}

static uint32_t shorten_uniquely(struct shortener *shortener, uint32_t title)
{
    uint32_t shown = tt_id_map_get(&shortener->shown_as, title);
    if (shown)
        return shown;
    shown = shorten(shortener, title, "");
    while (tt_id_map_get(&shortener->taken, shown) && !shortener->trace->out_of_memory) {
        char suffix[16];
        snprintf(suffix, sizeof suffix, " #%" PRIu32, ++shortener->last_number);
        shown = shorten(shortener, title, suffix);
    }
    tt_trace_allocated(shortener->trace, shown && tt_id_map_put(&shortener->taken, shown, 1) &&
                                             tt_id_map_put(&shortener->shown_as, title, shown));
    return shown;
}

static struct tt_dump_title measure(const struct tt_trace *trace, uint32_t string)
{
    size_t width = tt_log_text_width(tt_trace_text(trace, string));
    return (struct tt_dump_title){string, (uint32_t)TT_MIN(width, UINT32_MAX)};
}

size_t tt_dump_titles(struct tt_trace *trace, const tt_entries *entries, struct tt_style style,
                      struct tt_dump_title *titles)
{
    size_t room = style.width ? TT_MAX(style.width / 4, NARROWEST_TITLE) : WIDEST_TITLE;
    struct shortener shortener = {trace,
                                  TT_MIN(room, WIDEST_TITLE),
                                  .without_ids.descriptor = TT_TO_MEMORY,
                                  .fitted.descriptor = TT_TO_MEMORY,
                                  .result.descriptor = TT_TO_MEMORY,
                                  .last_number = 1};
    for (size_t i = 0; i < entries->count; i++) {
        uint32_t track = entries->items[i].track;
        if (titles[track].string)
            continue;
        titles[track] = measure(trace, tt_track_title(trace, track));
        if (titles[track].width <= shortener.width)
            tt_trace_allocated(trace, tt_id_map_put(&shortener.taken, titles[track].string, 1));
    }
    size_t widest = 0;
    for (size_t track = 1; track < trace->tracks.count && !trace->out_of_memory; track++) {
        if (titles[track].width > shortener.width)
            titles[track] = measure(trace, shorten_uniquely(&shortener, titles[track].string));
        widest = TT_MAX(widest, titles[track].width);
    }
    tt_output_release(&shortener.without_ids);
    tt_output_release(&shortener.fitted);
    tt_output_release(&shortener.result);
    tt_id_map_release(&shortener.shown_as);
    tt_id_map_release(&shortener.taken);
    return widest;
}
