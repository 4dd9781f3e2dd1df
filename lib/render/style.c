#include "render/style.h"

#include "base/number.h"
#include "io/escape.h"

void tt_write_indent(struct tt_output *out, size_t depth, size_t deepest)
{
    size_t levels = TT_MIN(depth, TT_MIN(deepest, TT_DEEPEST_INDENT));
    tt_write_spaces(out, 2 * levels);
    if (depth > levels) {
        tt_write_char(out, '[');
        tt_write_unsigned(out, depth);
        tt_write_text(out, "] ");
    }
}

size_t tt_indent_width(size_t depth, size_t deepest)
{
    struct tt_digits digits;
    size_t levels = TT_MIN(depth, TT_MIN(deepest, TT_DEEPEST_INDENT));
    return 2 * levels + (depth > levels ? tt_unsigned_text(depth, &digits).len + strlen("[] ") : 0);
}

size_t tt_guard_line(struct tt_output *out, struct tt_str text)
{
    if (!tt_starts_log_command(text))
        return 0;
    tt_write_char(out, '\\');
    return 1;
}

size_t tt_write_fitted(struct tt_output *out, struct tt_str text, size_t width, bool keep_end)
{
    static const char ellipsis[] = "\xE2\x80\xA6";
    size_t needed = tt_log_text_width(text);
    if (needed <= width) {
        tt_write_log_text(out, text);
        return needed;
    }
    if (!width)
        return 0;
    size_t backslashes = needed - tt_plain_width(text),
           room = width - TT_MIN(width, 1 + backslashes);
    struct tt_str kept = keep_end ? tt_plain_tail(text, room) : tt_plain_head(text, room);
    tt_write_text(out, keep_end ? ellipsis : "");
    tt_write_log_text(out, kept);
    tt_write_text(out, keep_end ? "" : ellipsis);
    return tt_log_text_width(kept) + 1;
}
