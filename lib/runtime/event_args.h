/* The value of one of an event's arguments, at a path as tt_args_find() takes it. */
#ifndef TT_RUNTIME_EVENT_ARGS_H
#define TT_RUNTIME_EVENT_ARGS_H

#include "model/args.h"

static inline const struct tt_arg *tt_event_arg(const struct tt_trace *trace,
                                                const struct tt_event *event, const char *path)
{
    return tt_args_find(trace, tt_event_args(trace, event), tt_str_of(path));
}

/* A string id; 0 if the argument is missing or no string. */
static inline uint32_t tt_event_string(const struct tt_trace *trace, const struct tt_event *event,
                                       const char *path)
{
    const struct tt_arg *arg = tt_event_arg(trace, event, path);
    return arg && arg->type == TT_ARG_STRING ? arg->string : 0;
}

/* A number times 10^`scale`; TT_NONE if the argument is missing or no number. A bool is 0 or 1. */
static inline int64_t tt_event_number(const struct tt_trace *trace, const struct tt_event *event,
                                      const char *path, int scale)
{
    const struct tt_arg *arg = tt_event_arg(trace, event, path);
    if (arg && arg->type == TT_ARG_BOOL)
        return arg->integer;
    struct tt_digits digits;
    int64_t value;
    return arg && tt_parse_scaled(tt_arg_text(trace, arg, &digits), scale, &value) ? value
                                                                                   : TT_NONE;
}

#endif
