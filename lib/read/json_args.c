#include "read/json_args.h"

static struct tt_arg word_arg(struct tt_trace *trace, struct tt_str word)
{
    struct tt_arg arg = {.type = TT_ARG_NULL};
    if (tt_parse_integer(word, &arg.integer))
        arg.type = TT_ARG_INTEGER;
    else if (tt_parse_unsigned(word, &arg.bits))
        arg.type = TT_ARG_UNSIGNED;
    else if (tt_parse_double(word, &arg.real))
        arg.type = TT_ARG_DOUBLE;
    else if (tt_str_is(word, "true") || tt_str_is(word, "false"))
        arg = (struct tt_arg){.type = TT_ARG_BOOL, .integer = word.ptr[0] == 't'};
    else if (word.len && !tt_str_is(word, "null"))
        arg = (struct tt_arg){.type = TT_ARG_STRING, .string = tt_trace_intern(trace, word)};
    return arg;
}

static uint32_t parse_members(struct tt_json *json, struct tt_trace *trace, char bracket, int depth)
{
    struct tt_arg_list list = {0};
    struct tt_str key = {0};
    tt_json_enter(json, bracket);
    while (bracket == '{' ? tt_json_next_key(json, &key) : tt_json_next_item(json)) {
        uint32_t name = tt_trace_intern(trace, key);
        struct tt_arg member = tt_json_parse_arg(json, trace, depth + 1);
        member.key = name;
        tt_args_append(trace, &list, member);
    }
    return list.first;
}

struct tt_arg tt_json_parse_arg(struct tt_json *json, struct tt_trace *trace, int depth)
{
    int next = tt_json_peek(json);
    if ((next == '{' || next == '[') && tt_args_fit(trace, depth))
        return (struct tt_arg){.type = next == '{' ? TT_ARG_OBJECT : TT_ARG_ARRAY,
                               .first = parse_members(json, trace, (char)next, depth)};
    struct tt_json_value value = tt_json_parse_value(json);
    if (value.type == TT_JSON_STRING)
        return (struct tt_arg){.type = TT_ARG_STRING, .string = tt_trace_intern(trace, value.text)};
    return word_arg(trace, value.text);
}

void tt_json_finish(struct tt_json *json, struct tt_trace *trace)
{
    tt_trace_allocated(trace, json->status != TT_JSON_NO_MEMORY);
    tt_json_release(json);
}
