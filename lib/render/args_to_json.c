#include "render/args_to_json.h"

#include "model/args.h"
#include "json/writer.h"

static void write_list(struct tt_output *out, struct tt_escape_cache *strings, uint32_t first,
                       bool keyed)
{
    const struct tt_trace *trace = strings->trace;
    struct tt_json_writer json = {out};
    tt_json_open(&json, NULL, keyed ? '{' : '[');
    for (uint32_t id = first; id; id = trace->args.items[id].next) {
        const struct tt_arg *arg = &trace->args.items[id];
        struct tt_digits digits;
        if (keyed) {
            tt_write_cached(tt_json_put(&json, NULL), strings, arg->key);
            tt_json_end_key(&json);
        }
        if (tt_arg_is_container(arg))
            write_list(tt_json_put(&json, NULL), strings, arg->first, arg->type == TT_ARG_OBJECT);
        else if (arg->type == TT_ARG_DOUBLE)
            tt_json_put_double(&json, NULL, arg->real);
        else if (arg->type == TT_ARG_STRING)
            tt_write_cached(tt_json_put(&json, NULL), strings, arg->string);
        else if (arg->type == TT_ARG_INTEGER)
            tt_json_put_integer(&json, NULL, arg->integer);
        else if (arg->type == TT_ARG_POINTER)
            tt_write_unsigned(tt_json_put(&json, NULL), arg->bits);
        else
            tt_write(tt_json_put(&json, NULL), tt_arg_text(trace, arg, &digits));
    }
    tt_json_close(&json, keyed ? '}' : ']');
}

void tt_write_json_args(struct tt_output *out, struct tt_escape_cache *strings, uint32_t first)
{
    write_list(out, strings, first, true);
}
