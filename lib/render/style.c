#include "render/style.h"

#include "base/number.h"
#include "render/escape.h"

enum { DEEPEST_INDENT = 24 };

void tt_write_indent(struct tt_output *out, size_t depth)
{
    tt_write_spaces(out, 2 * TT_MIN(depth, DEEPEST_INDENT));
    if (depth > DEEPEST_INDENT) {
        tt_write_char(out, '[');
        tt_write_unsigned(out, depth);
        tt_write_text(out, "] ");
    }
}

size_t tt_indent_width(size_t depth)
{
    struct tt_digits digits;
    return depth > DEEPEST_INDENT
               ? (size_t)2 * DEEPEST_INDENT + tt_unsigned_text(depth, &digits).len + 3
               : 2 * depth;
}

size_t tt_write_fitted(struct tt_output *out, struct tt_str text, size_t width, bool keep_end)
{
    static const char ellipsis[] = "\xE2\x80\xA6";
    size_t needed = tt_plain_width(text);
    if (needed <= width) {
        tt_write_plain(out, text);
        return needed;
    }
    if (!width)
        return 0;
    struct tt_str kept = keep_end ? tt_plain_tail(text, width - 1) : tt_plain_head(text, width - 1);
    tt_write_text(out, keep_end ? ellipsis : "");
    tt_write_plain(out, kept);
    tt_write_text(out, keep_end ? "" : ellipsis);
    return tt_plain_width(kept) + 1;
}
