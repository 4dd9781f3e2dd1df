#include "render/json_args.h"

#include <math.h>

#include "model/args.h"

void tt_write_json_double(struct tt_output *out, double value)
{
    if (isfinite(value))
        tt_write_double(out, value);
    else
        tt_write_text(out, "null");
}

static void write_list(struct tt_output *out, struct tt_speller *strings, uint32_t first,
                       bool keyed)
{
    const struct tt_trace *trace = strings->trace;
    tt_write_char(out, keyed ? '{' : '[');
    for (uint32_t id = first; id; id = trace->args.items[id].next) {
        const struct tt_arg *arg = &trace->args.items[id];
        struct tt_digits digits;
        if (id != first)
            tt_write_char(out, ',');
        if (keyed) {
            tt_spell(out, strings, arg->key);
            tt_write_char(out, ':');
        }
        if (tt_arg_is_container(arg))
            write_list(out, strings, arg->first, arg->type == TT_ARG_OBJECT);
        else if (arg->type == TT_ARG_DOUBLE)
            tt_write_json_double(out, arg->real);
        else if (arg->type == TT_ARG_STRING)
            tt_spell(out, strings, arg->string);
        else if (arg->type == TT_ARG_INTEGER)
            tt_write_integer(out, arg->integer);
        else if (arg->type == TT_ARG_POINTER)
            tt_write_unsigned(out, arg->bits);
        else
            tt_write(out, tt_arg_text(trace, arg, &digits));
    }
    tt_write_char(out, keyed ? '}' : ']');
}

void tt_write_json_args(struct tt_output *out, struct tt_speller *strings, uint32_t first)
{
    write_list(out, strings, first, true);
}
