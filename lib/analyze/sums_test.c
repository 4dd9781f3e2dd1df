/* What holds of every trace and every call tree, whatever the events were. */
#include <inttypes.h>

#include "analyze/bottom_up.h"
#include "testing/random.h"
#include "testing/synthetic.h"
#include "testing/traces.h"

#define REQUIRE(condition)                                     \
    do {                                                       \
        if (!(condition))                                      \
            ck_abort_msg("%s: not so: %s", label, #condition); \
    } while (0)

static void check_nesting(const struct tt_track *track, const char *label)
{
    TT_VECTOR(const struct tt_event *) open = {0};
    for (size_t i = 0; i < track->events.count; i++) {
        const struct tt_event *event = &track->events.items[i];
        REQUIRE(tt_event_end(event) >= event->ts);
        REQUIRE(i == 0 || event->ts >= event[-1].ts);
        REQUIRE(event->depth <= open.count);
        const struct tt_event *parent = event->depth ? open.items[event->depth - 1] : NULL;
        const struct tt_event *elder = event->depth < open.count ? open.items[event->depth] : NULL;
        REQUIRE(!parent || tt_event_end(event) <= tt_event_end(parent));
        REQUIRE(!elder || tt_event_end(elder) <= event->ts);
        open.count = event->depth;
        REQUIRE(event->type != TT_SLICE || TT_PUSH(&open, event));
    }
    free(open.items);
}

/* Going up the tree, a node has heard from all its children by its turn. */
static void check_tree(const struct tt_tree *tree, const char *label)
{
    const struct tt_node *nodes = tree->nodes.items;
    int64_t *below = tt_allocate(tree->nodes.count, sizeof *below), self = 0;
    for (size_t id = tree->nodes.count; --id;) {
        REQUIRE(nodes[id].self >= 0 && nodes[id].parent < id);
        REQUIRE(nodes[id].total == nodes[id].self + below[id]);
        below[nodes[id].parent] += nodes[id].total;
        self += nodes[id].self;
    }
    REQUIRE(self == nodes[0].self && self == below[0]);
    free(below);
}

/* The caller frees the rows. */
static tt_rows check_sums(struct tt_trace *trace, const struct tt_filters *filters,
                          struct tt_tree_shape shape, const char *label)
{
    struct tt_error err = {0};
    struct tt_selection selection;
    struct tt_tree calls = {0}, callers = {0};
    tt_rows rows = {0};
    bool ok = tt_selection_init(&selection, trace, filters, &err) &&
              tt_call_tree(&selection, shape, &calls) &&
              tt_rank(trace, &calls, TT_ORDER_SELF, &rows) &&
              tt_reverse(trace, &calls, (struct tt_reversal){.self_only = true}, &callers);
    if (!ok) {
        ck_abort_msg("%s: %s", label, err.message);
        return rows;
    }
    check_tree(&calls, label);
    int64_t whole = calls.nodes.items[0].self, self = 0, from_leaves = 0;
    for (size_t i = 0; i < rows.count; i++) {
        REQUIRE(rows.items[i].self <= rows.items[i].total && rows.items[i].total <= whole);
        self += rows.items[i].self;
    }
    for (size_t id = 1; id < callers.nodes.count; id++) {
        const struct tt_node *node = &callers.nodes.items[id];
        REQUIRE(!node->parent || node->total <= callers.nodes.items[node->parent].total);
        from_leaves += node->parent ? 0 : node->total;
    }
    REQUIRE(self == whole && from_leaves == whole);
    tt_tree_release(&callers);
    tt_tree_release(&calls);
    tt_selection_release(&selection);
    return rows;
}

/* Frees the trace. */
static void check_trace(struct tt_trace *trace, uint64_t seed, const char *name)
{
    for (size_t id = 1; id < trace->tracks.count; id++)
        check_nesting(&trace->tracks.items[id], name);
    for (int round = 0; round < 12; round++) {
        struct tt_filters filters =
            round ? tt_random_filters(trace, &seed) : (struct tt_filters){0};
        struct tt_tree_shape shape = {.thread_roots = round & 1,
                                      .merges_threads = round % 3 > 0,
                                      .keeps_kinds = round % 3 > 1,
                                      .expands_routes = round & 4,
                                      .fold_recursion = round & 2};
        free(check_sums(trace, &filters, shape, tt_test_format("%s, round %d", name, round)).items);
    }
    tt_trace_free(trace);
}

/* A slice adds to its name's total unless it is inside another of that name. */
static struct tt_node work_out_row(const struct tt_synthetic *synthetic, size_t name)
{
    struct tt_node row = {0};
    int open[TT_SYNTHETIC_THREADS] = {0};
    for (size_t i = 0; i < synthetic->count; i++) {
        const struct tt_synthetic_mark *mark = &synthetic->marks[i];
        if (mark->name == name && mark->type == TT_BEGIN)
            tt_node_add(&row, mark->self, open[mark->thread]++ ? 0 : mark->dur, 1);
        else if (mark->name == name && mark->type == TT_END)
            open[mark->thread]--;
    }
    return row;
}

START_TEST(a_ranking_has_the_values_that_were_written)
{
    for (uint64_t seed = 0; seed < (uint64_t)4 * TT_DIALECTS; seed++) {
        const char *label = tt_test_format("seed %" PRIu64, seed);
        struct tt_synthetic synthetic;
        tt_synthetic_init(&synthetic, seed);
        struct tt_trace *trace =
            tt_test_load(tt_synthetic_file(&synthetic, (enum tt_dialect)(seed / 4)));
        tt_rows rows = check_sums(trace, &(struct tt_filters){0}, (struct tt_tree_shape){0}, label);
        for (size_t name = 0; name < TT_SYNTHETIC_TEXTS; name++) {
            uint32_t string = tt_trace_intern(trace, tt_synthetic_text(name));
            struct tt_node expected = work_out_row(&synthetic, name), row = {0};
            for (size_t i = 0; i < rows.count; i++)
                if (trace->frames.items[rows.items[i].frame].name == string)
                    row = rows.items[i];
            REQUIRE(row.self == expected.self && row.total == expected.total);
            REQUIRE(row.count == expected.count);
        }
        free(rows.items);
        check_trace(trace, seed, label);
    }
}
END_TEST

START_TEST(random_events_still_nest_and_add_up)
{
    for (uint64_t seed = 0; seed < 200; seed++)
        check_trace(tt_test_load(tt_random_events(seed)), seed,
                    tt_test_format("seed %" PRIu64, seed));
}
END_TEST

START_TEST(random_spans_still_nest_and_add_up)
{
    for (uint64_t seed = 0; seed < 100; seed++)
        check_trace(tt_test_load(tt_random_spans(seed)), seed,
                    tt_test_format("seed %" PRIu64, seed));
}
END_TEST

START_TEST(recordings_nest_and_add_up)
{
    static const char *const paths[] = {
        "testdata/workerd.perfetto", "testdata/chrome.pftrace.gz", "testdata/chrome.json.gz",
        "testdata/node-trace-events.json.gz", "testdata/node-server.cpuprofile"};
    for (size_t i = 0; i < TT_COUNT(paths); i++)
        check_trace(tt_test_load_path(paths[i]), i, paths[i]);
}
END_TEST

TT_RUN_TESTS(a_ranking_has_the_values_that_were_written, random_events_still_nest_and_add_up,
             random_spans_still_nest_and_add_up, recordings_nest_and_add_up)
