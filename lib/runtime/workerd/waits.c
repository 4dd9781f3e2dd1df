/* With --async-trace-stacks, each operation has the JavaScript stack that started it: a line for
 * each frame, innermost first, as in "sleep (index.js:2:57)". */
#include "runtime/event_args.h"
#include "runtime/roles.h"
#include "runtime/workerd/workerd.h"

/* Removes ":NUMBER" from the end of `text`, and returns the number or else 0. */
static uint32_t remove_number(struct tt_str *text)
{
    size_t start = text->len;
    int64_t number;
    while (start && text->ptr[start - 1] != ':')
        start--;
    if (!start || !tt_parse_integer(tt_str_after(*text, start), &number) || number < 0 ||
        number > UINT32_MAX)
        return 0;
    text->len = start - 1;
    return (uint32_t)number;
}

/* The position is that of a call, not of the function, so it is kept only to tell nameless ones
 * apart. Otherwise a function would have a row for each of its awaits. */
static uint32_t frame_of_line(struct tt_trace *trace, struct tt_str line)
{
    const char *open = line.len && line.ptr[line.len - 1] == ')' ? tt_str_find(line, " (") : NULL;
    struct tt_str name = {line.ptr, open ? (size_t)(open - line.ptr) : line.len};
    struct tt_str url = open ? (struct tt_str){open + 2, line.len - name.len - 3} : tt_str_of("");
    uint32_t column = remove_number(&url), row = remove_number(&url);
    struct tt_frame frame = {.url = tt_trace_intern(trace, url), .type = TT_FRAME_FUNCTION};
    if (tt_str_is(name, "<anonymous>")) {
        frame.line = row;
        frame.column = column;
    } else {
        frame.name = tt_trace_intern(trace, name);
    }
    return tt_trace_frame(trace, frame);
}

static uint32_t parse_stack(struct tt_trace *trace, struct tt_str text)
{
    uint32_t stack = 0;
    while (text.len) {
        size_t start = text.len;
        while (start && text.ptr[start - 1] != '\n')
            start--;
        if (start < text.len)
            stack = TT_TRACE_ADD(
                trace, stacks,
                (struct tt_stack){stack, frame_of_line(trace, tt_str_after(text, start))});
        text.len = start ? start - 1 : 0;
    }
    return stack;
}

/* The stack that `text` spells, with the operation on top. */
static uint32_t stack_of(struct tt_trace *trace, struct tt_map *known, uint32_t text,
                         uint32_t operation)
{
    struct tt_key key = {text, operation, 0};
    uint32_t stack = tt_map_get(known, key);
    if (stack)
        return stack;
    uint32_t caller = parse_stack(trace, tt_trace_text(trace, text));
    stack = TT_TRACE_ADD(trace, stacks, (struct tt_stack){caller, operation});
    tt_trace_allocated(trace, tt_map_put(known, key, stack));
    return stack;
}

/* One call can start several operations in a row: a timer and the awaitIo that hands its result to
 * JavaScript, or an RPC session and its call. They are one wait, which is named after the first. */
static bool is_same_wait(const struct tt_trace *trace, const struct tt_role_event *first,
                         const struct tt_role_event *next)
{
    return first->event->frame != next->event->frame &&
           trace->tracks.items[first->track].parent == trace->tracks.items[next->track].parent &&
           tt_event_string(trace, first->event, "stack") ==
               tt_event_string(trace, next->event, "stack") &&
           tt_event_number(trace, first->event, "exec", 0) ==
               tt_event_number(trace, next->event, "exec", 0);
}

void tt_workerd_list_waits(struct tt_trace *trace)
{
    if (!tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_ASYNC)) ||
        !tt_pool_find(&trace->strings, tt_str_of("stack")))
        return;
    uint8_t *roles = tt_roles_of(trace);
    tt_role_events seen = {0};
    struct tt_map stacks = {0};
    const struct tt_role_event *last = NULL;
    uint64_t wanted = TT_ROLE(FETCH) | TT_ROLE(TIMER) | TT_ROLE(OBJECT_CALL) | TT_ROLE(RPC_CALL) |
                      TT_ROLE(OTHER_WAIT);
    tt_trace_allocated(trace, roles && tt_list_role_events(trace, roles, wanted, &seen));
    for (size_t i = 0; i < seen.count && !trace->out_of_memory; i++) {
        const struct tt_role_event *next = &seen.items[i];
        uint32_t text =
            next->event->type == TT_SLICE ? tt_event_string(trace, next->event, "stack") : 0;
        if (!text)
            continue;
        if (last && is_same_wait(trace, last, next)) {
            struct tt_event *wait = &TT_LAST(&trace->waits).event;
            wait->dur = TT_MAX(wait->dur, tt_subtract(tt_event_end(next->event), wait->ts));
            continue;
        }
        struct tt_wait wait = {*next->event, next->track,
                               stack_of(trace, &stacks, text, next->event->frame)};
        tt_trace_allocated(trace, TT_PUSH(&trace->waits, wait));
        last = next;
    }
    free(roles);
    free(seen.items);
    tt_map_release(&stacks);
}
