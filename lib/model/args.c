#include "model/args.h"

#include <inttypes.h>
#include <stdio.h>

bool tt_args_fit(struct tt_trace *trace, int depth)
{
    if (depth >= TT_ARGS_MAX_DEPTH)
        tt_warn(&trace->warnings, TT_WARN_BROKEN_ARGS, 1, "nested over %d deep", TT_ARGS_MAX_DEPTH);
    return depth < TT_ARGS_MAX_DEPTH;
}

static void link_after(struct tt_trace *trace, struct tt_arg_list *list, uint32_t id)
{
    if (list->last)
        trace->args.items[list->last].next = id & ((1U << TT_ARG_ID_BITS) - 1);
    else
        list->first = id;
    list->last = id;
}

void tt_args_append(struct tt_trace *trace, struct tt_arg_list *list, struct tt_arg arg)
{
    if (!tt_trace_allocated(trace, trace->args.count >> TT_ARG_ID_BITS == 0))
        return;
    uint32_t id = TT_TRACE_ADD(trace, args, arg);
    if (id)
        link_after(trace, list, id);
}

static struct tt_arg_list list_from(const struct tt_trace *trace, uint32_t first)
{
    struct tt_arg_list list = {first, first};
    while (trace->args.items[list.last].next)
        list.last = trace->args.items[list.last].next;
    return list;
}

/* Without these, merging huge objects would take quadratic time. A key that is then not merged
 * stands twice, and nothing is lost. */
enum { MOST_SEARCHED = 256, MOST_JOINS = 256 };

static struct tt_arg *find_key(struct tt_trace *trace, uint32_t first, uint32_t key)
{
    uint32_t id = first;
    for (int searched = 0; id && searched < MOST_SEARCHED; searched++) {
        if (trace->args.items[id].key == key)
            return &trace->args.items[id];
        id = trace->args.items[id].next;
    }
    return NULL;
}

static uint32_t merge(struct tt_trace *trace, uint32_t first, uint32_t more, int *joins_left);

static bool merge_value(struct tt_trace *trace, struct tt_arg *old, const struct tt_arg *added,
                        int *joins_left)
{
    if (old->type != added->type || !tt_arg_is_container(old)) {
        old->type = added->type;
        old->bits = added->bits;
        return true;
    }
    if (!*joins_left)
        return false;
    --*joins_left;
    if (old->type == TT_ARG_OBJECT) {
        old->first = merge(trace, old->first, added->first, joins_left);
    } else {
        struct tt_arg_list items = list_from(trace, old->first);
        link_after(trace, &items, added->first);
        old->first = items.first;
    }
    return true;
}

static uint32_t merge(struct tt_trace *trace, uint32_t first, uint32_t more, int *joins_left)
{
    struct tt_arg_list list = list_from(trace, first);
    for (uint32_t id = more, next; id; id = next) {
        struct tt_arg *added = &trace->args.items[id];
        next = added->next;
        added->next = 0;
        struct tt_arg *old = find_key(trace, list.first, added->key);
        if (!old || !merge_value(trace, old, added, joins_left))
            link_after(trace, &list, id);
    }
    return list.first;
}

uint32_t tt_args_merge(struct tt_trace *trace, uint32_t first, uint32_t more)
{
    int joins_left = MOST_JOINS;
    return merge(trace, first, more, &joins_left);
}

/* A key may hold dots itself, as "http.response.status_code" does. */
static const struct tt_arg *follow(const struct tt_trace *trace, uint32_t first, struct tt_str path)
{
    for (uint32_t id = first; id; id = trace->args.items[id].next) {
        const struct tt_arg *arg = &trace->args.items[id];
        struct tt_str key = tt_trace_text(trace, arg->key);
        if (tt_str_equal(key, path))
            return arg;
        bool leads_on = arg->type == TT_ARG_OBJECT && path.len > key.len &&
                        path.ptr[key.len] == '.' && memcmp(path.ptr, key.ptr, key.len) == 0;
        const struct tt_arg *found =
            leads_on ? follow(trace, arg->first, tt_str_after(path, key.len + 1)) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

const struct tt_arg *tt_args_find(const struct tt_trace *trace, uint32_t first, struct tt_str path)
{
    const struct tt_arg *found = follow(trace, first, path);
    for (uint32_t id = first; id && !found; id = trace->args.items[id].next)
        if (tt_arg_is_container(&trace->args.items[id]))
            found = tt_args_find(trace, trace->args.items[id].first, path);
    return found;
}

bool tt_arg_number(const struct tt_trace *trace, const struct tt_arg *arg, double *value)
{
    if (arg->type == TT_ARG_INTEGER || arg->type == TT_ARG_BOOL)
        *value = (double)arg->integer;
    else if (arg->type == TT_ARG_UNSIGNED)
        *value = (double)arg->bits;
    else if (arg->type == TT_ARG_DOUBLE)
        *value = arg->real;
    else
        return arg->type == TT_ARG_STRING &&
               tt_parse_double(tt_trace_text(trace, arg->string), value);
    return true;
}

struct tt_str tt_arg_text(const struct tt_trace *trace, const struct tt_arg *arg,
                          struct tt_digits *digits)
{
    switch (arg->type) {
    case TT_ARG_STRING:
        return tt_trace_text(trace, arg->string);
    case TT_ARG_BOOL:
        return tt_str_of(arg->integer ? "true" : "false");
    case TT_ARG_INTEGER:
        return tt_integer_text(arg->integer, digits);
    case TT_ARG_UNSIGNED:
        return tt_unsigned_text(arg->bits, digits);
    case TT_ARG_DOUBLE:
        return tt_double_text(arg->real, digits);
    case TT_ARG_POINTER:
        snprintf(digits->text, sizeof digits->text, "0x%" PRIx64, arg->bits);
        return tt_str_of(digits->text);
    default:
        return tt_str_of("null");
    }
}
