#include "read/otlp/json_attributes.h"

#include "read/otlp/span_builder.h"

static struct tt_arg parse_value(struct tt_json *json, struct tt_trace *trace, int depth);

static void parse_items(struct tt_json *json, struct tt_trace *trace, struct tt_arg_list *list,
                        int depth)
{
    for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
        tt_args_append(trace, list, parse_value(json, trace, depth));
}

static struct tt_arg parse_container(struct tt_json *json, struct tt_trace *trace, bool is_array,
                                     int depth)
{
    if (!tt_args_fit(trace, depth)) {
        tt_json_skip(json);
        return (struct tt_arg){.type = TT_ARG_NULL};
    }
    struct tt_arg_list list = {0};
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (!tt_str_is(key, "values"))
            tt_json_skip(json);
        else if (is_array)
            parse_items(json, trace, &list, depth + 1);
        else
            tt_otlp_parse_attributes(json, trace, &list, depth + 1);
    }
    return (struct tt_arg){.type = is_array ? TT_ARG_ARRAY : TT_ARG_OBJECT, .first = list.first};
}

/* Protobuf's JSON writes 64-bit integers as strings. */
static struct tt_arg parse_integer(struct tt_json *json, struct tt_trace *trace)
{
    struct tt_str text = tt_json_parse_value(json).text;
    struct tt_arg arg = {.type = TT_ARG_INTEGER};
    if (tt_parse_integer(text, &arg.integer))
        return arg;
    return (struct tt_arg){.type = TT_ARG_STRING, .string = tt_trace_intern(trace, text)};
}

static struct tt_arg parse_value(struct tt_json *json, struct tt_trace *trace, int depth)
{
    struct tt_arg arg = {.type = TT_ARG_NULL};
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "intValue"))
            arg = parse_integer(json, trace);
        else if (tt_str_is(key, "arrayValue") || tt_str_is(key, "kvlistValue"))
            arg = parse_container(json, trace, tt_str_is(key, "arrayValue"), depth);
        else
            arg = tt_json_parse_arg(json, trace, depth);
    }
    return arg;
}

static struct tt_arg parse_attribute(struct tt_json *json, struct tt_trace *trace, int depth)
{
    struct tt_arg arg = {.type = TT_ARG_NULL};
    uint32_t name = 0;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "key"))
            name = tt_trace_intern(trace, tt_json_parse_value(json).text);
        else if (tt_str_is(key, "value"))
            arg = parse_value(json, trace, depth);
        else
            tt_json_skip(json);
    }
    arg.key = name;
    return arg;
}

void tt_otlp_parse_attributes(struct tt_json *json, struct tt_trace *trace,
                              struct tt_arg_list *list, int depth)
{
    for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
        tt_args_append(trace, list, parse_attribute(json, trace, depth));
}

uint32_t tt_otlp_parse_service(struct tt_json *json, struct tt_trace *trace)
{
    uint32_t service = 0;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (!tt_str_is(key, "attributes")) {
            tt_json_skip(json);
            continue;
        }
        for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);)
            service = otlp_service_name(trace, parse_attribute(json, trace, 1), service);
    }
    return service;
}
