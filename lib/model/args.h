/* Events' arguments: lists of tt_arg, in which an object or an array holds another list. */
#ifndef TT_MODEL_ARGS_H
#define TT_MODEL_ARGS_H

#include "model/trace.h"

enum { TT_ARGS_MAX_DEPTH = 64 };

/* Whether a container `depth` levels down may have members; counts the loss if not. Readers ask, so
 * code that follows arguments may recurse. */
bool tt_args_fit(struct tt_trace *trace, int depth);

/* A list being built. Start from zero. */
struct tt_arg_list {
    uint32_t first, last;
};

void tt_args_append(struct tt_trace *trace, struct tt_arg_list *list, struct tt_arg arg);

/* Moves the list `more` into the list `first`, as an end's arguments join its begin's: objects of
 * one key merge, arrays continue, and any other value is replaced. Returns the joined list. */
uint32_t tt_args_merge(struct tt_trace *trace, uint32_t first, uint32_t more);

/* The argument at a dotted path such as "data.url", or NULL. The path need not start at the top:
 * "url" finds "data.url" unless the list has a "url" of its own. */
const struct tt_arg *tt_args_find(const struct tt_trace *trace, uint32_t first, struct tt_str path);

/* The value of a number, a bool, or a string that holds a number. */
bool tt_arg_number(const struct tt_trace *trace, const struct tt_arg *arg, double *value);

/* A value that is no container, as text, which may be kept in `digits`. */
struct tt_str tt_arg_text(const struct tt_trace *trace, const struct tt_arg *arg,
                          struct tt_digits *digits);

static inline bool tt_arg_is_container(const struct tt_arg *arg)
{
    return arg->type == TT_ARG_OBJECT || arg->type == TT_ARG_ARRAY;
}

static inline uint32_t tt_event_args(const struct tt_trace *trace, const struct tt_event *event)
{
    return trace->details.items[event->detail].args;
}

#endif
