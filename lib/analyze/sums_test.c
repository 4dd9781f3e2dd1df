/* What holds of every trace and every call tree, whatever the events were. */
#include <inttypes.h>

#include "analyze/bottom_up.h"
#include "testing/synthetic.h"
#include "testing/traces.h"

#define REQUIRE(condition)                                     \
    do {                                                       \
        if (!(condition))                                      \
            ck_abort_msg("%s: not so: %s", place, #condition); \
    } while (0)

static void check_nesting(const struct tt_track *track, const char *place)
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
static void check_tree(const struct tt_tree *tree, const char *place)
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
                          struct tt_tree_shape shape, const char *place)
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
        ck_abort_msg("%s: %s", place, err.message);
        return rows;
    }
    check_tree(&calls, place);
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

/* Any but those that choose events, which leave frames out of totals that still hold them. */
static struct tt_filters random_filters(const struct tt_trace *trace, uint64_t *seed)
{
    uint64_t bits = tt_test_random(seed), span = (uint64_t)(trace->end - trace->start) / 2 + 1;
    struct tt_filters filters = {
        .async = bits & 1,
        .idle = bits & 2,
        .all_events = bits & 4,
        .hide = bits & 24 ? NULL : "b",
        .focus = bits & 96 ? NULL : "a",
        .ignore = bits & 384 ? NULL : "p",
        .during = bits & 1536 ? NULL : "a",
        .by = (enum tt_grouping)((bits >> 16) % TT_GROUPINGS),
        .source = (enum tt_source_choice)((bits >> 32) % 6 % 4 % 3),
    };
    if (bits & 2048) {
        int64_t since = (int64_t)(tt_test_random(seed) % span);
        filters.since = (struct tt_time_point){TT_TIME_FROM_START, since};
        filters.until = (struct tt_time_point){TT_TIME_FROM_START, since + (int64_t)span};
    }
    return filters;
}

/* Frees the trace. */
static void check_trace(struct tt_trace *trace, uint64_t seed, const char *name)
{
    for (size_t id = 1; id < trace->tracks.count; id++)
        check_nesting(&trace->tracks.items[id], name);
    for (int round = 0; round < 12; round++) {
        struct tt_filters filters = round ? random_filters(trace, &seed) : (struct tt_filters){0};
        struct tt_tree_shape shape = {round & 1, round & 2};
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

START_TEST(a_ranking_has_the_figures_that_were_written)
{
    for (uint64_t seed = 0; seed < (uint64_t)4 * TT_DIALECTS; seed++) {
        const char *place = tt_test_format("seed %" PRIu64, seed);
        struct tt_synthetic synthetic;
        tt_synthetic_init(&synthetic, seed);
        struct tt_trace *trace =
            tt_test_load(tt_synthetic_file(&synthetic, (enum tt_dialect)(seed / 4)));
        tt_rows rows = check_sums(trace, &(struct tt_filters){0}, (struct tt_tree_shape){0}, place);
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
        check_trace(trace, seed, place);
    }
}
END_TEST

/* Samples of a small tree of calls, some of them out of order. */
static void write_samples(struct tt_output *out, uint64_t *seed)
{
    static const char *const names[] = {
        "(root)", "(idle)", "(program)", "(garbage collector)", "a", "b", "a", "parse", "b"};
    enum { SAMPLES = 40, FIRST_FUNCTION = 4 };
    tt_write_text(out, "{'ph':'P','name':'Profile','pid':1,'tid':0,'ts':0,'id':1,'args':{'data':{"
                       "'startTime':0}}},{'ph':'P','name':'ProfileChunk','pid':1,'tid':0,'ts':1,"
                       "'id':1,'args':{'data':{'cpuProfile':{'nodes':[");
    for (size_t i = 0; i < TT_COUNT(names); i++) {
        size_t parent = i > FIRST_FUNCTION ? i - tt_test_random(seed) % (i - FIRST_FUNCTION) : 1;
        tt_write_format(out, "{'id':%zu,%s'callFrame':{'functionName':'%s'}},", i + 1,
                        i ? tt_test_format("'parent':%zu,", parent) : "", names[i]);
    }
    tt_write_text(out, "],'samples':[");
    for (int i = 0; i < SAMPLES; i++)
        tt_write_format(out, "%d,", 2 + (int)(tt_test_random(seed) % (TT_COUNT(names) - 1)));
    tt_write_text(out, "]},'timeDeltas':[");
    for (int i = 0; i < SAMPLES; i++)
        tt_write_format(out, "%d,", (int)(tt_test_random(seed) % 9) - (i > 0));
    tt_write_text(out, "]}}},");
}

/* Slices that overlap, tie, never end or never began, among samples. */
static struct tt_str tangled_events(uint64_t seed)
{
    static const char *const names[] = {"a", "b", "RunTask", "FunctionCall", "MinorGC", "Layout"};
    static const char phases[] = "XXXXBBEEbei";
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_char(&out, '[');
    if (seed % 2)
        write_samples(&out, &seed);
    for (int i = 0; i < 50; i++) {
        uint64_t bits = tt_test_random(&seed);
        tt_write_format(&out,
                        "{'ph':'%c','cat':'devtools.timeline','name':'%s','pid':1,'tid':%d,'id':1,"
                        "'ts':%d,'dur':%d},",
                        phases[bits % strlen(phases)], names[(bits >> 8) % TT_COUNT(names)],
                        (bits >> 16) % 4 == 0, (int)((bits >> 24) % 150),
                        (int)((bits >> 40) % 64 >> (bits >> 56) % 4));
    }
    tt_write_char(&out, ']');
    return tt_test_json(tt_test_keep(&out).ptr);
}

/* Children that overlap, outlive their parent, or name one that is missing or is their own. */
static struct tt_str tangled_spans(uint64_t seed)
{
    enum { SPANS = 30 };
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_text(&out, "{'resourceSpans':[{'scopeSpans':[{'spans':[");
    for (unsigned id = 1; id <= SPANS; id++) {
        uint64_t bits = tt_test_random(&seed);
        int start = 1 + (int)(bits % 100);
        tt_write_format(&out,
                        "{'traceId':'1','spanId':'%x','parentSpanId':'%x','name':'%c',"
                        "'startTimeUnixNano':%d,'endTimeUnixNano':%d},",
                        id, (unsigned)(bits >> 8) % (id + 3), "abp"[(bits >> 40) % 3], start,
                        start + (int)((bits >> 48) % 60));
    }
    tt_write_text(&out, "]}]}]}");
    return tt_test_json(tt_test_keep(&out).ptr);
}

START_TEST(tangled_events_still_nest_and_add_up)
{
    for (uint64_t seed = 0; seed < 200; seed++)
        check_trace(tt_test_load(tangled_events(seed)), seed,
                    tt_test_format("seed %" PRIu64, seed));
}
END_TEST

START_TEST(tangled_spans_still_nest_and_add_up)
{
    for (uint64_t seed = 0; seed < 100; seed++)
        check_trace(tt_test_load(tangled_spans(seed)), seed, tt_test_format("seed %" PRIu64, seed));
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

TT_RUN_TESTS(a_ranking_has_the_figures_that_were_written, tangled_events_still_nest_and_add_up,
             tangled_spans_still_nest_and_add_up, recordings_nest_and_add_up)
