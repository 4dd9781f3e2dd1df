/* What the output device can show. A zeroed style suits a pipe: plain text, with nothing cut. */
#ifndef TT_RENDER_STYLE_H
#define TT_RENDER_STYLE_H

#include "io/output.h"

struct tt_style {
    size_t width;  /* to fit, in columns; 0 for no limit */
    bool graphics; /* bars and histograms */
    bool color;
};

/* Select Graphic Rendition codes. */
#define TT_BOLD "1"
#define TT_DIM "2"
#define TT_RED "31"
#define TT_YELLOW "33"
#define TT_CYAN "36"
#define TT_RESET "0"

static inline void tt_write_color(struct tt_output *out, struct tt_style style, const char *code)
{
    if (style.color && code)
        tt_write_format(out, "\x1b[%sm", code);
}

/* Without a limit, a stack 30,000 deep would take a gigabyte. */
enum { TT_DEEPEST_INDENT = 24 };

/* Two spaces a level. A level past `deepest`, or the limit above, is written as a number. */
void tt_write_indent(struct tt_output *out, size_t depth, size_t deepest);
size_t tt_indent_width(size_t depth, size_t deepest);

/* Before `text` begins a line, writes a backslash if GitHub Actions would take that line for a
 * command. Returns the columns used. */
size_t tt_guard_line(struct tt_output *out, struct tt_str text);

/* Writes `text` as tt_write_log_text() does, in at most `width` columns, with an ellipsis for what
 * is cut from its end or, with `keep_end`, its start. Returns the columns used. */
size_t tt_write_fitted(struct tt_output *out, struct tt_str text, size_t width, bool keep_end);

#endif
