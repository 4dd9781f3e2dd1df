#include "read/text/lines.h"

#include <inttypes.h>

static struct tt_str trim_end(struct tt_str line)
{
    for (char last;
         line.len && ((last = line.ptr[line.len - 1]) == ' ' || last == '\r' || last == '\t');)
        line.len--;
    return line;
}

/* A lone CR ends lines only where there is no LF. */
static char ending_of(struct tt_str text)
{
    return !tt_str_find(text, "\n") && tt_str_find(text, "\r") ? '\r' : '\n';
}

bool tt_lines_next(struct tt_lines *lines, struct tt_str *line)
{
    struct tt_input *in = lines->in;
    const char *newline = NULL;
    size_t searched = 0;
    if (!lines->ending)
        lines->ending = ending_of(tt_input_unread(in));
    do {
        struct tt_str fresh = tt_str_after(tt_input_unread(in), searched);
        newline = fresh.len ? memchr(fresh.ptr, lines->ending, fresh.len) : NULL;
        searched += fresh.len;
    } while (!newline && tt_input_more(in));
    /* Half a line may read as a whole one with a smaller number. */
    if ((!newline && (!searched || in->cut_short)) || lines->builder->trace->out_of_memory)
        return false;
    *line = trim_end((struct tt_str){in->at, newline ? (size_t)(newline - in->at) : searched});
    in->at = newline ? newline + 1 : in->end;
    lines->number++;
    lines->is_unended = !newline;
    return true;
}

bool tt_lines_peek(struct tt_str *rest, bool is_first, struct tt_str *line)
{
    const char *newline = rest->len ? memchr(rest->ptr, ending_of(*rest), rest->len) : NULL;
    if (!newline && !(is_first && rest->len))
        return false;
    size_t length = newline ? (size_t)(newline - rest->ptr) : rest->len;
    *line = trim_end((struct tt_str){rest->ptr, length});
    *rest = tt_str_after(*rest, length + (newline != NULL));
    return true;
}

void tt_lines_reject(struct tt_lines *lines, const char *cause)
{
    if (lines->is_unended)
        lines->is_cut = true;
    else
        tt_warn(&lines->builder->trace->warnings, TT_WARN_BROKEN_LINES, 1,
                "first %s:%" PRId64 ": %s", lines->in->name, lines->number, cause);
}

const char *tt_lines_finish(struct tt_lines *lines, const char *format)
{
    struct tt_input *in = lines->in;
    if (lines->builder->trace->out_of_memory)
        tt_fail_memory(in->err);
    if (in->cut_short || lines->is_cut)
        tt_builder_warn_cut(lines->builder, tt_input_offset(in, in->end));
    return in->err->code == TT_OK ? format : NULL;
}
