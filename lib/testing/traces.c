#include "testing/traces.h"

#include <inttypes.h>

struct tt_trace *tt_test_try_load(const char *const *paths, size_t count, bool as_recorded,
                                  struct tt_error *err)
{
    struct tt_load_options options = {{true, true, true, true, true}, as_recorded, {0}};
    struct tt_paths list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = tt_paths_add(&list, paths[i], err);
    struct tt_trace *trace = ok ? tt_load(&list, &options, err) : NULL;
    tt_paths_release(&list);
    return trace;
}

struct tt_trace *tt_test_load_with(const char *path, struct tt_load_options options)
{
    struct tt_error err = {0};
    struct tt_paths paths = {0};
    ck_assert(tt_paths_add(&paths, path, &err));
    struct tt_trace *trace = tt_load(&paths, &options, &err);
    ck_assert_msg(trace, "%s: %s", path, err.message);
    tt_paths_release(&paths);
    return trace;
}

struct tt_trace *tt_test_load_path(const char *path)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load(&path, 1, false, &err);
    ck_assert_msg(trace, "%s: byte %" PRId64 ": %s", err.file, err.offset, err.message);
    return trace;
}

struct tt_trace *tt_test_load(struct tt_str bytes)
{
    return tt_test_load_path(tt_test_write("trace", bytes));
}

const char *tt_test_load_error(struct tt_str bytes)
{
    struct tt_error err = {0};
    const char *path = tt_test_write("trace", bytes);
    ck_assert_ptr_null(tt_test_try_load(&path, 1, false, &err));
    ck_assert_str_eq(err.file, path);
    return tt_test_format("byte %" PRId64 ": %s", err.offset, err.message);
}

static void write_name(struct tt_output *out, const struct tt_trace *trace, size_t depth,
                       uint32_t frame)
{
    for (size_t level = 0; level < depth; level++)
        tt_write_char(out, '.');
    tt_write(out, tt_frame_name(trace, frame));
}

const char *tt_test_events(const struct tt_trace *trace)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (size_t id = 1; id < trace->tracks.count; id++) {
        const tt_events *events = &trace->tracks.items[id].events;
        for (size_t i = 0; i < events->count; i++) {
            const struct tt_event *event = &events->items[i];
            tt_write_text(&out, i ? ", " : out.buffer.count ? " | " : "");
            write_name(&out, trace, event->depth, event->frame);
            tt_write_format(&out, " %" PRId64, event->ts);
            if (event->unfinished)
                tt_write_text(&out, "+?");
            else if (event->type == TT_SLICE)
                tt_write_format(&out, "+%" PRId64, event->dur);
            else if (event->type == TT_COUNTER)
                tt_write_format(&out, "=%g", event->value);
        }
    }
    return tt_test_keep(&out).ptr;
}

const char *tt_test_warnings(const struct tt_trace *trace)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        if (trace->warnings.of[code].count && tt_warning_severity(code) != TT_NOTE &&
            code != TT_WARN_FEW_SAMPLES)
            tt_write_format(&out, "%s%s:%" PRId64, out.buffer.count ? " " : "",
                            tt_warning_name(code), trace->warnings.of[code].count);
    return tt_test_keep(&out).ptr;
}

static const char *stack_text(const struct tt_trace *trace, uint32_t stack)
{
    const char *text = "";
    for (; stack; stack = trace->stacks.items[stack].parent)
        text = tt_test_format("%s%s%s", tt_frame_name(trace, trace->stacks.items[stack].frame).ptr,
                              *text ? ";" : "", text);
    return text;
}

const char *tt_test_samples(const struct tt_trace *trace)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    uint32_t unit = trace->weights.unit;
    tt_write_format(&out, "%s:", unit ? tt_trace_text(trace, unit).ptr : "time");
    for (size_t id = 1; id < trace->threads.count; id++) {
        const tt_samples *samples = &trace->threads.items[id].samples;
        for (size_t i = 0; i < samples->count; i++)
            tt_write_format(&out, " %s=%" PRId64, stack_text(trace, samples->items[i].stack),
                            samples->items[i].dur);
    }
    return tt_test_keep(&out).ptr;
}

const char *tt_test_tree_text(const struct tt_trace *trace, const struct tt_tree *tree)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_tree_walk walk;
    ck_assert(tt_tree_walk_init(&walk, tree, trace, TT_ORDER_NAME));
    while (tt_tree_step(&walk)) {
        const struct tt_node *node = &tree->nodes.items[walk.node];
        if (!walk.entering)
            continue;
        tt_write_text(&out, out.buffer.count ? ", " : "");
        write_name(&out, trace, walk.depth, node->frame);
        tt_write_format(&out, " %g/%g", (double)node->self / 1e3, (double)node->total / 1e3);
    }
    tt_tree_walk_release(&walk);
    return tt_test_keep(&out).ptr;
}

const char *tt_test_call_tree(struct tt_trace *trace, struct tt_filters filters)
{
    struct tt_error err = {0};
    struct tt_selection selection;
    struct tt_tree tree = {0};
    bool ok = tt_selection_init(&selection, trace, &filters, &err) &&
              tt_call_tree(&selection, (struct tt_tree_shape){0}, &tree);
    ck_assert_msg(ok, "%s", err.message);
    const char *text = tt_test_tree_text(trace, &tree);
    tt_tree_release(&tree);
    tt_selection_release(&selection);
    return text;
}

/* Goes on to a call tree, which trusts what the builder promises. */
static bool load_and_analyze(const char *path, struct tt_error *err)
{
    struct tt_trace *trace = tt_test_try_load(&path, 1, false, err);
    struct tt_filters filters = {.async = true};
    struct tt_selection selection = {0};
    struct tt_tree tree = {0};
    bool ok = trace && tt_selection_init(&selection, trace, &filters, err) &&
              tt_call_tree(&selection, (struct tt_tree_shape){0}, &tree);
    for (size_t id = 0; ok && id < tree.nodes.count; id++)
        if (tree.nodes.items[id].self < 0 || tree.nodes.items[id].self > tree.nodes.items[id].total)
            ck_abort_msg("a node's self time is negative, or passes its total");
    tt_tree_release(&tree);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return ok;
}

static void expect_result_or_error(struct tt_str bytes)
{
    struct tt_error err = {0};
    if (!load_and_analyze(tt_test_write("corrupted", bytes), &err) &&
        (err.code == TT_ERROR_MEMORY || !err.file[0] || !err.message[0]))
        ck_abort_msg("no clear error for a file of %zu bytes: %s", bytes.len, err.message);
}

static bool load_unless_memory_fails(const void *path)
{
    struct tt_error err = {0};
    bool ok = load_and_analyze(path, &err);
    if (!ok && err.code != TT_ERROR_MEMORY)
        ck_abort_msg("running out of memory is reported as: %s", err.message);
    return ok;
}

void tt_test_corrupt_input(struct tt_str bytes)
{
    uint64_t seed = 1;
    char *changed = tt_test_string(bytes);
    for (size_t at = 0; at < bytes.len; at++) {
        expect_result_or_error((struct tt_str){bytes.ptr, at});
        changed[at] = (char)tt_test_random(&seed);
        expect_result_or_error((struct tt_str){changed, bytes.len});
        changed[at] = bytes.ptr[at];
    }
    tt_test_each_allocation(load_unless_memory_fails, tt_test_write("whole", bytes));
}
