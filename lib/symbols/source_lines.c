#include "symbols/source_lines.h"

enum { TAB_WIDTH = 4 };

static bool is_in_name(char c)
{
    return c == '_' || c == '$' || c == '#' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
           (c >= 'A' && c <= 'Z') || (unsigned char)c >= 0x80;
}

static struct tt_str first_word(struct tt_str text)
{
    size_t length = 0;
    while (length < text.len && is_in_name(text.ptr[length]))
        length++;
    return (struct tt_str){text.ptr, length};
}

size_t tt_indentation(struct tt_str line)
{
    size_t width = 0;
    for (size_t i = 0; i < line.len && (line.ptr[i] == ' ' || line.ptr[i] == '\t'); i++)
        width += line.ptr[i] == '\t' ? TAB_WIDTH : 1;
    return width;
}

static bool ends_in_template(struct tt_str code, bool in_template)
{
    char quote = in_template ? '`' : '\0';
    for (size_t i = 0; i < code.len; i++) {
        char c = code.ptr[i];
        if (c == '\\')
            i++;
        else if (quote && c == quote)
            quote = '\0';
        else if (!quote && (c == '`' || c == '"' || c == '\''))
            quote = c;
        else if (!quote && tt_str_starts_with(tt_str_after(code, i), "//"))
            break;
    }
    return quote == '`';
}

/* A line as far left as the first ends the function, unless it opens the body, as ") {" does. The
 * text of a template may stand anywhere. */
uint32_t tt_last_line_of_function(struct tt_source_text text, uint32_t first)
{
    size_t outer = tt_indentation(tt_source_line(text, first));
    uint32_t last = first;
    bool in_template = false, has_body = false;
    for (uint32_t number = first; number && number <= text.line_count; number++) {
        struct tt_str line = tt_source_line(text, number), code = tt_str_trim(line);
        if (!code.len)
            continue;
        if (number > first && !in_template && tt_indentation(line) <= outer) {
            bool opens_body = !has_body && tt_str_matches(code, "{,)*{,)*=>,}*)*{");
            bool closes = tt_indentation(line) == outer && tt_str_matches(code, "}*,)*,]*");
            if (!opens_body)
                return closes ? number : last;
            has_body = true;
        }
        in_template = ends_in_template(code, in_template);
        last = number;
    }
    return last;
}

bool tt_starts_with_arrow(struct tt_str text)
{
    size_t length = first_word(text).len;
    return length && tt_str_starts_with(tt_str_trim(tt_str_after(text, length)), "=>");
}

bool tt_starts_with_field(struct tt_str text)
{
    size_t length = first_word(text).len;
    return length && tt_str_matches(tt_str_trim(tt_str_after(text, length)), "=*,;*,:*");
}

struct tt_str tt_called_name(struct tt_str name)
{
    size_t start = name.len;
    while (start && is_in_name(name.ptr[start - 1]))
        start--;
    return tt_str_after(name, start);
}

enum tt_mention tt_mentions(struct tt_str line, struct tt_str name)
{
    enum tt_mention mention = TT_NOT_MENTIONED;
    line = tt_str_trim(line);
    if (!name.len || tt_str_starts_with(line, "* ") || tt_str_starts_with(line, "/*"))
        return mention;
    while (line.len && !tt_str_starts_with(line, "// ")) {
        struct tt_str word = first_word(line);
        line = tt_str_after(line, TT_MAX(word.len, 1));
        if (tt_str_equal(word, name) && tt_str_starts_with(line, "("))
            return TT_CALLED;
        mention = tt_str_equal(word, name) ? TT_MENTIONED : mention;
    }
    return mention;
}
