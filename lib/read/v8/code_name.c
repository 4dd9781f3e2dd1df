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

static struct tt_frame script_frame(struct tt_trace *trace, struct tt_str name)
{
    struct tt_frame frame = {.type = TT_FRAME_FUNCTION};
    struct tt_str rest = name;
    uint32_t last = parse_position(&rest), first = last ? parse_position(&rest) : 0;
    const char *space = last ? space_before_script(rest) : NULL;
    if (space) {
        name.len = (size_t)(space - name.ptr);
        frame.url = tt_trace_intern(trace, tt_str_after(rest, name.len + 1));
        frame.line = first ? first : last;
        frame.column = first ? last : 0;
    }
    frame.name = tt_trace_intern(trace, name);
    return frame;
}

static uint32_t regex_frame(struct tt_trace *trace, struct tt_str source)
{
    uint32_t name = tt_trace_intern_format(trace, "RegExp: %.*s", TT_STR_ARGS(source));
    return tt_trace_frame(trace, (struct tt_frame){name, .type = TT_FRAME_FUNCTION});
}

static bool is_function(struct tt_str type)
{
    return tt_str_matches(type, "JS,LazyCompile,Function,InterpretedFunction");
}

static bool is_script(struct tt_str type)
{
    return is_function(type) || tt_str_matches(type, "Eval,Script");
}

/* Removes a dash and what follows it from the end of `text`, and returns the latter. */
static struct tt_str parse_suffix(struct tt_str *text)
{
    size_t start = text->len;
    while (start && text->ptr[start - 1] != '-')
        start--;
    struct tt_str suffix = tt_str_after(*text, start);
    text->len = start ? start - 1 : 0;
    return suffix;
}

/* The NAME of "NAME-INDEX-TIER", or nothing. A wrapper may have neither an index nor a tier. */
static struct tt_str wasm_name(struct tt_str name)
{
    struct tt_str tier = parse_suffix(&name), index = parse_suffix(&name);
    uint64_t number;
    bool is_wasm = tt_str_matches(tier, "liftoff,turbofan,none") &&
                   (tt_parse_unsigned(index, &number) || tt_str_is(index, "<anonymous>"));
    return is_wasm ? name : (struct tt_str){0};
}

uint32_t tt_v8_perf_frame(struct tt_trace *trace, struct tt_str symbol)
{
    struct tt_str type;
    if (!tt_str_split(&symbol, ':', &type) || !symbol.len || symbol.ptr[0] == ':')
        return 0;
    if (!is_script(type))
        return tt_str_is(type, "RegExp") ? regex_frame(trace, symbol) : 0;
    struct tt_frame wasm = {tt_trace_intern(trace, wasm_name(symbol)), .type = TT_FRAME_WASM};
    return tt_trace_frame(trace, wasm.name ? wasm : script_frame(trace, without_tier(symbol)));
}

/* The number that V8 gives each kind of code changes from release to release. But only a Wasm
 * function is logged without a position, and it has just two marks. */
uint32_t tt_v8_log_frame(struct tt_trace *trace, struct tt_str type, struct tt_str name,
                         const struct tt_str *tier)
{
    if (!is_script(type))
        return tt_str_is(type, "RegExp") ? regex_frame(trace, name) : 0;
    struct tt_frame frame = script_frame(trace, name);
    if (!frame.line && is_function(type) && tier && (!tier->len || tt_str_is(*tier, "*")))
        frame.type = TT_FRAME_WASM;
    return tt_trace_frame(trace, frame);
}
