#include "render/prose.h"

#include "io/escape.h"

/* Each word comes after a space, or on a new line. A unit stays with its number. */
void tt_write_wrapped(struct tt_output *out, struct tt_str text, size_t width, size_t *column)
{
    const char *end = tt_str_after(text, text.len).ptr;
    for (struct tt_str word; tt_str_split(&text, ' ', &word);) {
        struct tt_str rest = text, next;
        if (tt_str_split(&rest, ' ', &next) && next.len <= strlen("MiB).") &&
            tt_str_matches(next, "s,s.,s;,s:,ms*,us,us.,ns,MiB*,GiB*")) {
            word.len += 1 + next.len;
            text = rest;
        }
        size_t needed = 1 + tt_log_text_width(word);
        bool wraps = *column && *column + needed > width;
        if (wraps) {
            tt_write_text(out, "\n ");
            *column = 1;
        }
        tt_write_text(out, *column ? " " : "");
        if (wraps || !*column)
            *column += tt_guard_line(out, (struct tt_str){word.ptr, (size_t)(end - word.ptr)});
        tt_write_log_text(out, word);
        *column += needed;
    }
}

size_t tt_prose_width(struct tt_style style)
{
    enum { WIDEST = 100 };
    return style.width && style.width < WIDEST ? style.width : WIDEST;
}
