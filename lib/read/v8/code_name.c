#include "read/v8/code_name.h"

/* An "o" marks code entered from a loop, and a "'" code that is specialized to its context. */
static struct tt_str without_tier(struct tt_str name)
{
    size_t at = tt_str_matches(name, "o+*") || tt_str_starts_with(name, "o*");
    if (at == name.len || !name.ptr[at] || !strchr("~^+*", name.ptr[at]))
        return name;
    name = tt_str_after(name, at + 1);
    return tt_str_after(name, tt_str_starts_with(name, "'"));
}

/* Removes ":12" from the end of `text`. 0 if it is not there. */
static uint32_t parse_position(struct tt_str *text)
{
    size_t start = text->len;
    while (start && text->ptr[start - 1] != ':')
        start--;
    uint64_t position;
    if (!start || !tt_parse_unsigned(tt_str_after(*text, start), &position) || position > INT32_MAX)
        return 0;
    text->len = start - 1;
    return (uint32_t)position;
}

/* Both a name and a path may hold spaces. */
static const char *space_before_script(struct tt_str text)
{
    const char *space = tt_str_find(text, " file:");
    space = space ? space : tt_str_find(text, " /");
    for (size_t i = text.len; !space && i > 0; i--)
        space = text.ptr[i - 1] == ' ' ? &text.ptr[i - 1] : NULL;
    return space;
}

uint32_t tt_v8_code_frame(struct tt_trace *trace, struct tt_str type, struct tt_str name)
{
    struct tt_frame frame = {.type = TT_FRAME_FUNCTION};
    if (tt_str_is(type, "RegExp")) {
        frame.name = tt_trace_intern_format(trace, "RegExp: %.*s", TT_STR_ARGS(name));
        return tt_trace_frame(trace, frame);
    }
    if (!tt_str_matches(type, "JS,LazyCompile,Function,InterpretedFunction,Eval,Script"))
        return 0;
    struct tt_str rest = name = without_tier(name);
    uint32_t last = parse_position(&rest), first = last ? parse_position(&rest) : 0;
    const char *space = last ? space_before_script(rest) : NULL;
    if (space) {
        name.len = (size_t)(space - name.ptr);
        frame.url = tt_trace_intern(trace, tt_str_after(rest, name.len + 1));
        frame.line = first ? first : last;
        frame.column = first ? last : 0;
    }
    frame.name = tt_trace_intern(trace, name);
    return tt_trace_frame(trace, frame);
}
