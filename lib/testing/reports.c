#include "testing/reports.h"

static int64_t number_or_1(struct tt_str text)
{
    int64_t number;
    return tt_parse_integer(text, &number) ? number : 1;
}

static void write_node(struct tt_output *out, struct tt_str frame, int id, int parent)
{
    struct tt_str parts[4] = {0};
    for (size_t i = 0; i < TT_COUNT(parts); i++)
        tt_str_split(&frame, '@', &parts[i]);
    int line = parts[1].len ? (int)number_or_1(parts[2]) - 1 : -1;
    int column = parts[1].len ? (int)number_or_1(parts[3]) - 1 : -1;
    tt_write_format(out,
                    ",{'id':%d,'parent':%d,'callFrame':{'functionName':'%.*s','url':'%.*s','"
                    "lineNumber':%d,'columnNumber':%d}}",
                    id, parent, TT_STR_ARGS(parts[0]), TT_STR_ARGS(parts[1]), line, column);
}

struct tt_str tt_test_profile(const char *stacks)
{
    struct tt_output nodes = {.descriptor = TT_TO_MEMORY}, samples = nodes, deltas = nodes;
    int id = 1, count = 0, last_ms = 0, end_ms = 0;
    for (struct tt_str rest = tt_str_of(stacks), stack, frame; tt_str_split(&rest, '|', &stack);) {
        size_t end = stack.len;
        while (stack.ptr[--stack.len] != ' ')
            continue;
        struct tt_str length = {stack.ptr + stack.len + 1, end - stack.len - 1}, times;
        tt_str_split(&length, 'x', &times);
        for (int parent = 1; tt_str_split(&stack, ';', &frame); parent = id)
            write_node(&nodes, frame, ++id, parent);
        for (int64_t left = number_or_1(times); left; left--, count++) {
            tt_write_format(&samples, "%s%d", count ? "," : "", id);
            tt_write_format(&deltas, "%s%d", count ? "," : "", last_ms * 1000);
            last_ms = (int)number_or_1(length);
            end_ms += last_ms;
        }
    }
    return tt_test_json(tt_test_format(
        "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}}%s],'startTime':0,"
        "'endTime':%d000,'samples':[%s],'timeDeltas':[%s]}",
        tt_test_keep(&nodes).ptr, end_ms, tt_test_keep(&samples).ptr, tt_test_keep(&deltas).ptr));
}

struct tt_trace *tt_test_try_load_for_report(const char *path, const char *symbols,
                                             struct tt_error *err)
{
    struct tt_load_options options = {.needs = {.lines = true, .requests = true, .findings = true},
                                      .symbols = &symbols,
                                      .symbol_count = symbols != NULL};
    struct tt_paths paths = {0};
    struct tt_trace *trace =
        tt_paths_add(&paths, path, err) ? tt_load(&paths, &options, err) : NULL;
    tt_paths_release(&paths);
    return trace;
}

void tt_test_open(struct tt_test_view *view, struct tt_str bytes)
{
    view->trace = tt_test_try_load_for_report(tt_test_write("trace", bytes), NULL, &view->err);
    ck_assert_msg(view->trace &&
                      tt_selection_init(&view->selection, view->trace, &view->filters, &view->err),
                  "%s", view->err.message);
}

void tt_test_close(struct tt_test_view *view)
{
    tt_selection_release(&view->selection);
    tt_trace_free(view->trace);
}
